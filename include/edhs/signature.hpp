// The formats of signatures, and bare ones as text or DER. See docs/formats.md.
#pragma once

#include <optional>

#include "edhs/error.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// The encodings of a bare signature, and then the files of other tools, which sign more than the message.
/// `der` is for whole P-256 signatures alone. `base58` is never detected.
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

inline constexpr std::string_view kSignatureFormatNames[] = {
    "hex", "base64", "base64url", "raw", "der", "base58", "minisign", "signify", "sshsig"};
inline constexpr std::span<const std::string_view> kBareSignatureFormatNames(kSignatureFormatNames, 6);

std::string_view name(SignatureFormat format) noexcept;
/// The inverse of `name`. Throws `Error` for any other text.
SignatureFormat parse_signature_format(std::string_view text);

// What follows is for bare signatures. The other formats are an `Error`: see edhs/signature_file.hpp.

struct SignatureReadOptions {
    /// Detected if empty: hex, else base64, else raw bytes; and for P-256, DER inside any of them.
    std::optional<SignatureFormat> format{};
    /// Whether an Ed25519 or P-256 signature may lack up to eight bytes.
    bool allow_truncated = false;
};

/// The longest signature text that is read.
inline constexpr std::size_t kSignatureTextLimit = 65536;

/// The bytes of a signature, from text however it was saved; DER becomes r and s, of 32 bytes each. Throws
/// `Error` for a wrong length, and for a minisign, signify or SSH signature.
[[nodiscard]] Bytes parse_signature(ByteView text, Scheme scheme, const SignatureReadOptions& options = {});

/// What `text` alone tells: P-256 for DER, as bytes or inside a text encoding; Ed448 by its length; else
/// Ed25519.
[[nodiscard]] Scheme signature_scheme(ByteView text, std::optional<SignatureFormat> format = {});

[[nodiscard]] inline bool is_der_signature(ByteView text, std::optional<SignatureFormat> format = {}) {
    return signature_scheme(text, format) == Scheme::p256;
}

/// A whole file: the text encodings end in a newline. Only base64 is padded.
[[nodiscard]] Bytes encode_signature(ByteView signature, Scheme scheme, SignatureFormat format);

}  // namespace edhs
