// Booth's digits, a different one in each lane of V, which is a word or a vector of words.
//
// A digit is a window of w bits read as a signed number, plus the bit before it, so at most 2^(w − 1) in
// size. Windows of any widths that tile a scalar and one more bit sum to the scalar.
#pragma once

#include "field/transpose.hpp"

namespace edhs::inline EDHS_ISA {

template <class V>
inline constexpr unsigned kLanesOf = sizeof(V) / sizeof(Word);  // NOLINT(bugprone-sizeof-expression)

/// The vector whose lane l is `word(l)`.
template <class V>
EDHS_INLINE V in_lanes(const auto& word) {
    if constexpr (kLanesOf<V> == 1) {
        return word(0U);
    } else {
        V lanes{};
        EDHS_UNROLL
        for (unsigned lane = 0; lane < kLanesOf<V>; ++lane) lanes[lane] = word(lane);
        return lanes;
    }
}

/// The low 16 bits of each lane.
template <class V>
EDHS_INLINE void store_narrow(V lanes, std::uint16_t* out) {
    if constexpr (kLanesOf<V> == 1) {
        *out = static_cast<std::uint16_t>(lanes);
    } else {
        // GCC drops the attribute from a `using`.
        typedef std::uint16_t Narrow __attribute__((vector_size(sizeof(V) / 4)));
        const Narrow narrow = __builtin_convertvector(lanes, Narrow);
        std::memcpy(out, &narrow, sizeof narrow);
    }
}

/// All ones in the lanes where a < b, for both below 2^63.
template <class V>
EDHS_INLINE V where_less(V a, V b) {
    return 0 - ((a - b) >> 63);
}

template <class V>
struct LaneDigit {
    V size;
    V sign;  ///< 1 if the digit is negative. Of a zero it says nothing.
};

/// The digits for windows of `width` bits, which stand in `bits` above the one bit before them.
template <class V, class Width>
EDHS_INLINE LaneDigit<V> lane_digit(V bits, Width width) {
    const V sign = bits >> width & 1;
    return {(((bits ^ (0 - sign)) & (((V{} + 1) << width) - 1)) + 1) >> 1, sign};
}

/// Scalars below 2^255, each above a zero bit. A width is a number, or one for each lane, from 1 to 62.
template <class V>
class LaneScalars {
public:
    LaneScalars() = default;

    /// Lane l takes `scalar(l)`, which is a reference.
    EDHS_INLINE explicit LaneScalars(const auto& scalar) {
        const Word* rows[kLanesOf<V>];
        EDHS_UNROLL
        for (unsigned lane = 0; lane < kLanesOf<V>; ++lane) rows[lane] = scalar(lane).w;
        V words[4];
        load_columns(rows, 0, words);
        EDHS_UNROLL
        for (unsigned i = 0; i < 4; ++i) w_[i] = words[i] << 1 | (i == 0 ? V{} : words[(i + 3) % 4] >> 63);
    }

    /// The digits for the `width` bits from `position`.
    template <class Width>
    [[nodiscard]] EDHS_INLINE LaneDigit<V> at(unsigned position, Width width) const {
        const unsigned word = position / 64, shift = position % 64;
        const V low = word < 4 ? w_[word] : V{}, high = word < 3 && shift != 0 ? w_[word + 1] : V{};
        return lane_digit(low >> shift | high << (64 - shift) % 64, width);
    }

    /// Moves on by so many bits, from 0 to 63.
    EDHS_INLINE void drop(V width) {
        EDHS_UNROLL
        for (unsigned i = 0; i < 3; ++i) w_[i] = w_[i] >> width | w_[i + 1] << 1 << (63 - width);
        w_[3] >>= width;
    }

private:
    V w_[4];
};

}  // namespace edhs::inline EDHS_ISA
