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

Protocol protocol_of(SignatureFormat format) noexcept;
/// "bare", or a container's name.
std::string family_of(SignatureFormat format);
/// Throws `Error` if `format` is a container.
void require_bare_format(SignatureFormat format);

/// What a key that was read as `format` writes unless it is told otherwise.
SignatureFormat usual_signature_format(KeyFormat format) noexcept;
Protocol protocol_of(KeyFormat format) noexcept;

/// A key takes the signatures of its own protocol, unless the caller has `named` a format: then of that
/// one's.
[[nodiscard]] bool key_takes(KeyFormat key, Protocol protocol, std::optional<SignatureFormat> named) noexcept;
/// The same, as an `Error` of the kind `wrong_protocol`.
void require_key_takes(KeyFormat key, SignatureFormat signature, std::optional<SignatureFormat> named = {});

}  // namespace edhs
