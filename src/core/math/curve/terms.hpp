// The terms of a sum of multiples of points, on any curve.
#pragma once

#include "base/uint.hpp"

namespace edhs {

/// ±scalar·point. The scalar's top bit is clear.
template <class Affine, std::size_t N>
struct Term {
    const Affine* point;
    UInt<N> scalar;
    bool negative = false;
};

/// scalar·P, for a P whose multiples P, 3P, ..., (2^(window − 1) − 1)·P are known beforehand.
template <class Affine, std::size_t N>
struct TableTerm {
    const Affine* odd_multiples;
    unsigned window;
    UInt<N> scalar;
};

}  // namespace edhs
