#include "trust/reader.hpp"

#include <algorithm>

#include "base/saved_text.hpp"
#include "format/explain.hpp"
#include "trust/bare.hpp"

namespace edhs {

SignatureReader::SignatureReader(Keyring keyring, CheckOptions options)
    : keyring_(std::move(keyring)), options_(std::move(options)) {
    if (keyring_.empty())
        throw Error(ErrorKind::bad_argument, "the keyring is empty").with(Remedy::give_public_key);
    check_options(keyring_.leading_scheme(),
                  {options_.domain.value_or(Domain{}), options_.policy, options_.method});
    for (const TrustedKey& key : keyring_.keys()) {
        const Protocol protocol = options_.format ? protocol_of(*options_.format) : protocol_of(key.format);
        std::vector<Scheme>& schemes = schemes_[protocol];
        const Scheme scheme = key.public_key.scheme();
        if (std::ranges::find(schemes, scheme) == schemes.end()) schemes.push_back(scheme);
    }
    if (options_.refuse_legacy && !schemes_.contains(Protocol::minisign)) {
        throw Error(ErrorKind::bad_argument,
                    "legacy signatures are minisign's and signify's, and no key here takes those",
                    "leave it out");
    }
}

bool SignatureReader::takes(const TrustedKey& key, Protocol protocol) const {
    return key_takes(key.format, protocol, options_.format.has_value());
}

/// Throws unless a signature in `format` may be checked, and gives the schemes of the keys that take it.
std::span<const Scheme> SignatureReader::admit(SignatureFormat format) const {
    if (options_.format && options_.format != format) {
        throw Error(ErrorKind::wrong_protocol,
                    "the signature is " + family_of(format) + ", not " + std::string(name(*options_.format)))
            .with(Remedy::detect_signature_format);
    }
    if (!schemes_.contains(protocol_of(format)))
        require_key_takes(keyring_.keys().front().format, format, false);
    if (options_.domain) require_feature(format, Feature::domain);
    if (options_.name_space) require_feature(format, Feature::name_space);

    const std::span<const Scheme> schemes = schemes_.at(protocol_of(format)),
                                  known = container_of(format).schemes;
    if (std::ranges::find_first_of(schemes, known) == schemes.end()) require_scheme(format, schemes.front());
    return schemes;
}

SignatureFormat SignatureReader::bare_format(ByteView saved) const {
    const bool named = options_.format && protocol_of(*options_.format) == Protocol::bare;
    if (named) return *options_.format;
    // What is no signature at all should not be called one of the wrong protocol.
    if (schemes_.contains(Protocol::bare) || is_bare_signature(saved)) return SignatureFormat::hex;
    if (saved.empty())
        throw Error(ErrorKind::malformed, "the signature is empty", "check the command that wrote it");
    if (std::optional<Error> cause = explain(Subject::signature, decode_text<Bytes>(saved)))
        throw Error(*cause);
    const auto expected = options_.format.value_or(usual_signature_format(keyring_.keys().front().format));
    throw Error(ErrorKind::malformed, "this is not a signature in " + std::string(name(expected)) + " format",
                "check that it is the right file, whole and unedited");
}

ReadSignature SignatureReader::read(ByteView saved) const {
    const std::string text = decode_text(saved);
    const Container* container = recognise_container(text);
    const SignatureFormat format = container != nullptr ? container->format : bare_format(saved);
    const std::span<const Scheme> schemes = admit(format);

    ReadSignature signature{container != nullptr ? container->parse(text, options_)
                                                 : parse_bare(saved, schemes, options_)};
    signature.keys = signature.envelope->candidates(keyring_);
    const Protocol protocol = protocol_of(format);
    std::erase_if(signature.keys, [&](const TrustedKey* key) { return !takes(*key, protocol); });
    return signature;
}

}  // namespace edhs
