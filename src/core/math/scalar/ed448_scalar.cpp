#include "scalar/ed448_scalar.hpp"

namespace edhs::ed448 {
namespace {

// With ℓ = 2^446 − c, a number splits at bit 446 into low + 2^446·high ≡ low + c·high, and c has 224 bits.
template <std::size_t Out, std::size_t In>
UInt<Out> fold(const UInt<In>& x) {
    constexpr UInt<4> kC = (Scalar{} - kOrder).words<4>();
    Scalar low = x.template words<7>();
    low.w[6] &= (Word{1} << 62) - 1;
    return low.words<Out>() + multiply((x >> 446).template words<In - 6>(), kC).template words<Out>();
}

}  // namespace

// Three folds take 960 bits to 739, to 518, and to less than 2^446 + 2^296, which is under 2ℓ.
Scalar scalar_reduce(const UInt<15>& x) {
    const Scalar sum = fold<7>(fold<9>(fold<12>(x)));
    return sum < kOrder ? sum : sum - kOrder;
}

Scalar scalar_multiply(const Scalar& a, const Scalar& b) { return scalar_reduce(multiply(a, b).words<15>()); }

}  // namespace edhs::ed448
