// SHA-2 for secrets, on libcrypto. These classes run in constant time and wipe their state. They allocate
// nothing and do not initialise the library, which would cost a process about 1.7 ms.
#pragma once

#include "edhs/message.hpp"

namespace edhs {

template <std::size_t Size>
class SecretSha2 {
public:
    using Digest = std::array<std::uint8_t, Size>;

    SecretSha2() noexcept;
    SecretSha2(const SecretSha2&) = default;
    SecretSha2& operator=(const SecretSha2&) = default;
    ~SecretSha2();

    SecretSha2& update(ByteView bytes) noexcept;

    /// Ends the input; the object is of no further use.
    Digest finish() noexcept;
    /// The same, straight into memory of the caller's, for a digest that is secret.
    void finish(std::span<std::uint8_t, Size> digest) noexcept;

    static Digest of(Message message) {
        SecretSha2 hash;
        message.feed([&](ByteView piece) { hash.update(piece); });
        return hash.finish();
    }

private:
    alignas(8) std::array<std::byte, 216> state_;
};

using SecretSha256 = SecretSha2<32>;
using SecretSha512 = SecretSha2<64>;

}  // namespace edhs
