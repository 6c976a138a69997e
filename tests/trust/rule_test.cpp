// The trust rule, and the calls that are built on it.
#include "trust/rule.hpp"

#include "edhs/files.hpp"
#include "edhs/signature_file.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace edhs {
namespace {

constexpr Time kNoon(std::chrono::seconds(1'936'785'600));
constexpr std::chrono::seconds kSecond(1);

PublicKey some_key(Scheme scheme = Scheme::ed25519) { return SecretKey::generate(scheme).public_key(); }

PublicKey compressed_form(const PublicKey& key, int flipped = 0) {
    Bytes bytes(key.bytes().begin(), key.bytes().begin() + 33);
    bytes[0] = static_cast<std::uint8_t>((2 | (key.bytes().back() & 1)) ^ flipped);
    return {Scheme::p256, bytes};
}

TrustRule bare_rule(const Keyring& keyring) { return {keyring, Protocol::bare, std::nullopt}; }

std::string labels_of(const Candidates& keys) {
    std::string labels;
    for (std::size_t i = 0; i < keys.size(); ++i) labels += keys[i].label;
    return labels;
}

}  // namespace

TEST_CASE("a key is found in either form, and each of its entries is judged") {
    const PublicKey key = some_key(Scheme::p256);
    Keyring keyring;
    keyring.add({.public_key = key, .label = "git", .namespaces = "*"});
    keyring.add({.public_key = key, .label = "morning", .valid_before = kNoon});
    keyring.add({.public_key = key, .label = "later", .valid_after = kNoon + 2 * kSecond});
    const TrustRule rule = bare_rule(keyring);
    CHECK(rule.size() == 1);
    CHECK(rule.permit(compressed_form(key), kNoon).key->label == "morning");
    CHECK(!rule.permit(key, kNoon + kSecond).valid());
    CHECK(rule.permit(key, kNoon + 2 * kSecond).key->label == "later");
    CHECK(rule.permit(compressed_form(key, 1), kNoon).refusal == "it was made by another key");

    CHECK_THROWS_AS(keyring.keep_signer("m*"), Error);
    CHECK(keyring.keys().size() == 3);
    keyring.keep_signer("later");
    CHECK(bare_rule(keyring).permit(key, kNoon).refusal == "the key is not valid until 2031-05-17T12:00:02Z");
}

TEST_CASE("a signature's names narrow the keys, and revoked ones come last") {
    const PublicKey shared = some_key();
    Keyring keyring;
    keyring.add({.public_key = some_key(), .label = "r", .revoked = true});
    keyring.add({.public_key = some_key(), .label = "n"});
    keyring.add({.public_key = some_key(), .format = KeyFormat::openssh, .label = "s"});
    keyring.add({.public_key = shared, .label = "a", .kid = "a", .valid_before = kNoon - kSecond});
    keyring.add({.public_key = shared, .label = "b", .kid = "b"});
    const TrustRule rule = bare_rule(keyring);
    CHECK(labels_of(rule.candidates(Scheme::ed25519)) == "nar");
    CHECK(labels_of(rule.candidates(Scheme::ed25519, {.kid = "b"})) == "bnr");
    CHECK(labels_of(rule.candidates(Scheme::ed25519, {.kid = ""})) == "nr");
    CHECK(labels_of(rule.candidates(Scheme::ed25519, {.key = &shared})) == "a");
    CHECK(labels_of(rule.candidates(Scheme::p256)).empty());
    CHECK(labels_of(TrustRule(keyring, Protocol::bare, SignatureFormat::hex).candidates(Scheme::ed25519)) ==
          "nsar");
    CHECK_THROWS_AS(TrustRule(keyring, Protocol::minisign, std::nullopt), Error);

    CHECK(rule.permit(shared, kNoon, {.kid = "a"}).refused->label == "a");
    CHECK(rule.permit(shared, kNoon, {.kid = "b"}).valid());
    CHECK(!rule.permit(shared, kNoon, {.kid = "c"}).valid());
}

TEST_CASE("a security key is no plain key, nor one of another application") {
    const PublicKey key = some_key();
    Keyring keyring;
    keyring.add({.public_key = key, .format = KeyFormat::openssh, .application = "ssh:"});
    const TrustRule rule(keyring, Protocol::sshsig, std::nullopt);
    CHECK(rule.permit(key, kNoon, {.application = "ssh:"}).valid());
    CHECK(!rule.permit(key, kNoon, {.application = "ssh:other"}).valid());
    CHECK(!rule.permit(key, kNoon).valid());
    CHECK_THROWS_AS(TrustRule(keyring, Protocol::bare, SignatureFormat::hex), Error);
}

TEST_CASE("a key is revoked in every encoding, before or after it is added") {
    const PublicKey point = some_key(Scheme::p256);
    Bytes identity(32), above_prime(32, 0xff);
    identity[0] = 1;
    above_prime[0] = 0xee;
    const std::pair<PublicKey, PublicKey> aliases[] = {
        {point, compressed_form(point)},
        {compressed_form(point), point},
        {{Scheme::ed25519, identity}, {Scheme::ed25519, above_prime}}};
    for (const auto& [trusted, revoked] : aliases) {
        for (const bool revoked_first : {false, true}) {
            Keyring keyring;
            if (revoked_first) keyring.revoke(revoked);
            keyring.add({trusted});
            keyring.add({compressed_form(point, 1)});
            if (!revoked_first) keyring.add({.public_key = revoked, .revoked = true});
            CHECK(bare_rule(keyring).permit(trusted, kNoon).refusal == kRevokedReason);
            CHECK(bare_rule(keyring).permit(compressed_form(point, 1), kNoon).valid());
        }
    }
}

TEST_CASE("what a refused key signed is told from a forgery, and is not valid") {
    const SecretKey secret = SecretKey::generate(Scheme::ed25519);
    const ByteView message = bytes_of("seat 8");
    const Bytes signature = sign(secret, message);
    const Bytes payload = pack(Scheme::ed25519, signature, message, 16);
    const ByteView truncated = ByteView(payload).first(62);

    Keyring keyring;
    keyring.add({.public_key = some_key(), .origin = "keys/new.pub"});
    CHECK(unpack(keyring, payload, {.max_bits = 16}).refused == nullptr);
    Keyring expiring = keyring, revoking = keyring;
    expiring.add({.public_key = secret.public_key(), .origin = "keys/old.pub", .valid_before = kNoon});
    revoking.revoke(secret.public_key());

    const KeyringScan good = unpack(expiring, payload, {}, {.at = kNoon});
    CHECK(
        (good.valid() && good.key->name() == "old" && good.bits == 16 && text_of(good.message) == "seat 8"));
    CHECK(
        std::ranges::equal(untruncate(expiring, truncated, message, {}, {.at = kNoon}).signature, signature));
    for (const Keyring* keys : {&expiring, &revoking}) {
        const KeyringScan scan = unpack(*keys, payload, {}, {.at = kNoon + kSecond});
        CHECK((!scan.valid() && scan.verdict != Verdict::valid && text_of(scan.message) == "seat 8"));
        const KeyringRecovery recovery = untruncate(*keys, truncated, message, {}, {.at = kNoon + kSecond});
        CHECK((!recovery.valid() && recovery.verdict != Verdict::valid && recovery.refusal == scan.refusal));
        CHECK((scan.refusal == kRevokedReason) == (keys == &revoking));
    }
}

TEST_CASE("keys are loaded, and a file verified, in one call each") {
    const test::Scratch folder;
    const std::string file = folder.path("notes"), key = folder.path("k.key"),
                      open_half = folder.path("k.pub");
    const SecretKey secret = SecretKey::generate(Scheme::ed25519);
    write_file(key, encode_secret_key({secret.public_key(), secret}, KeyFormat::minisign));
    const KeyFile loaded = load_secret_key(key);
    write_file(open_half, encode_public_key(loaded, KeyFormat::minisign));
    CHECK(load_public_key(open_half).public_key == secret.public_key());
    write_file(file, bytes_of("notes"));
    const Bytes signature = FileSigner(loaded, {.legacy = true}).sign(bytes_of("notes"));
    write_file(file + ".minisig", signature);

    Keyring keyring = load_keyring(open_half);
    CHECK(verify_file(keyring, file).key == keyring.keys().data());
    write_file(folder.path("cut"), ByteView(signature).first(text_of(signature).find("\ntrusted") + 1));
    CHECK_THROWS_AS(verify_file(keyring, file, folder.path("cut")), Error);
    CHECK(verify_file(keyring, file, folder.path("cut"), {.format = SignatureFormat::signify}).valid());
    keyring.revoke_file(open_half);
    CHECK(verify_file(keyring, file).reason == kRevokedReason);
}

}  // namespace edhs
