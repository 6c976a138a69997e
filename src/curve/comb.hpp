// Multiples of a point from a table with a row for each window of the scalar: additions only, no doubling.
#pragma once

#include <span>

#include "curve/ed25519_points.hpp"
#include "scalar/recode.hpp"

namespace edhs::inline EDHS_ISA {

/// At most two terms, with windows of at least 4 bits.
template <class G>
typename G::Point comb_sum(std::span<const ed25519::CombTerm> terms) {
    // The tables are too large for the first-level cache, so all entries are asked for before any is used.
    struct Pick {
        const ed25519::Affine* entry;
        bool negative;
    } picks[2 * ed25519::comb_rows(4)];
    EDHS_ASSERT(terms.size() <= 2);
    unsigned count = 0;
    for (const ed25519::CombTerm& term : terms) {
        EDHS_ASSERT(term.window >= 4 && term.scalar.bit_length() <= 253);
        for (unsigned position = 0, row = 0; position <= 253; position += term.window, ++row) {
            const int digit = booth_digit(term.scalar, position, term.window);
            if (digit == 0) continue;
            const ed25519::Affine* entry = &term.table[(row << (term.window - 1)) + digit_size(digit) - 1];
            __builtin_prefetch(entry->rows[0]);
            __builtin_prefetch(entry->rows[3]);
            picks[count++] = {entry, (digit < 0) != term.negative};
        }
    }
    // Two sums, so that one addition need not wait for the one before.
    typename G::Point sums[] = {G::identity(), G::identity()};
    for (unsigned i = 0; i < count; ++i) G::add(sums[i % 2], *picks[i].entry, picks[i].negative);
    G::add(sums[0], G::cached(sums[1]));
    return sums[0];
}

}  // namespace edhs::inline EDHS_ISA
