// The readers of bare signatures, of minisign's, signify's and OpenSSH's, of keyrings and of checksums.
#include <algorithm>
#include <cstdlib>

#include "trust/checksum_list.hpp"
#include "trust/rule.hpp"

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
    const Bytes raw = encode_signature(*signature, scheme, SignatureFormat::raw);
    if (parse_signature(raw, scheme, {SignatureFormat::raw, true}) != *signature) std::abort();
}

/// Strict DER has one spelling for each signature.
void check_der(ByteView input) {
    const auto signature =
        unless_refused([&] { return parse_signature(input, Scheme::p256, {SignatureFormat::der}); });
    if (!signature) return;
    if (!std::ranges::equal(encode_signature(*signature, Scheme::p256, SignatureFormat::der), input))
        std::abort();
}

/// Nothing is valid under a key that has signed nothing, and what gets a verdict reads as a signature.
void check_verdict(ByteView input) {
    static const SignatureChecker checker = [] {
        Keyring keyring;
        for (const Scheme scheme : {Scheme::ed25519, Scheme::p256}) {
            const PublicKey key = SecretKey::generate(scheme).public_key();
            keyring.add({key});
            keyring.add({key, KeyFormat::openssh});
            if (scheme == Scheme::ed25519) keyring.add({key, KeyFormat::minisign, KeyId{}});
        }
        return SignatureChecker(std::move(keyring));
    }();
    const auto result = unless_refused([&] { return checker.check(input, input); });
    if (result && (result->valid() || result->reason.empty() || result->trusted_comment)) std::abort();
    if (result && !is_signature_file(input)) std::abort();
    unless_refused([&] { return checker.open_embedded(input, [](ByteView) { std::abort(); }); });
}

void check_keyring(ByteView input) {
    Keyring keyring;
    if (unless_refused([&] { return keyring.add(input); }).has_value() == keyring.empty()) std::abort();
    if (!keyring.empty()) {
        const TrustRule rule(keyring, Protocol::sshsig, SignatureFormat::sshsig);
        for (const TrustedKey& key : keyring.keys()) {
            SignatureClaim claim{.key = &key.public_key, .name_space = key.label};
            if (key.application) claim.application = *key.application;
            if (rule.candidates(key.public_key.scheme(), claim).size() != 1) std::abort();
            if (rule.permit(key.public_key, current_time(), claim).valid() && key.revoked) std::abort();
        }
    }
    // What a file would trust it also revokes, KRLs being read here alone.
    if (!unless_refused([&] { return keyring.revoke(input), true; })) return;
    if (!std::ranges::all_of(keyring.keys(), &TrustedKey::revoked)) std::abort();
}

void check_list(ByteView input) {
    const auto list = unless_refused([&] { return parse_checksum_list(input); });
    if (!list) return;
    if (list->empty()) std::abort();
    for (const Checksum& checksum : *list) {
        if (checksum.path.empty() || checksum.path.find('\0') != std::string::npos) std::abort();
        if (checksum.digest.size() != 32 && checksum.digest.size() != 64) std::abort();
        const std::string line = checksum_line(checksum.path, checksum.digest);
        if (plain_path(parse_checksum_list(bytes_of(line)).at(0).path) != plain_path(checksum.path))
            std::abort();
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView input(data, size);
    for (const Scheme scheme : {Scheme::ed25519, Scheme::ed448, Scheme::p256}) check_bare(input, scheme);
    check_der(input);
    check_keyring(input);
    check_verdict(input);
    check_list(input);
    return 0;
}
