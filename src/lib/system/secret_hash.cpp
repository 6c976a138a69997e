#include "system/secret_hash.hpp"

// The EVP interface that supersedes these calls is the one that needs the library initialised.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <sodium/utils.h>

#include <new>

namespace edhs {
namespace {

template <std::size_t Size>
struct Sha2Calls;

template <>
struct Sha2Calls<32> {
    using Context = SHA256_CTX;
    static constexpr auto init = SHA256_Init;
    static constexpr auto update = SHA256_Update;
    static constexpr auto final = SHA256_Final;
};

template <>
struct Sha2Calls<64> {
    using Context = SHA512_CTX;
    static constexpr auto init = SHA512_Init;
    static constexpr auto update = SHA512_Update;
    static constexpr auto final = SHA512_Final;
};

template <std::size_t Size>
auto* context_in(std::byte* state) {
    return std::launder(reinterpret_cast<typename Sha2Calls<Size>::Context*>(state));
}

}  // namespace

template <std::size_t Size>
SecretSha2<Size>::SecretSha2() noexcept {
    using Context = typename Sha2Calls<Size>::Context;
    static_assert(sizeof(Context) <= sizeof(state_) && alignof(Context) <= 8);
    Sha2Calls<Size>::init(new (state_.data()) Context);
}

template <std::size_t Size>
SecretSha2<Size>::~SecretSha2() {
    sodium_memzero(state_.data(), state_.size());
}

template <std::size_t Size>
SecretSha2<Size>& SecretSha2<Size>::update(ByteView bytes) noexcept {
    Sha2Calls<Size>::update(context_in<Size>(state_.data()), bytes.data(), bytes.size());
    return *this;
}

template <std::size_t Size>
void SecretSha2<Size>::finish(std::span<std::uint8_t, Size> digest) noexcept {
    Sha2Calls<Size>::final(digest.data(), context_in<Size>(state_.data()));
}

template <std::size_t Size>
auto SecretSha2<Size>::finish() noexcept -> Digest {
    Digest digest;
    finish(digest);
    return digest;
}

template class SecretSha2<32>;
template class SecretSha2<64>;

}  // namespace edhs
