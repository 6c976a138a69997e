#include "hash/shake.hpp"

#include <algorithm>

#include "backend/keccak_kernels.hpp"
#include "base/uint.hpp"

namespace edhs {

Shake256& Shake256::update(ByteView bytes) {
    const auto permute = active_kernels<KeccakKernels>().permute;
    while (!bytes.empty()) {
        const std::size_t size = std::min(bytes.size(), kRate - filled_);
        if (size == kRate) {
            for (std::size_t i = 0; i < kRate / 8; ++i) state_[i] ^= UInt<1>::load(&bytes[8 * i]).w[0];
        } else {
            for (std::size_t i = 0; i < size; ++i)
                reinterpret_cast<std::uint8_t*>(state_)[filled_ + i] ^= bytes[i];
        }
        bytes = bytes.subspan(size);
        filled_ = (filled_ + size) % kRate;
        if (filled_ == 0) permute(state_);
    }
    return *this;
}

void Shake256::finish(std::span<std::uint8_t> digest) {
    EDHS_ASSERT(digest.size() <= kRate);
    auto* const bytes = reinterpret_cast<std::uint8_t*>(state_);
    bytes[filled_] ^= 0x1f;  // SHAKE's four bits of suffix, and the first bit of the padding.
    bytes[kRate - 1] ^= 0x80;
    active_kernels<KeccakKernels>().permute(state_);
    std::copy_n(bytes, digest.size(), digest.begin());
}

}  // namespace edhs
