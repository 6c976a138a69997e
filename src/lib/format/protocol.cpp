#include "format/protocol.hpp"

#include "base/names.hpp"

namespace edhs {

std::string_view name(SignatureFormat format) noexcept {
    return kSignatureFormatNames[static_cast<std::size_t>(format)];
}

SignatureFormat parse_signature_format(std::string_view text) {
    return parse_name<SignatureFormat>(kSignatureFormatNames, text, "signature format");
}

Protocol protocol_of(SignatureFormat format) noexcept {
    switch (format) {
        case SignatureFormat::minisign:
        case SignatureFormat::signify: return Protocol::minisign;
        case SignatureFormat::sshsig: return Protocol::sshsig;
        default: return Protocol::bare;
    }
}

std::string family_of(SignatureFormat format) {
    return protocol_of(format) == Protocol::bare ? "bare" : std::string(name(format));
}

void require_bare_format(SignatureFormat format) {
    if (protocol_of(format) == Protocol::bare) return;
    throw Error(ErrorKind::bad_argument, family_of(format) + " is not a format of bare signatures",
                "name hex, base64, base64url, raw, der or base58");
}

SignatureFormat usual_signature_format(KeyFormat format) noexcept {
    switch (format) {
        case KeyFormat::minisign: return SignatureFormat::minisign;
        case KeyFormat::signify: return SignatureFormat::signify;
        case KeyFormat::openssh: return SignatureFormat::sshsig;
        default: return SignatureFormat::hex;
    }
}

Protocol protocol_of(KeyFormat format) noexcept { return protocol_of(usual_signature_format(format)); }

bool key_takes(KeyFormat key, Protocol protocol, std::optional<SignatureFormat> named) noexcept {
    return protocol_of(named.value_or(usual_signature_format(key))) == protocol;
}

void require_key_takes(KeyFormat key, SignatureFormat signature, std::optional<SignatureFormat> named) {
    if (key_takes(key, protocol_of(signature), named)) return;
    throw Error(ErrorKind::wrong_protocol,
                "the key is for " + family_of(usual_signature_format(key)) + " signatures, not for " +
                    family_of(signature) + " ones",
                "use the signer's key in its own format, or cross over if that is what you mean")
        .with(Remedy::name_signature_format, std::string(name(signature)));
}

}  // namespace edhs
