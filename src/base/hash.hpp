// SHA-2 on libcrypto's assembly. These classes allocate nothing and do not initialise the library, which
// would cost a process about 1.7 ms. They run in constant time and wipe their state.
#pragma once

#include "edhs/message.hpp"

namespace edhs {

template <std::size_t Size>
class Sha2 {
public:
    using Digest = std::array<std::uint8_t, Size>;

    Sha2() noexcept;
    Sha2(const Sha2&) = default;
    Sha2& operator=(const Sha2&) = default;
    ~Sha2();

    Sha2& update(ByteView bytes) noexcept;

    /// Ends the input; the object is of no further use.
    Digest finish() noexcept;
    /// The same, straight into memory of the caller's, for a digest that is secret.
    void finish(std::span<std::uint8_t, Size> digest) noexcept;

    static Digest of(Message message) {
        Sha2 hash;
        message.feed([&](ByteView piece) { hash.update(piece); });
        return hash.finish();
    }

private:
    alignas(8) std::array<std::byte, 216> state_;
};

using Sha256 = Sha2<32>;
using Sha512 = Sha2<64>;

}  // namespace edhs
