#pragma once

#include <span>
#include <vector>

#include "base/uint.hpp"

namespace edhs {

/// Multiplies polynomials by a fixed one, through the number-theoretic transform. Every coefficient of a
/// product must be below `kModulus`.
class Convolution {
public:
    static constexpr Word kModulus = (Word{29} << 57) + 1;

    /// For products with `factor` that have up to `size` coefficients.
    Convolution(std::span<const Word> factor, std::size_t size);

    /// The product, with zeros after it up to a power of two.
    [[nodiscard]] std::vector<Word> times(std::span<const Word> other) const;

private:
    std::vector<Word> roots_;
    std::vector<Word> factor_;  // Transformed.
};

}  // namespace edhs
