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
    /// At most the top word has unknown bits.
    static U256 lowest(const U256& x, unsigned count) {
        EDHS_ASSERT(count >= 192 && count <= 256);
        return {{x.w[0], x.w[1], x.w[2], count == 256 ? x.w[3] : x.w[3] & ((Word{1} << (count - 192)) - 1)}};
    }

    U256 value_;
    unsigned count_;
};

struct Solution {
    Verdict verdict;
    U256 s{};  ///< If it is valid.
};

}  // namespace edhs
