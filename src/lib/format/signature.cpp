#include "edhs/signature.hpp"

#include <algorithm>

#include "base/saved_text.hpp"
#include "format/encoding.hpp"
#include "format/explain.hpp"
#include "format/fields.hpp"
#include "format/protocol.hpp"

namespace edhs {
namespace {

constexpr std::size_t kShortestTruncated = 56;

/// SEQUENCE { INTEGER r, INTEGER s }, with nothing to spare anywhere.
Bytes from_der_signature(ByteView der) {
    FieldReader outer(der, "DER signature");
    FieldReader fields = outer.enter(DerTag::sequence);
    outer.finish();
    Bytes signature;
    for (int i = 0; i < 2; ++i) {
        ByteView number = fields.take(DerTag::integer);
        fields.require(!number.empty() && number[0] < 0x80, "a number is empty or negative");
        if (number.size() > 1 && number[0] == 0) {
            fields.require(number[1] >= 0x80, "a number has a needless zero byte");
            number = number.subspan(1);
        }
        fields.require(number.size() <= 32, "a number is too long for P-256");
        signature.resize(signature.size() + 32 - number.size());
        append(signature, number);
    }
    fields.finish();
    return signature;
}

Bytes der_integer(ByteView number) {
    while (number.size() > 1 && number[0] == 0) number = number.subspan(1);
    return der_element<Bytes>(DerTag::integer, {Bytes(number[0] >= 0x80 ? 1 : 0), number});
}

/// Whether the tags and lengths of a DER signature account for all of `bytes`. Of raw signatures, fewer than
/// one in 2^40 pass.
bool has_der_outline(ByteView bytes) {
    if (bytes.size() < 8 || bytes[0] != 0x30 || bytes[1] != bytes.size() - 2 || bytes[2] != 2) return false;
    const std::size_t second = 4U + bytes[3];
    return second + 2 < bytes.size() && bytes[second] == 2 && bytes[second + 1] == bytes.size() - second - 2;
}

void require_der_scheme(Scheme scheme) {
    if (scheme == Scheme::p256) return;
    throw Error(ErrorKind::bad_argument, "DER signatures are for P-256, not " + std::string(name(scheme)),
                "use raw, hex or base64");
}

/// The bytes that `saved` stands for, of any length.
std::optional<Bytes> decode_signature(ByteView saved, std::optional<SignatureFormat> format) {
    if (format) require_bare_format(*format);
    if (format == SignatureFormat::raw || format == SignatureFormat::der) return joined<Bytes>({saved});
    const std::string text = decode_text(saved);
    if (format == SignatureFormat::hex) return decode_hex_text<Bytes>(text);
    if (format == SignatureFormat::base58) return decode_base58<Bytes>(text);
    if (format) return decode_base64<Bytes>(text);
    if (std::optional<Bytes> bytes = decode_hex_text<Bytes>(text)) return bytes;
    if (std::optional<Bytes> bytes = decode_base64<Bytes>(text)) return bytes;
    return is_plain_text(text) ? std::nullopt : std::optional(joined<Bytes>({saved}));
}

[[noreturn]] void refuse_signature_size(ByteView bytes, Scheme scheme, bool allow_truncated) {
    if (bytes.empty())
        throw Error(ErrorKind::malformed, "the signature is empty", "check the command that wrote it");
    const std::size_t whole = signature_size(scheme);
    const bool truncatable = scheme != Scheme::ed448;
    const std::string cause = "the signature has " + std::to_string(bytes.size()) + " bytes, where " +
                              std::string(name(scheme)) + " needs " +
                              (allow_truncated && truncatable ? "56 to " : "") + std::to_string(whole);
    if (truncatable && bytes.size() < whole && bytes.size() >= kShortestTruncated) {
        throw Error(ErrorKind::malformed, cause).with(Remedy::recover_signature);
    }
    if (bytes.size() == whole + 1 && bytes.back() == '\n') {
        throw Error(ErrorKind::malformed, cause, "raw bytes are never trimmed: remove the final newline");
    }
    if (has_der_outline(bytes)) {
        throw Error(ErrorKind::malformed, cause, "it looks like a DER signature, which needs a P-256 key")
            .with(Remedy::name_scheme, "p256");
    }
    throw Error(ErrorKind::malformed, cause, "check that it is the right file, and of the key's scheme");
}

Bytes read_signature(ByteView text, Scheme scheme, const SignatureReadOptions& options) {
    const std::optional<SignatureFormat> format = options.format;
    std::optional<Bytes> bytes = decode_signature(text, format);
    if (!bytes) {
        throw Error(ErrorKind::malformed,
                    format ? "the signature is not " + std::string(name(*format))
                           : "the signature is neither hex nor base64",
                    "check that it is the right file");
    }
    const std::size_t whole = signature_size(scheme);
    const bool may_be_der = scheme == Scheme::p256 && format != SignatureFormat::raw;
    if (format == SignatureFormat::der ||
        (may_be_der && (has_der_outline(*bytes) || (bytes->size() > whole && bytes->front() == 0x30)))) {
        require_der_scheme(scheme);
        return from_der_signature(*bytes);
    }
    const std::size_t least = options.allow_truncated && scheme != Scheme::ed448 ? kShortestTruncated : whole;
    if (bytes->size() < least || bytes->size() > whole) refuse_signature_size(*bytes, scheme, least < whole);
    return std::move(*bytes);
}

}  // namespace

Scheme signature_scheme(ByteView text, std::optional<SignatureFormat> format) {
    if (format == SignatureFormat::der) return Scheme::p256;
    const Bytes bytes = decode_signature(text, format).value_or(Bytes());
    if (format != SignatureFormat::raw && has_der_outline(bytes)) return Scheme::p256;
    return bytes.size() == signature_size(Scheme::ed448) ? Scheme::ed448 : Scheme::ed25519;
}

Bytes parse_signature(ByteView text, Scheme scheme, const SignatureReadOptions& options) {
    if (text.size() > kSignatureTextLimit) {
        throw Error(ErrorKind::limit,
                    "the limit for a signature is " + std::to_string(kSignatureTextLimit) + " bytes");
    }
    try {
        return read_signature(text, scheme, options);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::malformed) throw;
        const std::optional<Error> cause = explain(Subject::signature, decode_text<Bytes>(text));
        const bool named_already = options.format == SignatureFormat::base58;
        if (!cause || (named_already && cause->remedy() == Remedy::name_signature_format)) throw;
        throw Error(*cause);
    }
}

Bytes encode_signature(ByteView signature, Scheme scheme, SignatureFormat format) {
    switch (format) {
        case SignatureFormat::hex: return as_line(encode_hex<Bytes>(signature));
        case SignatureFormat::base64: return as_line(encode_base64<Bytes>(signature));
        case SignatureFormat::base64url:
            return as_line(encode_base64<Bytes>(signature, Base64::url_unpadded));
        case SignatureFormat::base58: return as_line(encode_base58<Bytes>(signature));
        case SignatureFormat::raw: return {signature.begin(), signature.end()};
        default: require_bare_format(format);
    }
    require_der_scheme(scheme);
    if (signature.size() != 64)
        throw Error(ErrorKind::bad_argument, "DER cannot hold a truncated signature",
                    "use raw, hex or base64");
    return der_element<Bytes>(DerTag::sequence,
                              {der_integer(signature.first(32)), der_integer(signature.last(32))});
}

}  // namespace edhs
