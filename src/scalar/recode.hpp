// Scalars as sums of small signed digits.
#pragma once

#include "base/uint.hpp"

namespace edhs {

/// The width-w non-adjacent form: calls emit(position, digit) with odd digits below 2^(w − 1) in size, at
/// least w positions apart, from the lowest up. No position is above the scalar's bit length.
template <std::size_t N, class Emit>
EDHS_INLINE void for_each_naf_digit(const UInt<N>& scalar, unsigned w, Emit&& emit) {
    const unsigned length = scalar.bit_length();
    Word carry = 0;  // Owed to `position` after a negative digit.
    for (unsigned position = 0; position <= length;) {
        // A carry turns a run of ones into zeros, so the next digit starts at the first bit unlike the carry.
        const Word unlike = scalar.bits_at(position) ^ (0 - carry);
        if (unlike == 0) {
            position += 64;
            continue;
        }
        position += static_cast<unsigned>(__builtin_ctzll(unlike));
        const Word window = (scalar.bits_at(position) & ((Word{1} << w) - 1)) + carry;
        carry = window >> (w - 1);
        emit(position, static_cast<int>(window) - static_cast<int>(carry << w));
        position += w;
    }
}

/// Booth's digit for a window of w bits, which stand in `bits` above the one bit before them. It is the
/// window read as a signed number, plus that bit, so at most 2^(w − 1) in size. Windows of any widths that
/// tile a scalar and one more bit sum to the scalar.
EDHS_INLINE int booth_value(Word bits, unsigned w) {
    const auto window = static_cast<std::int64_t>(bits << (63 - w)) >> (63 - w);
    return static_cast<int>((window + 1) >> 1);
}

/// The digit for the w bits from `position`.
template <std::size_t N>
EDHS_INLINE int booth_digit(const UInt<N>& scalar, unsigned position, unsigned w) {
    return booth_value(position == 0 ? scalar.w[0] << 1 : scalar.bits_at(position - 1), w);
}

/// A scalar between zeros, so that each of its digits takes one load.
template <std::size_t N>
class BoothDigits {
public:
    BoothDigits() = default;
    EDHS_INLINE explicit BoothDigits(const UInt<N>& scalar) : padded_{0, scalar, {}} {}

    /// As `booth_digit`, for windows of up to 24 bits that start at most 96 past the scalar's end.
    [[nodiscard]] EDHS_INLINE int at(unsigned position, unsigned w) const {
        EDHS_ASSERT(w <= 24 && position <= 64 * N + 96);
        std::uint32_t bits;
        std::memcpy(&bits, reinterpret_cast<const char*>(&padded_) + (position + 63) / 8, sizeof bits);
        return booth_value(bits >> (position + 63) % 8, w);
    }

private:
    struct {
        Word below;
        UInt<N> scalar;
        Word above[2];
    } padded_;
};

EDHS_INLINE unsigned digit_size(int digit) { return static_cast<unsigned>(digit < 0 ? -digit : digit); }

}  // namespace edhs
