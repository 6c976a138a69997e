// What a signature is made over. The key decides that, never the signature's file.
#pragma once

#include "edhs/keys.hpp"
#include "edhs/signature.hpp"

namespace edhs {

/// The values of `SignatureEncoding`, and then the formats that wrap a signature in more.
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

inline std::string_view name(SignatureFormat format) {
    return kSignatureFormatNames[static_cast<std::size_t>(format)];
}

/// minisign's keys serve signify too, and the reverse.
enum class Protocol : std::uint8_t { bare, minisign, sshsig };

constexpr Protocol protocol_of(SignatureFormat format) {
    if (format == SignatureFormat::sshsig) return Protocol::sshsig;
    return format >= SignatureFormat::minisign ? Protocol::minisign : Protocol::bare;
}

/// What a key of `format` writes unless it is told otherwise.
constexpr SignatureFormat usual_signature_format(KeyFormat format) {
    if (format == KeyFormat::openssh) return SignatureFormat::sshsig;
    if (format == KeyFormat::minisign) return SignatureFormat::minisign;
    return format == KeyFormat::signify ? SignatureFormat::signify : SignatureFormat::hex;
}

constexpr Protocol protocol_of(KeyFormat format) { return protocol_of(usual_signature_format(format)); }

inline constexpr std::string_view kUntrustedComment = "untrusted comment:";

/// The format that UTF-8 `text` declares itself to be in, unless it is a bare signature.
std::optional<SignatureFormat> wrapped_signature_format(std::string_view text);

}  // namespace edhs
