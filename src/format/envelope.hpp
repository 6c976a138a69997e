// The signature files of minisign, signify and OpenSSH (SSHSIG), which wrap an Ed25519 signature in more.
#pragma once

#include "format/protocol.hpp"

namespace edhs {

/// The hash that is signed in the message's place. The signature itself is always pure Ed25519.
enum class Prehash : std::uint8_t { none, blake2b, sha256, sha512 };

inline constexpr std::string_view kDefaultNamespace = "file";

struct Envelope {
    SignatureFormat format;
    Prehash prehash = Prehash::none;
    Bytes signature{};

    KeyId key_id{};  ///< minisign and signify.

    std::string trusted_comment{};  ///< minisign.
    Bytes comment_signature{};

    Bytes signer{};  ///< SSHSIG: a public key's blob, which proves nothing. If it is of another type than
                     ///< Ed25519, there is no `signature`.
    std::string name_space{};
    Bytes reserved{};
};

/// Reads UTF-8 `text` in `format`, which is what `wrapped_signature_format` gave for it.
Envelope parse_envelope(std::string_view text, SignatureFormat format);
Bytes encode_envelope(const Envelope& envelope);

Bytes hash_with(Prehash prehash, Message message);
/// What `signature` is over, for an envelope that has a prehash.
Bytes signed_bytes(const Envelope& envelope, Message message);
/// What `comment_signature` is over.
Bytes signed_comment(const Envelope& envelope);

/// Throws unless an envelope of `format` can be made or checked with a key of `scheme`.
void check_envelope_scheme(SignatureFormat format, Scheme scheme);
void check_namespace(std::string_view name_space);

/// Fills in the signer and the signatures of an envelope whose format, prehash, comment and namespace are
/// set.
void seal(Envelope& envelope, const KeyFile& key, Message message);

/// Reads the two lines of a signify signature off the front of `source`, and not a byte of the message that
/// is embedded after them.
Bytes take_signify_header(Source& source);

}  // namespace edhs
