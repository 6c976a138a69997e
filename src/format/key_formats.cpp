// What the key readers share.
#include "format/key_formats.hpp"

namespace edhs {

void KeyRequest::accept(KeyType found) const {
    if (!type || type == found) return;
    if (found == KeyType::secret_key) {
        throw Error("this is a secret key, where a public key belongs",
                    "keep it private; 'edhs key convert KEY --public --format pem' prints its public key");
    }
    throw Error("this is a public key, where a secret key belongs", "give the secret key of the pair");
}

Secret KeyRequest::passphrase() const {
    if (!options.passphrase) throw Error("the key is encrypted", "give its passphrase");
    return options.passphrase();
}

KeyFile secret_key_file(Scheme scheme, ByteView seed, KeyFormat format) {
    SecretKey key(scheme, seed);
    const PublicKey public_key = key.public_key();
    return {public_key, std::move(key), format};
}

void check_public_half(const KeyFile& key, ByteView stored) {
    Bytes derived = joined<Bytes>({key.public_key.bytes()});
    if (key.public_key.scheme() == Scheme::p256 && stored.size() == 33) {
        derived[0] = 2 | (derived.back() & 1);
        derived.resize(33);
    }
    if (same_bytes(derived, stored)) return;
    throw Error("the halves of the key do not match: its public half is not the one that its seed gives",
                "it is damaged, or it is an expanded key, such as Tor's, which has no seed");
}

UnusableKey unsupported_key(const std::string& what) {
    return UnusableKey(ErrorKind::unsupported, "this is " + what + ", which edhs cannot use",
                       "use an Ed25519, Ed448 or P-256 key; 'edhs keygen' makes one");
}

Error wrong_passphrase() { return Error("wrong passphrase, or a damaged key", "check the passphrase"); }

void check_kdf_cost(std::uint64_t cost, std::uint64_t limit, const char* what) {
    if (cost <= limit) return;
    throw Error("the key asks for " + std::to_string(cost) + " " + what + ", over the limit of " +
                    std::to_string(limit),
                "if the file is genuine, encrypt it again at a lower cost with the tool that made it");
}

}  // namespace edhs
