// The baby steps of Ed25519's search.
//
// A table of 2^k entries holds the keys of U_j = j·2^(251−k)·8B for j from 1 to 2^k. A key stands for −U_j
// too, so whatever k is, the table spans ±2^251: the whole range of S about its middle.
#pragma once

#include <mutex>
#include <optional>

#include "truncate/allowance.hpp"
#include "truncate/effort.hpp"
#include "truncate/filter.hpp"

namespace edhs {

struct Table {
    Filter filter;
    unsigned entries_log2;
    std::shared_ptr<const void> owner;  ///< Keeps the filter's memory.
};

/// Tables other than the compiled-in one have four bytes for each entry.
constexpr unsigned table_bytes_log2(unsigned entries_log2) { return entries_log2 + 2; }

/// Computes a table. It visits 2^entries_log2 points.
Table build_table(unsigned entries_log2, Effort& effort);

/// The keys of U_1, U_2 and so on, in that order.
std::vector<Word> table_keys(unsigned entries_log2);

class SearchTable::State {
public:
    /// A table that is `given` does not count towards the limit.
    State(std::size_t memory_limit, std::optional<Table> given)
        : memory_limit_(memory_limit), given_(std::move(given)) {}

    /// The table for a search whose entries and steps multiply to 2^range_log2, grown first if that pays;
    /// or none, if the compiled-in one is better. It tells `effort` what to expect, the search included.
    ///
    /// This and `borrow` wait for other searches to give memory back, so the caller must hold no earlier
    /// result of either.
    std::optional<Table> table_for(unsigned range_log2, Effort& effort);

    /// The points that such a search would visit if it failed, table included. None if it should start at
    /// once, being quicker than walks that take `walks_mean` points, now or in the long run.
    std::optional<double> points_after_walks(unsigned range_log2, double walks_mean);

    /// Up to `wanted` bytes, for a search that builds a table of its own.
    Allowance::Loan borrow(std::size_t wanted);

private:
    /// The table that a search would use, and the points that it would visit.
    struct Forecast {
        unsigned entries_log2;
        std::uint64_t building, steps;
    };

    /// Both are sizes, as powers of two.
    [[nodiscard]] unsigned at_hand() const;
    [[nodiscard]] unsigned largest_allowed() const;
    [[nodiscard]] Forecast forecast(unsigned range_log2) const;
    Allowance& allowance();
    void grow(unsigned entries_log2, Effort& effort);

    std::size_t memory_limit_;
    std::optional<Table> given_;
    std::mutex mutex_;
    std::shared_ptr<Allowance> allowance_;
    std::optional<Table> built_;
    std::size_t set_aside_ = 0;  // What `built_` leaves to those who borrow.
    double searched_ = 0;        // The sum of all ranges that were searched in a table.
    double forgone_ = 0;         // The points that the largest table would have saved over the walks.
};

struct SearchTableAccess {
    static SearchTable::State& state(const SearchTable& table) { return *table.state_; }

    static SearchTable holding(Table stored, std::size_t memory_limit) {
        SearchTable table(0);
        table.state_ = std::make_shared<SearchTable::State>(memory_limit, std::move(stored));
        return table;
    }
};

}  // namespace edhs
