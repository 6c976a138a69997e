// SHAKE256 (FIPS 202) for public data: Ed448's challenge.
#pragma once

#include "edhs/types.hpp"

namespace edhs {

class Shake256 {
public:
    static constexpr std::size_t kRate = 136;

    Shake256& update(ByteView bytes);

    /// Ends the input; the object is of no further use. `digest` has at most kRate bytes.
    void finish(std::span<std::uint8_t> digest);

private:
    std::uint64_t state_[25]{};
    std::size_t filled_ = 0;
};

}  // namespace edhs
