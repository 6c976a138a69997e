// minisign   untrusted comment; base64 of "ED" or "Ed", id(8), signature(64); trusted comment; base64 of a
//            signature over the first signature and the trusted comment
// signify    the first two of those lines, with "Ed"
// SSHSIG     armoured: "SSHSIG", version, and the strings signer, namespace, reserved, hash name, signature
#include "format/envelope.hpp"

#include <sodium.h>

#include "base/hash.hpp"
#include "base/random.hpp"
#include "format/armor.hpp"
#include "format/fields.hpp"
#include "format/key_formats.hpp"

namespace edhs {
namespace {

constexpr std::string_view kTrustedComment = "trusted comment:";
constexpr std::string_view kSshsigMagic = "SSHSIG";
constexpr std::string_view kSshsigLabel = "SSH SIGNATURE";
constexpr std::size_t kLongestTrustedComment = 8000;  // minisign reads a line of 8,192 bytes.
constexpr std::size_t kLongestNamespace = 4096;

Error malformed_envelope(SignatureFormat format, const std::string& cause) {
    return Error("malformed " + std::string(name(format)) + " signature: " + cause,
                 "check that the file is whole and unedited");
}

/// Removes `size` bytes' worth of base64, from as many lines as it was wrapped over.
Bytes take_base64_lines(std::string_view& text, std::size_t size, SignatureFormat format) {
    std::string digits;
    while (3 * digits.size() < 4 * size && !text.empty()) digits += trimmed(take_line(text));
    std::optional<Bytes> bytes = decode_base64<Bytes>(digits);
    if (bytes && bytes->size() == size) return std::move(*bytes);
    if (bytes && bytes->size() == 42)
        throw Error("this is a public key, not a signature", "check the file's name");
    throw malformed_envelope(format, "a line is not " + std::to_string(size) + " bytes in base64");
}

Envelope parse_commented(std::string_view text, SignatureFormat format) {
    take_line(text);
    const Bytes bytes = take_base64_lines(text, 74, format);
    const std::string_view algorithm = text_of(bytes).substr(0, 2);
    if (algorithm != "Ed" && algorithm != "ED") throw malformed_envelope(format, "its algorithm is unknown");
    Envelope envelope{.format = format,
                      .prehash = algorithm == "ED" ? Prehash::blake2b : Prehash::none,
                      .signature = Bytes(bytes.begin() + 10, bytes.end()),
                      .key_id = key_id_from(ByteView(bytes).subspan(2))};
    if (format == SignatureFormat::signify) {
        if (algorithm == "ED")
            throw malformed_envelope(SignatureFormat::minisign, "the trusted comment is missing");
        if (trimmed(text).empty()) return envelope;
        throw Error("the signature is followed by more, as if a message were embedded in it",
                    "pass --embedded to read that message, or --check if it is a list of checksums");
    }
    std::string_view comment = take_line(text);
    if (!take_prefix(comment, kTrustedComment))
        throw malformed_envelope(format, "the trusted comment is missing");
    take_prefix(comment, " ");
    envelope.trusted_comment = comment;
    envelope.comment_signature = take_base64_lines(text, 64, format);
    if (!trimmed(text).empty()) throw malformed_envelope(format, "there is text after its end");
    return envelope;
}

Envelope parse_sshsig(std::string_view text) {
    Envelope envelope{SignatureFormat::sshsig};
    const std::optional<Armored> block = take_armored(text);
    if (!block || block->label != kSshsigLabel || has_marker(text, kArmorBegin)) {
        throw malformed_envelope(envelope.format, "the file holds more than one signature");
    }
    const auto bytes = block->decode<Bytes>();
    FieldReader fields(bytes, "sshsig signature");
    fields.require(fields.take_text(6) == kSshsigMagic && fields.take_u32() == 1, "its version is unknown");
    envelope.signer = joined<Bytes>({fields.take_string()});
    envelope.name_space = fields.take_text();
    envelope.reserved = joined<Bytes>({fields.take_string()});
    const std::string_view hash = fields.take_text();
    fields.require(hash == "sha512" || hash == "sha256", "its hash is unknown");
    envelope.prehash = hash == "sha512" ? Prehash::sha512 : Prehash::sha256;
    FieldReader inner(fields.take_string(), "sshsig signature");
    fields.finish();

    if (FieldReader(envelope.signer, "sshsig signature").take_text() != kSshEd25519) return envelope;
    inner.require(inner.take_text() == kSshEd25519, "the signature is not of its key's type");
    envelope.signature = joined<Bytes>({inner.take_string()});
    inner.require(envelope.signature.size() == 64, "the signature has the wrong length");
    inner.finish();
    return envelope;
}

/// The strings that both an SSHSIG and the bytes that it signs end with.
Bytes sshsig_tail(const Envelope& envelope, ByteView last) {
    return ssh_strings<Bytes>({bytes_of(envelope.name_space), envelope.reserved,
                               bytes_of(envelope.prehash == Prehash::sha256 ? "sha256" : "sha512"), last});
}

Bytes blake2b_512(Message message) {
    require_sodium();
    crypto_generichash_state state;
    Bytes digest(64);
    crypto_generichash_init(&state, nullptr, 0, digest.size());
    message.feed([&](ByteView piece) { crypto_generichash_update(&state, piece.data(), piece.size()); });
    crypto_generichash_final(&state, digest.data(), digest.size());
    return digest;
}

void check_trusted_comment(std::string_view comment) {
    if (comment.find_first_of(std::string_view("\r\n\0", 3)) == std::string_view::npos &&
        comment.size() <= kLongestTrustedComment) {
        return;
    }
    throw Error(
        "a trusted comment is one line of at most " + std::to_string(kLongestTrustedComment) + " bytes",
        "shorten it");
}

}  // namespace

Envelope parse_envelope(std::string_view text, SignatureFormat format) {
    return format == SignatureFormat::sshsig ? parse_sshsig(text) : parse_commented(text, format);
}

Bytes encode_envelope(const Envelope& envelope) {
    if (envelope.format == SignatureFormat::sshsig) {
        const Bytes tail =
            sshsig_tail(envelope, ssh_strings<Bytes>({bytes_of(kSshEd25519), envelope.signature}));
        return armor<Bytes>(kSshsigLabel,
                            joined<Bytes>({bytes_of(kSshsigMagic), big_endian_u32(1),
                                           ssh_strings<Bytes>({envelope.signer}), tail}),
                            70);
    }
    const auto algorithm = bytes_of(envelope.prehash == Prehash::blake2b ? "ED" : "Ed");
    Bytes text;
    append(text, std::string(kUntrustedComment) + " signature from key " + id_text(envelope.key_id) + "\n");
    append(text,
           as_line(encode_base64<Bytes>(joined<Bytes>({algorithm, envelope.key_id, envelope.signature}))));
    if (envelope.format == SignatureFormat::minisign) {
        append(text, std::string(kTrustedComment) + " " + envelope.trusted_comment + "\n");
        append(text, as_line(encode_base64<Bytes>(envelope.comment_signature)));
    }
    return text;
}

Bytes hash_with(Prehash prehash, Message message) {
    if (prehash == Prehash::blake2b) return blake2b_512(message);
    return prehash == Prehash::sha256 ? joined<Bytes>({Sha256::of(message)})
                                      : joined<Bytes>({Sha512::of(message)});
}

Bytes signed_bytes(const Envelope& envelope, Message message) {
    Bytes digest = hash_with(envelope.prehash, message);
    if (envelope.format != SignatureFormat::sshsig) return digest;
    return joined<Bytes>({bytes_of(kSshsigMagic), sshsig_tail(envelope, digest)});
}

Bytes signed_comment(const Envelope& envelope) {
    return joined<Bytes>({envelope.signature, bytes_of(envelope.trusted_comment)});
}

void check_envelope_scheme(SignatureFormat format, Scheme scheme) {
    if (scheme == Scheme::ed25519) return;
    throw Error(
        std::string(name(format)) + " signatures are for ed25519 keys, not " + std::string(name(scheme)),
        "use a bare signature, or another key");
}

void check_namespace(std::string_view name_space) {
    if (!name_space.empty() && name_space.size() <= kLongestNamespace) return;
    throw Error("a namespace has from 1 to " + std::to_string(kLongestNamespace) + " bytes",
                "leave --namespace out to use 'file'");
}

void seal(Envelope& envelope, const KeyFile& key, Message message) {
    check_envelope_scheme(envelope.format, key.public_key.scheme());
    check_trusted_comment(envelope.trusted_comment);
    if (envelope.format == SignatureFormat::sshsig) check_namespace(envelope.name_space);
    const SecretKey& secret = key.secret_key.value();
    envelope.key_id = id_of(key);
    envelope.signer = write_ssh_blob(key.public_key);
    envelope.signature = envelope.prehash == Prehash::none ? sign(secret, message)
                                                           : sign(secret, signed_bytes(envelope, message));
    if (envelope.format == SignatureFormat::minisign) {
        envelope.comment_signature = sign(secret, signed_comment(envelope));
    }
}

Bytes take_signify_header(Source& source) {
    Bytes header;
    std::uint8_t byte = 0;
    bool blank = true;
    for (int lines = 0; lines < 2 && header.size() < 4096 && source.read({&byte, 1}) == 1;) {
        header.push_back(byte);
        if (byte == '\n' && !blank) ++lines;
        blank = byte == '\n' || (blank && is_space(static_cast<char>(byte)) != 0);
    }
    if (wrapped_signature_format(text_of(as_utf8<Bytes>(header))) != SignatureFormat::signify) {
        throw Error("this is not a signify signature with an embedded message",
                    "leave out --embedded or --check for a detached signature");
    }
    return header;
}

}  // namespace edhs
