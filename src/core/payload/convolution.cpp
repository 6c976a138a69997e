#include "payload/convolution.hpp"

#include <algorithm>

namespace edhs {
namespace ntt {
namespace {

constexpr Word kPrime = Convolution::kModulus;
constexpr Word kGenerator = 3;

/// For an x between −kPrime and kPrime, as a wrapped word.
constexpr Word reduced(Word x) { return std::min(x, x + kPrime); }

/// a·b/2^64, by Montgomery's reduction. As (kPrime − 1)² is a multiple of 2^64, 2 − kPrime is its inverse.
constexpr Word product(Word a, Word b) {
    const uint128 whole = uint128{a} * b;
    const Word quotient = static_cast<Word>(whole) * (2 - kPrime);
    return reduced(static_cast<Word>(whole >> 64) - static_cast<Word>(uint128{quotient} * kPrime >> 64));
}

/// x·2^64: the form in which a factor of `product` counts as x.
constexpr Word scaled(Word x) { return static_cast<Word>((uint128{x} << 64) % kPrime); }

/// A root of unity of this order, scaled.
Word root_of_unity(std::size_t order) {
    Word root = scaled(1), base = scaled(kGenerator);
    for (Word exponent = (kPrime - 1) / order; exponent != 0; exponent /= 2, base = product(base, base)) {
        if (exponent % 2 != 0) root = product(root, base);
    }
    return root;
}

/// Coefficients to values, which come in bit-reversed order. `roots[h + i]` is the i-th power of the root of
/// order 2h.
void evaluate(Word* x, std::size_t size, const Word* roots) {
    const std::size_t half = size / 2;
    for (std::size_t i = 0; i < half; ++i) {
        const Word a = x[i], b = x[half + i];
        x[i] = reduced(a + b - kPrime);
        x[half + i] = product(a + kPrime - b, roots[half + i]);
    }
    if (half <= 1) return;
    evaluate(x, half, roots);
    evaluate(x + half, half, roots);
}

/// The same steps backwards. With the same roots, that gives `size` times coefficient −i in place i.
void interpolate(Word* x, std::size_t size, const Word* roots) {
    const std::size_t half = size / 2;
    if (half > 1) {
        interpolate(x, half, roots);
        interpolate(x + half, half, roots);
    }
    for (std::size_t i = 0; i < half; ++i) {
        const Word a = x[i], b = product(x[half + i], roots[half + i]);
        x[i] = reduced(a + b - kPrime);
        x[half + i] = reduced(a - b);
    }
}

std::vector<Word> values_of(std::span<const Word> coefficients, const std::vector<Word>& roots) {
    std::vector<Word> values(roots.size());
    std::ranges::copy(coefficients, values.begin());
    evaluate(values.data(), values.size(), roots.data());
    return values;
}

}  // namespace
}  // namespace ntt

Convolution::Convolution(std::span<const Word> factor, std::size_t size)
    : roots_(std::bit_ceil(std::max<std::size_t>(size, 2))) {
    const std::size_t half = roots_.size() / 2;
    const Word root = ntt::root_of_unity(roots_.size());
    roots_[half] = ntt::scaled(1);
    for (std::size_t i = half + 1; i < roots_.size(); ++i) roots_[i] = ntt::product(roots_[i - 1], root);
    for (std::size_t i = half - 1; i != 0; --i) roots_[i] = roots_[2 * i];

    // The factor is scaled, and takes the division by the size on itself.
    const Word correction = ntt::scaled(ntt::scaled(kModulus - (kModulus - 1) / roots_.size()));
    factor_ = ntt::values_of(factor, roots_);
    for (Word& value : factor_) value = ntt::product(value, correction);
}

std::vector<Word> Convolution::times(std::span<const Word> other) const {
    std::vector<Word> result = ntt::values_of(other, roots_);
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = ntt::product(result[i], factor_[i]);
    ntt::interpolate(result.data(), result.size(), roots_.data());
    std::reverse(result.begin() + 1, result.end());
    return result;
}

}  // namespace edhs
