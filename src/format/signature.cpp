#include "edhs/signature.hpp"

#include <algorithm>

#include "format/armor.hpp"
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
    throw Error("DER signatures are for P-256, not " + std::string(name(scheme)), "use raw, hex or base64");
}

Bytes decode_signature_text(ByteView saved, std::optional<SignatureEncoding> encoding) {
    const auto utf8 = as_utf8<Bytes>(saved);
    const std::string_view text = text_of(utf8);
    if (const auto format = wrapped_signature_format(text)) {
        throw Error("this is a signature in " + std::string(name(*format)) + " format, not a bare one",
                    "check it with 'edhs verify' and its signer's key");
    }
    if (!encoding && !is_plain_text(text)) return {saved.begin(), saved.end()};

    const bool may_be_hex = !encoding || encoding == SignatureEncoding::hex;
    if (auto bytes = may_be_hex ? decode_hex_text<Bytes>(text) : std::nullopt) return std::move(*bytes);
    // Hex with a slip in it is still base64. So is a signature that is mostly zeros, which looks like hex
    // too.
    const std::string mistake = may_be_hex ? hex_mistake(text) : "";
    if (auto bytes = encoding != SignatureEncoding::hex ? decode_base64<Bytes>(text) : std::nullopt) {
        if (mistake.empty() || has_marker(text, "AAAAAAAAAAAAAAAA")) return std::move(*bytes);
    }
    if (!mistake.empty()) throw Error(mistake, "copy the signature again");
    if (has_marker(text, kArmorBegin))
        throw Error("this is PEM text, not a signature", "check the file's name");
    throw Error(!encoding ? "the signature is neither hex nor base64"
                          : std::string("the signature is not ") + (may_be_hex ? "hex" : "base64"),
                "check that it is the right file");
}

[[noreturn]] void refuse_signature_size(ByteView bytes, Scheme scheme, bool allow_truncated) {
    if (bytes.empty()) throw Error("the signature is empty", "check the command that wrote it");
    const std::size_t whole = signature_size(scheme);
    const bool truncatable = scheme != Scheme::ed448;
    std::string hint = "check that it is the right file, and of the key's scheme";
    if (truncatable && bytes.size() < whole && bytes.size() >= kShortestTruncated) {
        hint = "if it was truncated, verify it with 'edhs untruncate'";
    } else if (bytes.size() == whole + 1 && bytes.back() == '\n') {
        hint = "raw bytes are never trimmed: remove the final newline";
    } else if (has_der_outline(bytes)) {
        hint = "it looks like a DER signature, which needs a P-256 key or --scheme p256";
    }
    throw Error("the signature has " + std::to_string(bytes.size()) + " bytes, where " +
                    std::string(name(scheme)) + " needs " + (allow_truncated && truncatable ? "56 to " : "") +
                    std::to_string(whole),
                hint);
}

}  // namespace

std::optional<SignatureFormat> wrapped_signature_format(std::string_view text) {
    if (!trimmed_start(text).starts_with(kUntrustedComment)) {
        if (text.find("-----BEGIN SSH SIGNATURE") == std::string_view::npos) return std::nullopt;
        return SignatureFormat::sshsig;
    }
    take_line(text);
    const bool prehashed = take_line(text).starts_with("RU");  // The base64 of "ED".
    return prehashed || has_marker(text, "trusted comment:") ? SignatureFormat::minisign
                                                             : SignatureFormat::signify;
}

bool is_der_signature(ByteView text, std::optional<SignatureEncoding> encoding) {
    if (encoding == SignatureEncoding::der || encoding == SignatureEncoding::raw)
        return encoding == SignatureEncoding::der;
    return has_der_outline(decode_signature_text(text, encoding));
}

Bytes parse_signature(ByteView text, Scheme scheme, const SignatureReadOptions& options) {
    if (text.size() > kSignatureTextLimit) {
        throw Error("the limit for a signature is " + std::to_string(kSignatureTextLimit) + " bytes");
    }
    if (options.encoding == SignatureEncoding::der) {
        require_der_scheme(scheme);
        return from_der_signature(text);
    }
    const bool raw = options.encoding == SignatureEncoding::raw;
    Bytes bytes = raw ? Bytes(text.begin(), text.end()) : decode_signature_text(text, options.encoding);

    const std::size_t whole = signature_size(scheme);
    const std::size_t least = options.allow_truncated && scheme != Scheme::ed448 ? kShortestTruncated : whole;
    if (scheme == Scheme::p256 && !raw && !bytes.empty()) {
        if (has_der_outline(bytes) || (bytes.size() > whole && bytes[0] == 0x30)) {
            return from_der_signature(bytes);
        }
    }
    if (bytes.size() < least || bytes.size() > whole) refuse_signature_size(bytes, scheme, least < whole);
    return bytes;
}

Bytes encode_signature(ByteView signature, Scheme scheme, SignatureEncoding encoding) {
    switch (encoding) {
        case SignatureEncoding::hex: return as_line(encode_hex<Bytes>(signature));
        case SignatureEncoding::base64: return as_line(encode_base64<Bytes>(signature));
        case SignatureEncoding::base64url:
            return as_line(encode_base64<Bytes>(signature, Base64::url_unpadded));
        case SignatureEncoding::raw: return {signature.begin(), signature.end()};
        case SignatureEncoding::der: break;
    }
    require_der_scheme(scheme);
    if (signature.size() != 64)
        throw Error("DER cannot hold a truncated signature", "use raw, hex or base64");
    return der_element<Bytes>(DerTag::sequence,
                              {der_integer(signature.first(32)), der_integer(signature.last(32))});
}

}  // namespace edhs
