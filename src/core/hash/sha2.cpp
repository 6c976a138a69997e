#include "hash/sha2.hpp"

#include <algorithm>
#include <cstring>

#include "backend/sha2_constants.hpp"
#include "hash/sha2_blocks.hpp"

namespace edhs {

template <std::size_t Size>
Sha2<Size>::Sha2() noexcept {
    std::memcpy(state_, sha2::kInitialState<Word>.words, sizeof state_);
}

template <std::size_t Size>
Sha2<Size>& Sha2<Size>::update(ByteView bytes) {
    const auto held = static_cast<std::size_t>(size_ % kBlockSize);
    size_ += bytes.size();
    if (held > 0) {
        const std::size_t taken = std::min(bytes.size(), kBlockSize - held);
        std::copy_n(bytes.begin(), taken, &pending_[held]);
        if (held + taken < kBlockSize) return *this;
        compress_blocks(state_, pending_.data(), 1);
        bytes = bytes.subspan(taken);
    }
    const std::size_t count = bytes.size() / kBlockSize;
    if (count > 0) compress_blocks(state_, bytes.data(), count);
    std::ranges::copy(bytes.subspan(count * kBlockSize), pending_.begin());
    return *this;
}

template <std::size_t Size>
void Sha2<Size>::pad(std::span<std::uint8_t> rest, std::uint64_t size) noexcept {
    std::memset(rest.data(), 0, rest.size());
    rest[0] = 0x80;
    const std::uint64_t bits = swap_bytes(8 * size);  // Exact below 2^61 bytes.
    std::memcpy(rest.last(sizeof bits).data(), &bits, sizeof bits);
}

template <std::size_t Size>
auto Sha2<Size>::finish() -> Digest {
    const auto held = static_cast<std::size_t>(size_ % kBlockSize);
    const std::size_t count = padded_blocks(held);
    pad(std::span(pending_).first(count * kBlockSize).subspan(held), size_);
    compress_blocks(state_, pending_.data(), count);
    for (Word& word : state_) word = swap_bytes(word);
    Digest digest;
    std::memcpy(digest.data(), state_, Size);
    return digest;
}

template class Sha2<32>;
template class Sha2<64>;

}  // namespace edhs
