#include "scalar/ed25519_scalar.hpp"

namespace edhs::ed25519 {
namespace {

// With ℓ = 2^252 + c, a number splits at bit 252 into low + 2^252·high ≡ low − c·high, and c has 125 bits.
constexpr UInt<2> kC = kOrder.words<2>();

EDHS_INLINE U256 low_part(const auto& x) {
    U256 bits = x.template words<4>();
    bits.w[3] &= (Word{1} << 60) - 1;
    return bits;
}

/// Folds x, which has at most `Bits` bits, until nothing is left: 512 become 385, 258 and 131. The result is
/// signed, and below 2^253 in size.
template <unsigned Bits, std::size_t N>
EDHS_INLINE U256 fold(const UInt<N>& x) {
    if constexpr (Bits <= 252) {
        return x.template words<4>();
    } else {
        UInt<(Bits - 252 + 63) / 64> high;
        EDHS_UNROLL
        for (unsigned i = 0; i < sizeof high / sizeof(Word); ++i) high.w[i] = x.bits_at(252 + 64 * i);
        return low_part(x) - fold<Bits - 252 + 125>(multiply(high, kC));
    }
}

template <std::size_t N>
EDHS_INLINE U256 reduce(const UInt<N>& x) {
    const U256 positive = kOrder + kOrder + fold<64 * N>(x);
    // One last fold, of at most 4: it leaves a value in (−4c, 2^252).
    U256 sum = low_part(positive);
    if (sum.subtract(multiply(UInt<1>{{positive.w[3] >> 60}}, kC).words<4>())) sum.add(kOrder);
    return sum;
}

}  // namespace

U256 scalar_reduce(const UInt<8>& x) { return reduce(x); }
U256 scalar_reduce(const UInt<7>& x) { return reduce(x); }

U256 scalar_multiply(const U256& a, const U256& b) { return scalar_reduce(multiply(a, b)); }

U256 scalar_add(const U256& a, const U256& b) {
    const U256 sum = a + b;
    return sum < kOrder ? sum : sum - kOrder;
}

U256 scalar_negate(const U256& a) { return a.is_zero() ? a : kOrder - a; }

}  // namespace edhs::ed25519
