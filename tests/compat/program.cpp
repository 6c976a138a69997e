// A program that uses only names which the docs of 0.1.0 show. It must build and pass on later releases.
#include <cstdio>
#include <edhs/batch.hpp>
#include <edhs/keyring.hpp>
#include <edhs/keys.hpp>
#include <edhs/payload.hpp>
#include <edhs/sign.hpp>
#include <edhs/signature_file.hpp>
#include <edhs/truncate.hpp>

using namespace edhs;

namespace {

int failures = 0;

void check(bool holds, const char* text) {
    if (holds) return;
    std::printf("broken: %s\n", text);
    ++failures;
}
#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__)

const ByteView kMessage = bytes_of("Row F, seat 12");

void verifying(const SecretKey& secret) {
    const PublicKey& key = secret.public_key();
    const Bytes signature = sign(secret, kMessage);
    CHECK(verify(key, signature, kMessage) == Verdict::valid);
    CHECK(!describe(verify(key, signature, bytes_of("another"))).empty());
    CHECK(PreparedKey(key).verify(signature, kMessage) == Verdict::valid);

    Verifier verifier(key, signature);
    verifier.update(kMessage);
    CHECK(verifier.finish() == Verdict::valid);

    const BatchEntry entries[] = {{key, signature, kMessage}, {key, signature, bytes_of("another")}};
    CHECK(verify_batch(entries) == std::vector{Verdict::valid, Verdict::mismatch});
    try {
        CHECK(verify(key, kMessage, kMessage) != Verdict::valid);
    } catch (const Error& error) {
        CHECK(error.kind() == ErrorKind::malformed);
    }
}

void truncation(const SecretKey& secret) {
    const PublicKey keys[] = {secret.public_key()};
    const Bytes signature = sign(secret, kMessage);
    const Bytes shorter = truncate(Scheme::ed25519, signature, 16);
    CHECK(untruncate(keys[0], shorter, kMessage).verdict == Verdict::valid);
    CHECK(unpack(keys, pack(Scheme::ed25519, signature, kMessage, 16)).verdict == Verdict::valid);
}

void signature_files(const SecretKey& secret) {
    const KeyFile key =
        parse_secret_key(encode_secret_key({secret.public_key(), secret}, KeyFormat::openssh));
    Keyring keyring;
    keyring.add(encode_public_key(key, KeyFormat::openssh));
    const SignatureChecker checker(keyring);
    const Bytes saved = FileSigner(key).sign(kMessage);
    CHECK(checker.check(saved, kMessage).valid() && !checker.check(saved, bytes_of("another")).valid());
}

}  // namespace

int main() {
    const SecretKey secret = SecretKey::generate();
    verifying(secret);
    truncation(secret);
    signature_files(secret);
    return failures != 0;
}
