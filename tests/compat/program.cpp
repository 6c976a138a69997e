// A program written against the C++ API of 0.1.0. It must build and pass on every later release, so leave it
// be. It fills structs by position and passes braces, since those are what a new member or overload breaks.
#include <algorithm>
#include <cstdio>
#include <edhs/backend.hpp>
#include <edhs/batch.hpp>
#include <edhs/keys.hpp>
#include <edhs/payload.hpp>
#include <edhs/signature.hpp>

using namespace edhs;

namespace {

int failures = 0;

void check(bool holds, const char* text) {
    if (holds) return;
    std::printf("broken: %s\n", text);
    ++failures;
}
#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__)

template <class Step>
bool throws(Step step) {
    try {
        static_cast<void>(step());
    } catch (const Error& error) {
        return *static_cast<const std::runtime_error&>(error).what() != '\0';
    }
    return false;
}

template <auto... values>
constexpr bool counts_up() {
    int next = 0;
    return ((static_cast<int>(values) == next++) && ...);
}
static_assert(counts_up<Backend::portable, Backend::adx, Backend::avx2, Backend::ifma>());
static_assert(counts_up<Scheme::ed25519, Scheme::ed448, Scheme::p256>());
static_assert(counts_up<Variant::pure, Variant::ctx, Variant::ph>());
static_assert(
    counts_up<Policy::standard, Policy::rfc8032, Policy::zip215, Policy::libsodium, Policy::openssl>());
static_assert(counts_up<Verdict::mismatch, Verdict::valid, Verdict::scalar_out_of_range,
                        Verdict::key_not_canonical, Verdict::key_small_order, Verdict::r_not_canonical,
                        Verdict::r_small_order, Verdict::key_not_on_curve, Verdict::r_not_on_curve>());
static_assert(counts_up<Method::automatic, Method::dsm, Method::qsm>());
static_assert(
    counts_up<BatchMethod::automatic, BatchMethod::classic, BatchMethod::heea, BatchMethod::single>());
static_assert(counts_up<KeyFormat::pem, KeyFormat::der, KeyFormat::hex, KeyFormat::base64, KeyFormat::raw,
                        KeyFormat::openssh, KeyFormat::minisign, KeyFormat::signify, KeyFormat::jwk,
                        KeyFormat::base58, KeyFormat::solana>());
static_assert(counts_up<SignatureFormat::hex, SignatureFormat::base64, SignatureFormat::base64url,
                        SignatureFormat::raw, SignatureFormat::der>());
static_assert(counts_up<PayloadEncoding::base45, PayloadEncoding::base10, PayloadEncoding::base64url,
                        PayloadEncoding::binary>());
static_assert(counts_up<QrLevel::low, QrLevel::medium, QrLevel::quartile, QrLevel::high>());
static_assert(signature_size(Scheme::ed448) == 114 && seed_size(Scheme::p256) == 32);
static_assert(max_truncation(Scheme::ed25519) == 64 && max_truncation(Scheme::p256) == 48);
static_assert(kKeyTextLimit >= 65536 && kSignatureTextLimit >= 65536 && kMaxPackedMessage >= 1 << 20);

constexpr std::string_view kText = "Row F, seat 12";

class OneByteAtATime final : public Source {
public:
    std::size_t read(std::span<std::uint8_t> buffer) override {
        if (at_ == kText.size()) return 0;
        buffer[0] = static_cast<std::uint8_t>(kText[at_++]);
        return 1;
    }
    bool rewind() override { return (at_ = 0) == 0; }

private:
    std::size_t at_ = 0;
};

void names() {
    CHECK(parse_scheme(name(Scheme::p256)) == Scheme::p256 && parse_variant("ph") == Variant::ph);
    CHECK(name(parse_policy("default")) == "default" && name(KeyFormat::jwk) == "jwk");
    CHECK(!describe(Verdict::key_small_order).empty() && throws([] { return parse_scheme("rsa"); }));
    CHECK(Error(ErrorKind::malformed, "cause", "hint").hint() == "hint" &&
          Error(ErrorKind::malformed, "cause").hint().empty());
    const Backend best = active_backend();
    use_backend(Backend::portable);
    CHECK(name(active_backend()) == "portable" && is_supported(best));
    use_backend(best);
}

void verifying(Scheme scheme) {
    const SecretKey secret = SecretKey::generate(scheme);
    const PublicKey& key = secret.public_key();
    const ByteView message = bytes_of(kText);
    OneByteAtATime stream;
    const Bytes signature = sign(secret, stream);
    CHECK(SecretKey(scheme, secret.seed()).public_key() == key && secret.scheme() == key.scheme());
    CHECK(verify({scheme, key.bytes()}, signature, message) == Verdict::valid);
    CHECK(stream.rewind() && verify(key, signature, stream, {}) == Verdict::valid);
    CHECK(verify(key, signature, {}, {{Variant::pure, {}}, Policy::standard, Method::automatic}) ==
          Verdict::mismatch);
    CHECK(throws([&] { return verify(key, message, message); }));

    const std::vector<BatchEntry> entries{{key, signature, message}, {key, signature, {}, {}}};
    const std::vector<Verdict> verdicts{Verdict::valid, Verdict::mismatch};
    CHECK(verify_batch(entries) == verdicts && verify_batch({}).empty());
    CHECK(verify_batch({entries.data(), 2}, {Policy::standard, BatchMethod::classic}) == verdicts);

    std::vector<Verifier> verifiers;
    for (int i = 0; i < 3; ++i) verifiers.emplace_back(key, signature);
    verifiers[0].update(message);
    CHECK(finish_batch({verifiers.data(), 2}, BatchMethod::single) == verdicts);
    verifiers[2].update(message);
    CHECK(verifiers[2].finish() == Verdict::valid);

    // Options that only Ed25519 has a use for were passed over for the other schemes.
    CHECK(verify(key, signature, message, {{}, Policy::libsodium, Method::qsm}) == Verdict::valid);
    CHECK(verify_batch(entries, {Policy::libsodium, BatchMethod::heea}) == verdicts);
}

void prepared_keys_and_domains() {
    const SecretKey secret = SecretKey::generate();
    const Domain domain{Variant::ctx, bytes_of("gate")};
    const Bytes signature = sign(secret, bytes_of(kText), domain);
    const PreparedKey prepared(secret.public_key());
    CHECK(prepared.key() == secret.public_key());
    CHECK(prepared.verify(signature, bytes_of(kText), {domain}) == Verdict::valid);
    CHECK(prepared.verify(signature, bytes_of(kText)) == Verdict::mismatch);
}

void files() {
    const SecretKey secret = SecretKey::generate();
    const KeyFile file{secret.public_key(), secret, KeyFormat::pem, false, KeyId{}, "alice"};
    const Secret locked = encode_secret_key(file, KeyFormat::pem, bytes_of("p"));
    const KeyFile opened =
        parse_secret_key(locked, {KeyFormat::pem, Scheme::ed25519, [] { return Secret{'p'}; }});
    CHECK(opened.encrypted && opened.secret_key && opened.public_key == file.public_key);
    CHECK(parse_public_key(encode_public_key(file, KeyFormat::openssh)).comment == "alice");
    CHECK(parse_key(encode_public_key(file, KeyFormat::hex), KeyType::public_key).format == KeyFormat::hex);
    CHECK(parse_key(encode_secret_key(file, KeyFormat::jwk), {}).secret_key.has_value());

    const Bytes signature = sign(secret, bytes_of(kText));
    const Bytes text = encode_signature(signature, Scheme::ed25519, SignatureFormat::base64);
    CHECK(parse_signature(text, Scheme::ed25519) == signature);
    CHECK(parse_signature(text, Scheme::ed25519, {SignatureFormat::base64, true}) == signature);
}

void truncation(Scheme scheme) {
    const SecretKey secret = SecretKey::generate(scheme);
    const PublicKey& key = secret.public_key();
    const ByteView message = bytes_of(kText);
    const Bytes signature = sign(secret, message);
    const bool fold = scheme == Scheme::ed25519;

    SearchTable::build_file("search.table", SearchTable::kMinEntriesLog2, 1, [](double) {});
    CHECK(SearchTable::check_file("search.table") == SearchTable::kMinEntriesLog2);
    const SearchTable table = SearchTable::open("search.table", SearchTable::kDefaultMemoryLimit);
    const UntruncateOptions options{16, 16, fold, {}, Policy::standard, 2, &table, [](double) {}};
    const auto [verdict, whole] = untruncate(key, truncate(scheme, signature, 16, fold), message, options);
    CHECK(verdict == Verdict::valid && verify(key, whole, message) == Verdict::valid);
    CHECK(
        throws([&] { return untruncate(key, truncate(scheme, signature, 24), message, {.max_bits = 16}); }));

    const Bytes payload = pack(scheme, signature, message, 8);
    const std::string text = encode_payload(payload, PayloadEncoding::base45);
    CHECK(decode_payload(text) == payload && decode_payload(text, PayloadEncoding::base45) == payload);
    const auto [status, bits, unpacked] = unpack({scheme, key.bytes()}, payload);
    CHECK(status == Verdict::valid && bits == 8 && std::ranges::equal(unpacked, message));

    const QrCode code(payload, PayloadEncoding::base45, QrLevel::medium);
    CHECK(code.width() ==
          25 + 4 * qr_version(payload.size(), PayloadEncoding::base45, QrLevel::medium).value());
    CHECK(code.is_dark(4, 4) && code.png().at(1) == 'P' && !code.svg().empty() && !code.text(false).empty());
    CHECK(bits_to_fit(message.size(), 32, PayloadEncoding::base10, QrLevel::low) <= 32);
}

}  // namespace

int main() {
    names();
    for (const Scheme scheme : {Scheme::ed25519, Scheme::ed448, Scheme::p256}) verifying(scheme);
    prepared_keys_and_domains();
    files();
    for (const Scheme scheme : {Scheme::ed25519, Scheme::p256}) truncation(scheme);
    return failures != 0;
}
