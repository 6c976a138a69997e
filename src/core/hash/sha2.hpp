// SHA-256 and SHA-512 for public data. Nothing is wiped: secrets go to system/secret_hash.hpp.
#pragma once

#include <type_traits>

#include "edhs/message.hpp"

namespace edhs {

/// Size is the digest's, in bytes. It allocates nothing.
template <std::size_t Size>
class Sha2 {
public:
    using Digest = std::array<std::uint8_t, Size>;
    using Word = std::conditional_t<Size == 64, std::uint64_t, std::uint32_t>;
    static constexpr std::size_t kBlockSize = 2 * Size;

    Sha2() noexcept;

    Sha2& update(ByteView bytes);

    /// Ends the input; the object is of no further use.
    Digest finish();

    static Digest of(Message message) {
        Sha2 hash;
        message.feed([&](ByteView piece) { hash.update(piece); });
        return hash.finish();
    }

    /// How many blocks `size` bytes fill with their padding: a one bit, and their length in two words.
    static constexpr std::size_t padded_blocks(std::size_t size) {
        return (size + 2 * sizeof(Word)) / kBlockSize + 1;
    }

    /// Fills `rest` with the padding of an input of `size` bytes.
    static void pad(std::span<std::uint8_t> rest, std::uint64_t size) noexcept;

private:
    Word state_[8];
    std::uint64_t size_ = 0;
    std::array<std::uint8_t, 2 * kBlockSize> pending_;  // The second block is for padding.
};

using Sha256 = Sha2<32>;
using Sha512 = Sha2<64>;

}  // namespace edhs
