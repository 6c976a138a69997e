#include "edhs/protocol.hpp"

#include <algorithm>

#include "base/names.hpp"

namespace edhs {
namespace {

struct FormatRow {
    SignatureFormat format;
    std::string_view name;
    Protocol protocol = Protocol::bare;
    std::optional<SignatureEncoding> encoding{};
    std::optional<KeyFormat> usual_for{};
};

constexpr FormatRow kFormatRows[] = {
    {.format = SignatureFormat::hex, .name = "hex", .encoding = SignatureEncoding::hex},
    {.format = SignatureFormat::base64, .name = "base64", .encoding = SignatureEncoding::base64},
    {.format = SignatureFormat::base64url, .name = "base64url", .encoding = SignatureEncoding::base64url},
    {.format = SignatureFormat::raw, .name = "raw", .encoding = SignatureEncoding::raw},
    {.format = SignatureFormat::der, .name = "der", .encoding = SignatureEncoding::der},
    {.format = SignatureFormat::base58, .name = "base58", .encoding = SignatureEncoding::base58},
    {.format = SignatureFormat::minisign,
     .name = "minisign",
     .protocol = Protocol::minisign,
     .usual_for = KeyFormat::minisign},
    {.format = SignatureFormat::signify,
     .name = "signify",
     .protocol = Protocol::minisign,
     .usual_for = KeyFormat::signify},
    {.format = SignatureFormat::sshsig,
     .name = "sshsig",
     .protocol = Protocol::sshsig,
     .usual_for = KeyFormat::openssh},
};

const FormatRow& row_of(SignatureFormat format) {
    return *std::ranges::find(kFormatRows, format, &FormatRow::format);
}

std::vector<std::string_view> format_names(bool bare_only) {
    std::vector<std::string_view> names;
    for (const FormatRow& row : kFormatRows) {
        if (!bare_only || row.protocol == Protocol::bare) names.push_back(row.name);
    }
    return names;
}

}  // namespace

std::string_view name(SignatureFormat format) noexcept { return row_of(format).name; }

SignatureFormat parse_signature_format(std::string_view text) {
    return kFormatRows[index_of_name(signature_format_names(), text, "signature format")].format;
}

std::span<const std::string_view> signature_format_names() {
    static const std::vector<std::string_view> names = format_names(false);
    return names;
}

std::span<const std::string_view> bare_signature_format_names() {
    static const std::vector<std::string_view> names = format_names(true);
    return names;
}

std::optional<SignatureEncoding> encoding_of(SignatureFormat format) noexcept {
    return row_of(format).encoding;
}

Protocol protocol_of(SignatureFormat format) noexcept { return row_of(format).protocol; }

std::string family_of(SignatureFormat format) {
    return protocol_of(format) == Protocol::bare ? "bare" : std::string(name(format));
}

SignatureFormat usual_signature_format(KeyFormat format) noexcept {
    const auto* row = std::ranges::find(kFormatRows, std::optional(format), &FormatRow::usual_for);
    return row != std::end(kFormatRows) ? row->format : SignatureFormat::hex;
}

Protocol protocol_of(KeyFormat format) noexcept { return protocol_of(usual_signature_format(format)); }

bool key_takes(KeyFormat key, Protocol protocol, bool named) noexcept {
    return named || protocol_of(key) == protocol;
}

void require_key_takes(KeyFormat key, SignatureFormat signature, bool named) {
    if (key_takes(key, protocol_of(signature), named)) return;
    throw Error(ErrorKind::wrong_protocol,
                "the key is for " + family_of(usual_signature_format(key)) + " signatures, not for " +
                    family_of(signature) + " ones",
                "use the signer's key in its own format, or cross over if that is what you mean")
        .with(Remedy::name_signature_format, std::string(name(signature)));
}

void check_options(Scheme scheme, const VerifyOptions& options) {
    check_domain(scheme, options.domain);
    const bool has_policy = options.policy != Policy::standard;
    if (scheme == Scheme::ed25519 || (!has_policy && options.method == Method::automatic)) return;
    throw Error(ErrorKind::bad_argument,
                std::string(has_policy ? "a policy" : "a method") + " is for Ed25519, and this key is " +
                    std::string(name(scheme)),
                "leave it out");
}

}  // namespace edhs
