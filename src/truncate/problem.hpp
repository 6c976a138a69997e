// What a search is given of a signature's scalar, and what it gives back.
#pragma once

#include "base/uint.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// The low bits of a scalar.
class KnownBits {
public:
    KnownBits(const U256& scalar, unsigned count) : value_(lowest(scalar, count)), count_(count) {}

    [[nodiscard]] const U256& value() const { return value_; }
    [[nodiscard]] unsigned count() const { return count_; }
    [[nodiscard]] bool agree_with(const U256& scalar) const { return lowest(scalar, count_) == value_; }

private:
    static U256 lowest(const U256& x, unsigned count) { return x - (x >> count << count); }

    U256 value_;
    unsigned count_;
};

struct Solution {
    Verdict verdict;
    U256 s{};  ///< If it is valid.
};

}  // namespace edhs
