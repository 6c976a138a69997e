// Scalars as sums of small signed digits.
#pragma once

#include "base/uint.hpp"

namespace edhs {

/// The width-w non-adjacent form: calls emit(position, digit) with odd digits below 2^(w − 1) in size, at
/// least w positions apart, from the lowest up. No position is above the scalar's bit length.
template <std::size_t N, class Emit>
EDHS_INLINE void for_each_naf_digit(const UInt<N>& scalar, unsigned w, Emit&& emit) {
    constexpr unsigned kMostSkipped = 48;  // So that a window lies within the same 64 bits.
    EDHS_ASSERT(w <= 64 - kMostSkipped);
    const unsigned length = scalar.bit_length();
    Word carry = 0;  // Owed to `position` after a negative digit.
    for (unsigned position = 0; position <= length;) {
        // A carry turns a run of ones into zeros, so the next digit starts at the first bit unlike the carry.
        const Word bits = scalar.bits_at(position);
        const auto skipped =
            static_cast<unsigned>(__builtin_ctzll((bits ^ (0 - carry)) | Word{1} << kMostSkipped));
        position += skipped;
        if (skipped == kMostSkipped) continue;
        const Word window = (bits >> skipped & ((Word{1} << w) - 1)) + carry;
        carry = window >> (w - 1);
        emit(position, static_cast<int>(window) - static_cast<int>(carry << w));
        position += w;
    }
}

/// The bits from `position` up, above the one before them: what curve/lane_digits.hpp makes a digit of.
template <std::size_t N>
EDHS_INLINE Word booth_bits(const UInt<N>& scalar, unsigned position) {
    return position == 0 ? scalar.w[0] << 1 : scalar.bits_at(position - 1);
}

EDHS_INLINE unsigned digit_size(int digit) { return static_cast<unsigned>(digit < 0 ? -digit : digit); }

}  // namespace edhs
