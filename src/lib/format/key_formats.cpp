// What the key readers share.
#include "format/key_formats.hpp"

namespace edhs {
namespace {

void refuse_hybrid_point(Scheme scheme, ByteView point) {
    if (scheme != Scheme::p256 || point.size() != 65 || declassified(in_range(text_of(point)[0], 6, 7)) == 0)
        return;
    throw Error(ErrorKind::unsupported, "the P-256 key is in the hybrid point form, which edhs does not take",
                "make its point's first byte 04, as 'openssl ec -conv_form uncompressed' does");
}

}  // namespace

void KeyRequest::accept(KeyType found) const {
    if (!type || type == found) return;
    if (found == KeyType::secret_key) throw secret_for_public();
    throw Error(ErrorKind::malformed, "this is a public key, where a secret key belongs",
                "give the secret key of the pair");
}

Secret KeyRequest::passphrase() const {
    if (!options.passphrase)
        throw Error(ErrorKind::passphrase_needed, "the key is encrypted", "give its passphrase");
    return options.passphrase();
}

void check_as_named(const KeyFile& key, const KeyReadOptions& options) {
    const auto check = [](const char* what, auto found, auto named, Remedy remedy) {
        if (!named || named == found) return;
        throw Error(ErrorKind::bad_argument, std::string("the key's ") + what + " is " +
                                                 std::string(name(found)) + ", not " +
                                                 std::string(name(*named)))
            .with(remedy);
    };
    check("format", key.format, options.format, Remedy::detect_key_format);
    check("scheme", key.public_key.scheme(), options.scheme, Remedy::detect_scheme);
}

TrustedKey trusted_key(const KeyFile& key) {
    return {.public_key = key.public_key,
            .format = key.format,
            .id = key.id,
            .label = key.kid.empty() ? key.comment : key.kid,
            .kid = key.kid,
            .valid_after = key.valid_after,
            .valid_before = key.valid_before};
}

KeyFile secret_key_file(Scheme scheme, ByteView seed, KeyFormat format) {
    SecretKey key(scheme, seed);
    const PublicKey public_key = key.public_key();
    return {public_key, std::move(key), format};
}

void check_public_half(const KeyFile& key, ByteView stored) {
    refuse_hybrid_point(key.public_key.scheme(), stored);
    Bytes derived = joined<Bytes>({key.public_key.bytes()});
    if (key.public_key.scheme() == Scheme::p256 && stored.size() == 33) {
        derived[0] = 2 | (derived.back() & 1);
        derived.resize(33);
    }
    if (same_bytes(derived, stored)) return;
    throw Error(ErrorKind::malformed,
                "the halves of the key do not match: its public half is not the one that its seed gives",
                "it is damaged, or it is an expanded key, such as Tor's, which has no seed");
}

KeyFile public_key_file(Scheme scheme, ByteView bytes, KeyFormat format) {
    refuse_hybrid_point(scheme, bytes);
    return {.public_key = PublicKey(scheme, declassify(bytes)), .format = format};
}

Error wrong_passphrase() {
    return {ErrorKind::wrong_passphrase, "wrong passphrase, or a damaged key", "check the passphrase"};
}

void check_kdf_cost(std::uint64_t cost, std::uint64_t limit, const char* what) {
    if (cost <= limit) return;
    throw Error(ErrorKind::limit,
                "the key asks for " + std::to_string(cost) + " " + what + ", over the limit of " +
                    std::to_string(limit),
                "if the file is genuine, encrypt it again at a lower cost with the tool that made it");
}

}  // namespace edhs
