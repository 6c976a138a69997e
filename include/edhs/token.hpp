// Verifies JWTs, and any other JWS in compact form. See docs/tokens.md; `verify_list` takes lists of them.
#pragma once

#include "edhs/verify_list.hpp"

namespace edhs {

struct TokenOptions {
    std::vector<RequiredClaim> claims{};
    TrustOptions trust{};  ///< Its time is also the one for `exp` and `nbf`.
    Policy policy = Policy::standard;
};

/// It finds a `kid` in constant time, and prepares the keys that recur. One thread at a time may use it.
class TokenVerifier {
public:
    /// `keys` must outlive the object, unchanged. Throws `Error` if none of them takes bare signatures.
    explicit TokenVerifier(const Keyring& keys, TokenOptions options = {});
    explicit TokenVerifier(Keyring&& keys, TokenOptions options = {}) = delete;
    TokenVerifier(TokenVerifier&&) noexcept;
    TokenVerifier& operator=(TokenVerifier&&) noexcept;
    ~TokenVerifier();

    /// A malformed token is an answer too, and is not thrown.
    [[nodiscard]] RecordAnswer verify(std::string_view token);
    /// The same answers, several times as fast. Their `line` counts the tokens from 1.
    [[nodiscard]] std::vector<RecordAnswer> verify(std::span<const std::string_view> tokens);

private:
    struct State;
    std::unique_ptr<State> state_;
};

[[nodiscard]] inline RecordAnswer verify_token(const Keyring& keys, std::string_view token,
                                               TokenOptions options = {}) {
    return TokenVerifier(keys, std::move(options)).verify(token);
}

}  // namespace edhs
