#include "truncate/table.hpp"

#include <algorithm>
#include <cmath>

#include "backend/search_kernels.hpp"
#include "curve/ed25519_ops.hpp"
#include "tables/search_table.hpp"
#include "truncate/ed25519_steps.hpp"
#include "truncate/grid.hpp"

namespace edhs {

namespace {

constexpr std::uint64_t power(unsigned log2) { return std::uint64_t{1} << log2; }

/// With H = U_1/2, the centre of row r is (4·width·r + 2·width + 1)·H. The grid refers to `offsets`.
Grid grid_of_entries(unsigned entries_log2, AffinePoint (&offsets)[kMaxRowWidth]) {
    using ed25519::Units;
    const Units half = ed25519::kHalfRange >> (entries_log2 + 1);
    const Units row_step = 4 * static_cast<Units>(kMaxRowWidth) * half;
    fill_steps(ed25519::kIdentity, half, 2 * half, offsets);
    const auto centres = [=](std::uint64_t first, std::span<AffinePoint> out) {
        fill_steps(ed25519::kIdentity, static_cast<Units>(first) * row_step + row_step / 2 + half, row_step,
                   out);
    };
    const std::uint64_t rows = (std::uint64_t{1} << entries_log2) / (2 * kMaxRowWidth);
    return {active_kernels<SearchKernels>().ed25519_walk, offsets, rows, centres};
}

}  // namespace

Table build_table(unsigned entries_log2, Effort& effort) {
    AffinePoint offsets[kMaxRowWidth];
    FilterMemory memory(table_bytes_log2(entries_log2));
    fill_filter(grid_of_entries(entries_log2, offsets), memory, effort);
    return {memory.filter(), entries_log2, memory.owner()};
}

std::vector<Word> table_keys(unsigned entries_log2) {
    AffinePoint offsets[kMaxRowWidth];
    const std::vector<Word> ones(2 * Filter::kBlockWords, ~Word{0});  // A filter that holds every key.
    std::vector<Word> keys(std::size_t{1} << entries_log2);
    Effort on_this_thread;
    search_grid(grid_of_entries(entries_log2, offsets), Filter(ones), on_this_thread,
                [&](GridPlace place, std::optional<Word> key) {
                    const auto centre = static_cast<std::int64_t>((4 * place.row + 2) * kMaxRowWidth + 1);
                    keys[static_cast<std::size_t>((centre + place.k) / 2 - 1)] = key.value();
                    return std::nullopt;
                });
    return keys;
}

std::optional<Table> SearchTable::State::table_for(unsigned range_log2, Effort& effort) {
    const std::lock_guard lock(mutex_);
    const Forecast plan = forecast(range_log2);
    searched_ += static_cast<double>(power(range_log2));
    effort.expect(plan.building + plan.steps);
    if (plan.building != 0) grow(plan.entries_log2, effort);
    return plan.entries_log2 == tables::kSearchEntriesLog2 ? std::nullopt : built_ ? built_ : given_;
}

std::optional<double> SearchTable::State::points_after_walks(unsigned range_log2, double walks_mean) {
    const std::lock_guard lock(mutex_);
    // A long list gets the largest table as soon as that would have paid for itself. Its points miss the
    // cache, and so count twice.
    const unsigned largest = largest_allowed();
    forgone_ += std::max(0.0, walks_mean - static_cast<double>(power(range_log2) >> largest));
    if (largest > at_hand() && forgone_ >= static_cast<double>(2 * power(largest))) {
        searched_ = std::max(searched_, static_cast<double>(power(2 * largest)));
        forgone_ = 0;
        return std::nullopt;
    }
    const Forecast plan = forecast(range_log2);
    // Walks that are only a little quicker have to give up so early that they seldom arrive.
    const std::uint64_t if_valid = plan.building + plan.steps / 2;
    if (static_cast<double>(if_valid) <= 1.3 * walks_mean) return std::nullopt;
    return static_cast<double>(plan.building + plan.steps);
}

unsigned SearchTable::State::at_hand() const {
    return std::max(built_   ? built_->entries_log2
                    : given_ ? given_->entries_log2
                             : 0,
                    tables::kSearchEntriesLog2);
}

unsigned SearchTable::State::largest_allowed() const {
    unsigned largest = kMaxTableEntriesLog2;
    while (largest > at_hand() && power(table_bytes_log2(largest)) > memory_limit_ - set_aside_) --largest;
    return largest;
}

SearchTable::State::Forecast SearchTable::State::forecast(unsigned range_log2) const {
    // An entry costs about what a step does, so one search is cheapest with the square root of its range.
    // Where there were searches before, eight times as many are taken to follow: by then the steps have cost
    // about half of what a table of four times the size does. Doubling it alone would not repay the rebuild.
    const std::uint64_t range = power(range_log2);
    const unsigned have = at_hand();
    const unsigned wanted = std::min(
        static_cast<unsigned>(std::ilogb(static_cast<double>(range) + 8 * searched_)) / 2, largest_allowed());
    const bool pays = wanted >= have + 2 || (wanted > have && range_log2 >= 2 * wanted + 1);
    return pays ? Forecast{wanted, power(wanted), range >> wanted} : Forecast{have, 0, range >> have};
}

void SearchTable::State::grow(unsigned entries_log2, Effort& effort) {
    built_.reset();
    const std::size_t bytes = std::size_t{1} << table_bytes_log2(entries_log2);
    const Allowance::Loan loan = allowance().borrow(bytes, bytes);
    Table table = build_table(entries_log2, effort);
    // The members of a pair go in reverse order, so the memory is free before the loan ends.
    table.owner =
        std::make_shared<std::pair<Allowance::Loan, std::shared_ptr<const void>>>(loan, table.owner);
    built_ = std::move(table);
}

Allowance::Loan SearchTable::State::borrow(std::size_t wanted) {
    const std::lock_guard lock(mutex_);
    // From now on the table leaves room for such searches, so that they do not evict it again and again.
    set_aside_ = std::max(set_aside_, std::min(wanted, memory_limit_ / 2));
    const auto held = [&] { return built_ ? built_->filter.words().size_bytes() : 0; };
    if (held() > memory_limit_ - set_aside_) built_.reset();
    // With a quarter of its memory a search takes twice as long; with less, it had better wait.
    return allowance().borrow(std::min(wanted, memory_limit_ - held()) / 4, wanted);
}

Allowance& SearchTable::State::allowance() {
    if (!allowance_) allowance_ = std::make_shared<Allowance>(memory_limit_);
    return *allowance_;
}

SearchTable::SearchTable(std::size_t memory_limit)
    : state_(std::make_shared<State>(memory_limit, std::nullopt)) {}

}  // namespace edhs
