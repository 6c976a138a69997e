#include "trust/reader.hpp"

#include <algorithm>

#include "base/domain.hpp"
#include "base/saved_text.hpp"
#include "format/explain.hpp"
#include "stream/members.hpp"
#include "trust/bare.hpp"

namespace edhs {

namespace {

/// A legacy minisign signature without its last two lines is a valid one of signify's. So whoever holds it
/// could drop the trusted comment unnoticed, unless the key or the file's name tells what it was.
void require_trusted_comment(std::span<const TrustedKey* const> keys, std::string_view path) {
    const auto says_minisign = [](const TrustedKey* key) { return key->says_minisign && !key->revoked; };
    const bool by_key = std::ranges::any_of(keys, says_minisign);
    if (!by_key && !stream::in_lower_case(path).ends_with(".minisig")) return;
    throw Error(ErrorKind::wrong_protocol,
                std::string(by_key ? "the key" : "the signature's name") +
                    " is minisign's, but the signature has no trusted comment",
                "the comment was cut off, or else the signature is signify's")
        .with(Remedy::name_signature_format, "signify");
}

}  // namespace

SignatureReader::SignatureReader(const Keyring& keyring, CheckOptions options)
    : keyring_(keyring), options_(std::move(options)) {
    if (keyring_.empty())
        throw Error(ErrorKind::bad_argument, "the keyring is empty").with(Remedy::give_public_key);
    check_options(keyring_.leading_scheme(),
                  {options_.domain.value_or(Domain{}), options_.policy, options_.method});
    for (const TrustedKey& key : keyring_.keys()) {
        const Protocol protocol = protocol_of(options_.format.value_or(usual_signature_format(key.format)));
        rules_.try_emplace(protocol, keyring_, protocol, options_.format);
    }
    if (options_.refuse_legacy && !rules_.contains(Protocol::minisign)) {
        throw Error(ErrorKind::bad_argument,
                    "legacy signatures are minisign's and signify's, and no key here takes those",
                    "leave it out");
    }
}

/// Throws unless a signature in `format` may be checked.
const TrustRule& SignatureReader::admit(SignatureFormat format) const {
    if (options_.format && options_.format != format) {
        throw Error(ErrorKind::wrong_protocol,
                    "the signature is " + family_of(format) + ", not " + std::string(name(*options_.format)))
            .with(Remedy::detect_signature_format);
    }
    if (!rules_.contains(protocol_of(format))) require_key_takes(keyring_.keys().front().format, format);
    if (options_.domain) require_feature(format, Feature::domain);
    if (options_.name_space) require_feature(format, Feature::name_space);

    const TrustRule& rule = rules_.at(protocol_of(format));
    const std::span<const Scheme> schemes = rule.schemes(), known = container_of(format).schemes;
    if (std::ranges::find_first_of(schemes, known) == schemes.end()) require_scheme(format, schemes.front());
    return rule;
}

SignatureFormat SignatureReader::bare_format(ByteView saved) const {
    const bool named = options_.format && protocol_of(*options_.format) == Protocol::bare;
    if (named) return *options_.format;
    // What is no signature at all should not be called one of the wrong protocol.
    if (rules_.contains(Protocol::bare) || is_bare_signature(saved)) return SignatureFormat::hex;
    if (saved.empty())
        throw Error(ErrorKind::malformed, "the signature is empty", "check the command that wrote it");
    if (std::optional<Error> cause = explain(Subject::signature, decode_text<Bytes>(saved)))
        throw Error(*cause);
    const auto expected = options_.format.value_or(usual_signature_format(keyring_.keys().front().format));
    throw Error(ErrorKind::malformed, "this is not a signature in " + std::string(name(expected)) + " format",
                "check that it is the right file, whole and unedited");
}

ReadSignature SignatureReader::read(ByteView saved, std::string_view path) const {
    const std::string text = decode_text(saved);
    const Container* container = recognise_container(text);
    const SignatureFormat format = container != nullptr ? container->format : bare_format(saved);
    const TrustRule& rule = admit(format);

    ReadSignature signature{
        container != nullptr ? container->parse(text, options_) : parse_bare(saved, rule.schemes(), options_),
        &rule};
    const SignatureClaim claim = signature.envelope->claim();
    for (const Scheme scheme : rule.schemes()) {
        if (!signature.envelope->suits(scheme)) continue;
        const Candidates keys = rule.candidates(scheme, claim);
        for (std::size_t i = 0; i < keys.size(); ++i) signature.keys.push_back(&keys[i]);
    }
    if (format == SignatureFormat::signify && !options_.format && !options_.refuse_legacy)
        require_trusted_comment(signature.keys, path);
    return signature;
}

}  // namespace edhs
