// What a signature is made over. The key decides that, never the signature's file: an SSH signature stripped
// to its 64 bytes would otherwise escape its namespace.
#pragma once

#include <optional>

#include "edhs/keys.hpp"
#include "edhs/signature.hpp"
#include "edhs/verify.hpp"

namespace edhs {

/// minisign's keys serve signify too, and the reverse, so the two formats are one protocol.
enum class Protocol : std::uint8_t { bare, minisign, sshsig };

/// The encodings of a bare signature, and the containers that wrap one in more.
enum class SignatureFormat : std::uint8_t {
    hex,
    base64,
    base64url,
    raw,
    der,
    base58,
    minisign,
    signify,
    sshsig
};

std::string_view name(SignatureFormat format) noexcept;
/// The inverse of `name`. Throws `Error` for any other text.
SignatureFormat parse_signature_format(std::string_view text);
/// The names of all formats, and of those that are bare.
std::span<const std::string_view> signature_format_names();
std::span<const std::string_view> bare_signature_format_names();

/// Empty for a container.
std::optional<SignatureEncoding> encoding_of(SignatureFormat format) noexcept;
Protocol protocol_of(SignatureFormat format) noexcept;
/// "bare", or a container's name.
std::string family_of(SignatureFormat format);

/// What a key that was read as `format` writes unless it is told otherwise.
SignatureFormat usual_signature_format(KeyFormat format) noexcept;
Protocol protocol_of(KeyFormat format) noexcept;

/// The rule itself: a key takes the signatures of its own protocol, and others only if the caller has `named`
/// their format.
[[nodiscard]] bool key_takes(KeyFormat key, Protocol protocol, bool named) noexcept;
/// The same, as an `Error` of the kind `wrong_protocol`.
void require_key_takes(KeyFormat key, SignatureFormat signature, bool named);

/// Throws `Error` for an option that `scheme` has no use for: a policy or a method but for Ed25519, or a
/// domain that it lacks. With several keys, ask for `Keyring::leading_scheme`.
void check_options(Scheme scheme, const VerifyOptions& options);

}  // namespace edhs
