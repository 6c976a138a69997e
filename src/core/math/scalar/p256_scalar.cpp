#include "scalar/p256_scalar.hpp"

#include "scalar/invert.hpp"

namespace edhs::p256 {
namespace {

/// a·b/2^256 modulo n, for b below n. Each round adds a word of a times b, then the multiple of n that clears
/// the lowest word, and drops that word; the sum stays below 2n.
U256 scaled_product(const U256& a, const U256& b) {
    constexpr Word kMinusInverse = 0xccd1c8aaee00bc4f;
    static_assert(kMinusInverse * kOrder.w[0] + 1 == 0);
    UInt<5> sum{};
    EDHS_UNROLL
    for (const Word word : a.w) {
        sum.add(multiply(UInt<1>{{word}}, b));
        const Word top = sum.add(multiply(UInt<1>{{sum.w[0] * kMinusInverse}}, kOrder));
        sum = {{sum.w[1], sum.w[2], sum.w[3], sum.w[4], top}};
    }
    // Which is right is a coin toss, so this takes no branch.
    UInt<5> choices[2] = {sum, sum};
    return choices[choices[0].subtract(kOrder.words<5>())].words<4>();
}

}  // namespace

// With P_0 = 1 and P_(i+1) = P_i·s_i/2^256, the scaled products of 2^256/P_(i+1) with P_i and with s_i are
// 2^256/s_i and 2^256/P_i.
void invert_all(std::span<const U256> scalars, std::span<Reciprocal> reciprocals) {
    constexpr U256 kTwoTo512{
        {0x83244c95be79eea2, 0x4699799c49bd6fa6, 0x2845b2392b6bec59, 0x66e12d94f3d95620}};
    if (scalars.empty()) return;
    U256 product{{1}};
    for (std::size_t i = 0; i < scalars.size(); ++i) {
        reciprocals[i].scaled = product;
        product = scaled_product(product, scalars[i]);
    }
    U256 inverse = scaled_product(invert_vartime(product, kOrder), kTwoTo512);
    for (std::size_t i = scalars.size(); i-- > 0;) {
        reciprocals[i].scaled = scaled_product(inverse, reciprocals[i].scaled);
        inverse = scaled_product(inverse, scalars[i]);
    }
}

U256 operator*(const U256& x, const Reciprocal& over_s) { return scaled_product(x, over_s.scaled); }

}  // namespace edhs::p256
