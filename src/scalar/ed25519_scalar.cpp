#include "scalar/ed25519_scalar.hpp"

namespace edhs::ed25519 {

// With ℓ = 2^252 + c, a number splits at bit 252 into low + 2^252·high ≡ low − c·high, and c has 125 bits.
// Three such folds take the part that is left from 512 bits to 385, 258 and 131.
U256 scalar_reduce(const UInt<8>& x) {
    constexpr UInt<2> kC = kOrder.words<2>();
    const auto low = [](const auto& value) {
        U256 bits = value.template words<4>();
        bits.w[3] &= (Word{1} << 60) - 1;
        return bits;
    };
    const UInt<7> first = multiply((x >> 252).words<5>(), kC);
    const UInt<5> second = multiply((first >> 252).words<3>(), kC);
    const UInt<3> third = multiply((second >> 252).words<1>(), kC);

    // ℓ + low(x) − low(first) + low(second) − third lies in (−2^131, 3ℓ), and 2ℓ makes it positive.
    U256 sum = kOrder + kOrder + low(x) + low(second) - low(first) - third.words<4>();
    // One last fold, of at most 4: it leaves a value in (−4c, 2^252).
    const UInt<3> last = multiply(UInt<1>{{sum.w[3] >> 60}}, kC);
    sum = low(sum);
    if (sum.subtract(last.words<4>())) sum.add(kOrder);
    return sum;
}

U256 scalar_multiply(const U256& a, const U256& b) { return scalar_reduce(multiply(a, b)); }

U256 scalar_add(const U256& a, const U256& b) {
    const U256 sum = a + b;
    return sum < kOrder ? sum : sum - kOrder;
}

U256 scalar_negate(const U256& a) { return a.is_zero() ? a : kOrder - a; }

}  // namespace edhs::ed25519
