#include "truncate/table.hpp"

#include <algorithm>
#include <cmath>

#include "backend/search_kernels.hpp"
#include "base/output_file.hpp"
#include "curve/ed25519_ops.hpp"
#include "tables/search_table.hpp"
#include "truncate/ed25519_steps.hpp"
#include "truncate/grid.hpp"
#include "truncate/table_file.hpp"

namespace edhs {

Table build_table(unsigned entries_log2, Effort& effort) {
    using ed25519::Units;
    // With H = U_1/2, the centre of row r is (4·width·r + 2·width + 1)·H.
    const Units half = ed25519::kHalfRange >> (entries_log2 + 1);
    const Units row_step = 4 * static_cast<Units>(kMaxRowWidth) * half;
    AffinePoint offsets[kMaxRowWidth];
    fill_steps(ed25519::kIdentity, half, 2 * half, offsets);
    const auto centres = [&](std::uint64_t first, std::span<AffinePoint> out) {
        fill_steps(ed25519::kIdentity, static_cast<Units>(first) * row_step + row_step / 2 + half, row_step,
                   out);
    };
    const std::uint64_t rows = (std::uint64_t{1} << entries_log2) / (2 * kMaxRowWidth);
    FilterMemory memory(table_bytes_log2(entries_log2));
    fill_filter({active_kernels<SearchKernels>().ed25519_walk, offsets, rows, centres}, memory, effort);
    return {memory.filter(), entries_log2, memory.owner()};
}

std::optional<Table> SearchTable::State::table_for(unsigned range_log2, Effort& effort) {
    const std::lock_guard lock(mutex_);
    const unsigned have = std::max(table_ ? table_->entries_log2 : 0, tables::kSearchEntriesLog2);

    // An entry costs about what a step does, so one search is cheapest with the square root of its range.
    // Searches to come are taken to be like those so far. Doubling the table alone would not repay the
    // rebuild.
    searched_ += std::ldexp(1, static_cast<int>(range_log2));
    unsigned wanted = std::min(static_cast<unsigned>(std::ilogb(searched_)) / 2, kMaxEntriesLog2);
    while (wanted > have && memory_limit_ >> table_bytes_log2(wanted) == 0) --wanted;
    const bool grow = wanted >= have + 2 || (wanted > have && range_log2 >= 2 * wanted + 1);

    const auto power = [](unsigned log2) { return std::uint64_t{1} << log2; };
    effort.expect(grow ? power(wanted) + (power(range_log2) >> wanted) : power(range_log2) >> have);
    if (grow) {
        table_.reset();  // First, so that the two do not hold memory together.
        table_ = build_table(wanted, effort);
    }
    return table_ && table_->entries_log2 > tables::kSearchEntriesLog2 ? table_ : std::nullopt;
}

SearchTable::SearchTable(std::size_t memory_limit)
    : state_(std::make_shared<State>(memory_limit, std::nullopt)) {}

SearchTable SearchTable::open(const std::string& path, std::size_t memory_limit) {
    InputFile file(path);
    SearchTable table(0);
    table.state_ = std::make_shared<State>(memory_limit, read_table_file(file));
    return table;
}

void SearchTable::build_file(const std::string& path, unsigned entries_log2, unsigned threads,
                             const ProgressCallback& progress) {
    if (entries_log2 < kMinEntriesLog2 || entries_log2 > kMaxEntriesLog2) {
        throw Error("a table cannot have 2^" + std::to_string(entries_log2) + " entries",
                    "choose a power from " + std::to_string(kMinEntriesLog2) + " to " +
                        std::to_string(kMaxEntriesLog2));
    }
    OutputFile file(path);  // A bad path is reported before the work, not after it.
    Effort effort(threads, progress);
    effort.expect(std::uint64_t{1} << entries_log2);
    const Table table = build_table(entries_log2, effort);
    file.write(table_file_header(table));
    file.write(table_file_body(table));
    file.commit();
}

unsigned SearchTable::check_file(const std::string& path, unsigned threads,
                                 const ProgressCallback& progress) {
    InputFile file(path);
    const Table stored = read_table_file(file);
    Effort effort(threads, progress);
    effort.expect(std::uint64_t{1} << stored.entries_log2);
    if (!std::ranges::equal(stored.filter.words(), build_table(stored.entries_log2, effort).filter.words())) {
        throw damaged_table(file.name(), "its checksum is right, but its entries are not");
    }
    return stored.entries_log2;
}

}  // namespace edhs
