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

private:
    /// Adds a·b to two columns. Only the low 52 bits of a and b count.
    EDHS_INLINE static void add_product(Limb* columns, Limb a, Limb b) {
        columns[0] = Limb(_mm512_madd52lo_epu64(__m512i(columns[0]), __m512i(a), __m512i(b)));
        columns[1] = Limb(_mm512_madd52hi_epu64(__m512i(columns[1]), __m512i(a), __m512i(b)));
    }
};

}  // namespace edhs::p256::inline EDHS_ISA
