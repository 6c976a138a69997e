// Ten limbs of 26 and 25 bits, for targets whose widest product has 64 bits: WebAssembly.
#pragma once

#include "field/element.hpp"
#include "field/radix.hpp"

namespace edhs::inline EDHS_ISA {

/// A product is a call: a browser compiles the module on every visit, and fetches it over a phone's network.
struct Portable26 : Radix<Word, 10> {
    static constexpr unsigned kProductMagnitude = 1;

    /// Limb 0 has the largest column, which must fit a word along with a carry of less than 2^44.
    static constexpr bool can_multiply(unsigned a, unsigned b) {
        return (column_bound(0, a, b) + (Word{1} << 44)) >> 64 == 0;
    }

    EDHS_NOINLINE static Limbs multiply(const Limbs& a, const Limbs& b) {
        return reduce([&](unsigned i, unsigned j) { return term(a, i, b, j, 1); });
    }

    EDHS_NOINLINE static Limbs square(const Limbs& a) {
        return reduce([&](unsigned i, unsigned j) { return i > j ? 0 : term(a, i, a, j, i == j ? 1 : 2); });
    }

private:
    /// The weight is split so that terms share their factors: a power of two goes to one, and 19 to the
    /// other.
    EDHS_INLINE static Word term(const Limbs& a, unsigned i, const Limbs& b, unsigned j, unsigned count) {
        const unsigned wrap = i + j < 10 ? 1 : 19;
        return (a.v[i] * (count * weight(i, j) / wrap)) * (b.v[j] * wrap);
    }

    /// Sums each column and carries it into the next. The chain ends in limb 1, which gains less than 2^18.
    template <class Terms>
    EDHS_INLINE static Limbs reduce(const Terms& terms) {
        Word r[10], excess = 0;
        EDHS_UNROLL
        for (unsigned k = 0; k < 10; ++k) {
            Word column = 0;
            EDHS_UNROLL
            for (unsigned i = 0; i < 10; ++i) column += terms(i, (k + 10 - i) % 10);
            column += excess;
            r[k] = column & mask(k);
            excess = column >> width(k);
        }
        r[0] += 19 * excess;
        r[1] += r[0] >> width(0);
        r[0] &= mask(0);
        Limbs limbs;
        EDHS_UNROLL
        for (unsigned i = 0; i < 10; ++i) limbs.v[i] = r[i];
        return limbs;
    }
};

}  // namespace edhs::inline EDHS_ISA
