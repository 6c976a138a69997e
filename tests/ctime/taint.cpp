// Loads keys and signs with the whole key file, and its passphrase, marked as secret. Run it under valgrind.
#include <valgrind/memcheck.h>

#include <algorithm>
#include <cstdio>

#include "edhs/codec.hpp"
#include "edhs/signature_file.hpp"
#include "format/bcrypt_pbkdf.hpp"
#include "format/encoding.hpp"
#include "format/fields.hpp"
#include "system/secret_hash.hpp"

namespace edhs {
namespace {

Secret tainted(ByteView bytes) {
    Secret copy(bytes.begin(), bytes.end());
    VALGRIND_MAKE_MEM_UNDEFINED(copy.data(), copy.size());
    return copy;
}

bool is_tainted(ByteView bytes) {
    Bytes undefined_bits(bytes.size());
    return VALGRIND_GET_VBITS(bytes.data(), undefined_bits.data(), bytes.size()) == 1 &&
           std::count(undefined_bits.begin(), undefined_bits.end(), 0) == 0;
}

/// Long enough to be read twice.
class Zeros final : public Source {
public:
    std::size_t read(std::span<std::uint8_t> buffer) override {
        std::fill(buffer.begin(), buffer.end(), 0);
        given_ += buffer.size();
        return given_ > (1 << 20) + 2 * buffer.size() ? 0 : buffer.size();
    }
    bool rewind() override {
        given_ = 0;
        return true;
    }

private:
    std::size_t given_ = 0;
};

KeyFile load(ByteView file, const PublicKey& expected, KeyReadOptions options = {}) {
    options.passphrase = [] { return tainted(bytes_of("passphrase")); };
    KeyFile key = parse_secret_key(tainted(file), options);
    if (key.public_key != expected) throw Error(ErrorKind::malformed, "a key was misread");
    // Base58 is decoded by branching, which is among the exceptions, and which valgrind does not see through.
    if (key.format != KeyFormat::base58 && !is_tainted(key.secret_key->seed())) {
        throw Error(ErrorKind::malformed,
                    "the seed was declassified on its way from " + std::string(name(key.format)));
    }
    return key;
}

void sign_with(const KeyFile& key, Message message, const Domain& domain = {}) {
    const Bytes signature = sign(*key.secret_key, message, domain);
    static_cast<void>(VALGRIND_CHECK_MEM_IS_DEFINED(signature.data(), signature.size()));
}

KeyFile fresh_key(Scheme scheme) {
    const SecretKey secret = SecretKey::generate(scheme);
    return {secret.public_key(), secret};
}

Bytes as_utf16(ByteView text) {
    Bytes wide{0xff, 0xfe};
    for (const std::uint8_t byte : text) append(wide, Bytes{byte, 0});
    return wide;
}

/// One round, since the 42 that edhs writes would take valgrind half a minute.
Bytes encrypted_for_signify(ByteView pair) {
    const Bytes salt(16);
    Secret masked = bcrypt_pbkdf(bytes_of("passphrase"), salt, 1, pair.size());
    for (std::size_t i = 0; i < pair.size(); ++i) masked[i] ^= pair[i];
    const SecretSha512::Digest checksum = SecretSha512::of(pair);
    return encode_base64<Bytes>(joined<Bytes>(
        {bytes_of("EdBK"), big_endian_u32(1), salt, ByteView(checksum).first(8), KeyId{}, masked}));
}

void check_ed25519() {
    const KeyFile original = fresh_key(Scheme::ed25519);
    const PublicKey& expected = original.public_key;
    const ByteView message = bytes_of("message");
    for (std::size_t i = 0; i < std::size(kKeyFormatNames); ++i) {
        const auto format = static_cast<KeyFormat>(i);
        const Secret file = encode_secret_key(original, format);
        const bool bare_seed =
            format == KeyFormat::hex || format == KeyFormat::base64 || format == KeyFormat::raw;
        sign_with(load(file, expected, {format}), message);
        if (!bare_seed && format != KeyFormat::base58) sign_with(load(file, expected), message);
    }
    const auto pair = joined<Bytes>({original.secret_key->seed(), expected.bytes()});
    for (const Bytes& file :
         {pair, encode_hex<Bytes>(pair), encode_base64<Bytes>(pair), encrypted_for_signify(pair)}) {
        sign_with(load(file, expected), message);
    }

    const KeyFile key = load(as_utf16(encode_secret_key(original, KeyFormat::pem)), expected);
    sign_with(key, message, {Variant::ctx, bytes_of("context")});
    sign_with(key, message, {Variant::ph});
    Zeros stream;
    sign_with(key, stream);
    static_cast<void>(FileSigner(key, {.format = SignatureFormat::minisign}).sign(message));
    for (const KeyFormat format : {KeyFormat::pem, KeyFormat::hex, KeyFormat::openssh, KeyFormat::minisign}) {
        static_cast<void>(encode_secret_key(key, format));
    }
}

void check_libcrypto_scheme(Scheme scheme) {
    const KeyFile original = fresh_key(scheme);
    sign_with(load(encode_secret_key(original, KeyFormat::pem), original.public_key), bytes_of("message"));
    if (scheme != Scheme::p256) return;
    const KeyFile key = load(encode_secret_key(original, KeyFormat::openssh), original.public_key);
    static_cast<void>(encode_secret_key(key, KeyFormat::openssh));
}

/// A mistake that is easy to make: the hex encoder for public data looks its digits up in a table.
[[gnu::noinline]] void leak_by_lookup() {
    const KeyFile original = fresh_key(Scheme::ed25519);
    const KeyFile key = load(encode_secret_key(original, KeyFormat::pem), original.public_key);
    static_cast<void>(to_hex(key.secret_key->seed()));
}

}  // namespace
}  // namespace edhs

int main(int argc, char** argv) try {
    using namespace edhs;
    if (RUNNING_ON_VALGRIND == 0)
        throw Error(ErrorKind::malformed, "this program means nothing outside valgrind");
    declassify_hook = [](const void* memory, std::size_t size) { VALGRIND_MAKE_MEM_DEFINED(memory, size); };
    if (argc > 1 && std::string_view(argv[1]) == "--plant-leak") {
        leak_by_lookup();
    } else {
        check_ed25519();
        check_libcrypto_scheme(Scheme::ed448);
        check_libcrypto_scheme(Scheme::p256);
    }
    return 0;
} catch (const edhs::Error& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
