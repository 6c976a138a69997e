// The readers of bare signatures, of minisign's, signify's and OpenSSH's, and of lists of checksums.
#include <algorithm>
#include <cstdlib>

#include "format/checker.hpp"
#include "format/checksum_list.hpp"
#include "format/scan.hpp"

using namespace edhs;

namespace {

template <class Step>
auto unless_refused(Step step) -> std::optional<decltype(step())> {
    try {
        return step();
    } catch (const Error&) {
        return std::nullopt;
    }
}

void check_bare(ByteView input, Scheme scheme) {
    const auto signature = unless_refused([&] {
        return parse_signature(input, scheme, {std::nullopt, true});
    });
    if (!signature) return;
    if (signature->size() > signature_size(scheme) || signature->size() + 8 < signature_size(scheme))
        std::abort();
    const Bytes raw = encode_signature(*signature, scheme, SignatureEncoding::raw);
    if (parse_signature(raw, scheme, {SignatureEncoding::raw, true}) != *signature) std::abort();
}

/// Strict DER has one spelling for each signature.
void check_der(ByteView input) {
    const auto signature =
        unless_refused([&] { return parse_signature(input, Scheme::p256, {SignatureEncoding::der}); });
    if (!signature) return;
    if (!std::ranges::equal(encode_signature(*signature, Scheme::p256, SignatureEncoding::der), input))
        std::abort();
}

void check_envelope(std::string_view text) {
    const std::optional<SignatureFormat> format = wrapped_signature_format(text);
    const auto envelope =
        format ? unless_refused([&] { return parse_envelope(text, *format); }) : std::nullopt;
    if (!envelope) return;
    const Envelope again = parse_envelope(text_of(encode_envelope(*envelope)), *format);
    if (again.signature != envelope->signature || again.prehash != envelope->prehash ||
        again.key_id != envelope->key_id || again.trusted_comment != envelope->trusted_comment ||
        again.signer != envelope->signer || again.name_space != envelope->name_space) {
        std::abort();
    }
}

/// Nothing is valid under a key that has signed nothing.
void check_verdict(ByteView input) {
    static const PublicKey key = SecretKey::generate().public_key();
    Checker checker({{.public_key = key},
                     {.public_key = key, .format = KeyFormat::minisign},
                     {.public_key = key, .format = KeyFormat::openssh}},
                    {});
    const auto claim = unless_refused([&] { return checker.parse(input); });
    if (!claim) return;
    checker.add(*claim, input);
    const CheckResult result = checker.finish().at(0);
    if (result.key || result.reason.empty() || result.trusted_comment) std::abort();
}

void check_list(ByteView input) {
    const auto list = unless_refused([&] { return parse_checksum_list(input); });
    if (!list) return;
    if (list->empty()) std::abort();
    for (const Checksum& checksum : *list) {
        if (checksum.path.empty() || checksum.path.find('\0') != std::string::npos) std::abort();
        if (checksum.digest.size() != hash_with(checksum.hash, {}).size()) std::abort();
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView input(data, size);
    for (const Scheme scheme : {Scheme::ed25519, Scheme::ed448, Scheme::p256}) check_bare(input, scheme);
    check_der(input);
    check_envelope(text_of(as_utf8<Bytes>(input)));
    check_verdict(input);
    check_list(input);
    return 0;
}
