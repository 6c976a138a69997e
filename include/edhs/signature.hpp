// Bare signatures as text or DER. See docs/formats.md.
#pragma once

#include <optional>

#include "edhs/error.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// `der` is for whole P-256 signatures alone. `base58` is never detected.
enum class SignatureEncoding : std::uint8_t { hex, base64, base64url, raw, der, base58 };

inline constexpr std::string_view kSignatureEncodingNames[] = {"hex", "base64", "base64url",
                                                               "raw", "der",    "base58"};

struct SignatureReadOptions {
    /// Detected if empty: hex, else base64, else raw bytes; and for P-256, DER inside any of them.
    std::optional<SignatureEncoding> encoding{};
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
[[nodiscard]] Scheme signature_scheme(ByteView text, std::optional<SignatureEncoding> encoding = {});

[[nodiscard]] inline bool is_der_signature(ByteView text, std::optional<SignatureEncoding> encoding = {}) {
    return signature_scheme(text, encoding) == Scheme::p256;
}

/// A whole file: the text encodings end in a newline. Only base64 is padded.
[[nodiscard]] Bytes encode_signature(ByteView signature, Scheme scheme, SignatureEncoding encoding);

}  // namespace edhs
