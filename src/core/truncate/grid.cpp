#include "truncate/grid.hpp"

#include <algorithm>
#include <mutex>
#include <stdexcept>

namespace edhs {
namespace {

constexpr std::size_t kTaskRows = 4 * kMaxRows;
static_assert(kTaskRows <= kMaxProgression);

std::uint64_t tasks_of(const Grid& grid) { return (grid.rows + kTaskRows - 1) / kTaskRows; }

/// Passes the grid to `visit(first_row, rows, buffer)` in batches, until that returns false.
template <class Visitor>
void for_each_batch(const Grid& grid, const Filter& filter, Effort& effort, Visitor visit) {
    const std::size_t width = grid.offsets.size();
    std::vector<std::unique_ptr<WalkBuffer>> buffers(effort.threads_for(tasks_of(grid)));
    effort.run(tasks_of(grid), kTaskRows * 2 * width, [&](std::uint64_t task, unsigned thread) {
        if (!buffers[thread]) buffers[thread] = make_walk_buffer(filter);
        const std::uint64_t first = task * kTaskRows;
        const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(kTaskRows, grid.rows - first));
        AffinePoint centres[kTaskRows];
        grid.centres(first, {centres, count});
        for (std::size_t at = 0; at < count; at += kMaxRows) {
            const Rows rows{centres + at, std::min(kMaxRows, count - at), grid.offsets.data(), width};
            if (!visit(first + at, rows, *buffers[thread])) return false;
        }
        return true;
    });
}

std::span<const Word> keys_of(const Rows& rows, const WalkBuffer& buffer) {
    return {buffer.keys, rows.count * 2 * rows.width};
}

/// Walks the rows, unless they hold the point at infinity: then it gives the place of that.
std::optional<GridPlace> walk_or_find_infinity(RowWalk walk, std::uint64_t first, const Rows& rows,
                                               WalkBuffer& buffer) {
    for (std::size_t row = 0; row < rows.count; ++row) {
        if (rows.centres[row].is_infinity()) return GridPlace{first + row, 0};
    }
    if (walk(rows, buffer)) return std::nullopt;
    for (std::size_t row = 0; row < rows.count; ++row) {
        for (std::size_t m = 0; m < rows.width; ++m) {
            if (rows.centres[row].x != rows.offsets[m].x) continue;
            const auto k = static_cast<std::int64_t>(2 * m + 1);
            return GridPlace{first + row, rows.centres[row].y == rows.offsets[m].y ? -k : k};
        }
    }
    throw std::logic_error("a walk failed without meeting the point at infinity");
}

}  // namespace

GridPlace grid_place(std::size_t width, std::uint64_t index) {
    const auto k = static_cast<std::int64_t>(2 * (index % width) + 1);
    return {index / (2 * width), index / width % 2 == 0 ? k : -k};
}

std::unique_ptr<WalkBuffer> make_walk_buffer(const Filter& filter) {
    auto buffer = std::make_unique_for_overwrite<WalkBuffer>();
    buffer->lookups = filter.words().data();
    buffer->lookup_shift = filter.shift();
    return buffer;
}

void fill_filter(const Grid& grid, FilterMemory& filter, Effort& effort, std::span<std::uint32_t> tags) {
    filter.clear();
    const bool concurrently = effort.threads_for(tasks_of(grid)) > 1;
    const auto insert = [&](std::uint64_t first, const Rows& rows, WalkBuffer& buffer) {
        if (walk_or_find_infinity(grid.walk, first, rows, buffer)) {
            throw std::logic_error("a table holds the point at infinity");
        }
        const std::span<const Word> keys = keys_of(rows, buffer);
        filter.insert(keys, concurrently);
        if (!tags.empty())
            std::copy(keys.begin(), keys.end(), &tags[static_cast<std::size_t>(first) * 2 * rows.width]);
        return true;
    };
    for_each_batch(grid, filter.filter(), effort, insert);
}

std::optional<U256> search_grid(const Grid& grid, const Filter& filter, Effort& effort,
                                const HitHandler& handle) {
    std::mutex mutex;
    std::optional<U256> answer;
    const auto leads_to_answer = [&](GridPlace place, std::optional<Word> key) {
        const std::optional<U256> found = handle(place, key);
        if (!found) return false;
        const std::lock_guard lock(mutex);
        answer = found;
        return true;
    };
    for_each_batch(grid, filter, effort, [&](std::uint64_t first, const Rows& rows, WalkBuffer& buffer) {
        if (const std::optional<GridPlace> place = walk_or_find_infinity(grid.walk, first, rows, buffer)) {
            leads_to_answer(*place, std::nullopt);
            return false;
        }
        const std::span<const Word> keys = keys_of(rows, buffer);
        for (std::size_t i = filter.find(keys); i < keys.size(); i = filter.find(keys, i + 1)) {
            if (leads_to_answer(grid_place(rows.width, first * 2 * rows.width + i), keys[i])) return false;
        }
        return true;
    });
    return answer;
}

}  // namespace edhs
