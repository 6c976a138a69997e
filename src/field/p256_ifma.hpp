// Eight elements of P-256's field in five vectors of 52-bit limbs, for AVX-512's multiply-add. See
// p256_lanes.hpp.
#pragma once

#include <immintrin.h>

#include "field/p256_lanes.hpp"

namespace edhs::p256::inline EDHS_ISA {

struct Radix52x8 {
    using Limb = std::int64_t __attribute__((vector_size(64)));
    using Words = Word __attribute__((vector_size(64)));
    static constexpr unsigned kLanes = 8, kLimbs = 5, kBits = 52;
    static constexpr bool kReduceCarries = false;

    /// Each is a sum of at most nine terms below 2^52.
    struct Columns {
        Limb v[10];
    };

    EDHS_INLINE static Columns product(const Limb* a, const Limb* b) {
        Columns columns{};
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) {
            EDHS_UNROLL
            for (unsigned j = 0; j < 5; ++j) add_product(columns.v + i + j, a[i], b[j]);
        }
        return columns;
    }

    EDHS_INLINE static Columns square(const Limb* a) {
        Columns columns{};
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) {
            EDHS_UNROLL
            for (unsigned j = i + 1; j < 5; ++j) add_product(columns.v + i + j, a[i], a[j]);
        }
        EDHS_UNROLL
        for (unsigned k = 1; k < 9; ++k) columns.v[k] += columns.v[k];
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) add_product(columns.v + 2 * i, a[i], a[i]);
        return columns;
    }

    /// Each round adds m·p, where m is the low 52 bits of a column. The limbs of p are −1, which clears just
    /// those, 2^44, 0, 2^36 and 2^48 − 2^16. A column gains six terms and a carry, so it stays below 2^56.
    template <bool Signed>
    EDHS_INLINE static void reduce(Columns columns, Limb* out) {
        Limb* const c = columns.v;
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) {
            const Limb m = c[i];
            add_product(c + i + 1, m, Limb{} + (std::int64_t{1} << 44));
            add_product(c + i + 3, m, Limb{} + (std::int64_t{1} << 36));
            add_product(c + i + 4, m, Limb{} + 0xffffffff0000);
            c[i + 1] += m >> 52;
        }
        EDHS_UNROLL
        for (unsigned i = 0; i < 5; ++i) out[i] = c[i + 5];
    }

    EDHS_INLINE static bool any(Words x) { return _mm512_test_epi64_mask(__m512i(x), __m512i(x)) != 0; }

    /// Row i receives word i of each source.
    EDHS_INLINE static void transpose(const Element* const (&sources)[8], Words (&rows)[4]) {
        using Half = Word __attribute__((vector_size(32)));
        Words pairs[4];  // Sources i and i + 4.
        EDHS_UNROLL
        for (unsigned i = 0; i < 4; ++i) {
            Half low, high;
            std::memcpy(&low, sources[i], sizeof low);
            std::memcpy(&high, sources[i + 4], sizeof high);
            pairs[i] =
                Words(_mm512_mask_broadcast_i64x4(_mm512_castsi256_si512(__m256i(low)), 0xf0, __m256i(high)));
        }
        const Words even01 = __builtin_shufflevector(pairs[0], pairs[1], 0, 8, 2, 10, 4, 12, 6, 14);
        const Words even23 = __builtin_shufflevector(pairs[2], pairs[3], 0, 8, 2, 10, 4, 12, 6, 14);
        const Words odd01 = __builtin_shufflevector(pairs[0], pairs[1], 1, 9, 3, 11, 5, 13, 7, 15);
        const Words odd23 = __builtin_shufflevector(pairs[2], pairs[3], 1, 9, 3, 11, 5, 13, 7, 15);
        rows[0] = __builtin_shufflevector(even01, even23, 0, 1, 8, 9, 4, 5, 12, 13);
        rows[1] = __builtin_shufflevector(odd01, odd23, 0, 1, 8, 9, 4, 5, 12, 13);
        rows[2] = __builtin_shufflevector(even01, even23, 2, 3, 10, 11, 6, 7, 14, 15);
        rows[3] = __builtin_shufflevector(odd01, odd23, 2, 3, 10, 11, 6, 7, 14, 15);
    }

private:
    /// Adds a·b to two columns. Only the low 52 bits of a and b count.
    EDHS_INLINE static void add_product(Limb* columns, Limb a, Limb b) {
        columns[0] = Limb(_mm512_madd52lo_epu64(__m512i(columns[0]), __m512i(a), __m512i(b)));
        columns[1] = Limb(_mm512_madd52hi_epu64(__m512i(columns[1]), __m512i(a), __m512i(b)));
    }
};

}  // namespace edhs::p256::inline EDHS_ISA
