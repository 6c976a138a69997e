// Keys and signatures that are digits alone.
#include "edhs/keys.hpp"
#include "edhs/signature.hpp"
#include "format/encoding.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

namespace edhs::test {
namespace {

template <class Buffer>
std::optional<Bytes> as_bytes(const std::optional<Buffer>& buffer) {
    return buffer ? std::optional(Bytes(buffer->begin(), buffer->end())) : std::nullopt;
}

template <class Step>
std::optional<ErrorKind> kind_thrown_by(Step step) {
    try {
        static_cast<void>(step());
    } catch (const Error& error) {
        return error.kind();
    }
    return std::nullopt;
}

TEST_CASE("public and secret text is decoded alike") {
    Random random(1);
    constexpr std::string_view kPieces[] = {"0", "7", "a", "F", "A", "Q",  "w",   "00", "AA",  "0x",
                                            "=", "-", "/", " ", ":", "\n", "\\n", "\\", "\xe9"};
    unsigned decoded = 0;
    for (int i = 0; i < 3000; ++i) {
        std::string text;
        for (std::size_t count = random.below(7); count > 0; --count)
            text += kPieces[random.below(std::size(kPieces))];
        CAPTURE(text);
        REQUIRE(decode_hex_text<Bytes>(text) == as_bytes(decode_hex_text<Secret>(text)));
        REQUIRE(decode_base64<Bytes>(text) == as_bytes(decode_base64<Secret>(text)));
        decoded += decode_base64<Bytes>(text).value_or(Bytes()).empty() ? 0U : 1U;
    }
    CHECK(decoded > 100);
}

TEST_CASE("a signature survives each encoding, even if it is mostly zeros") {
    Random random(2);
    for (std::size_t zeros = 0; zeros <= 64; ++zeros) {
        Bytes signature = random.bytes(64);
        std::fill_n(signature.begin(), zeros, 0);
        for (std::size_t i = 0; i < std::size(kBareSignatureFormatNames); ++i) {
            const auto encoding = static_cast<SignatureFormat>(i);
            const Bytes text = encode_signature(signature, Scheme::p256, encoding);
            CHECK(parse_signature(text, Scheme::p256, {encoding}) == signature);
        }
        CHECK(parse_signature(bytes_of(to_base64(signature)), Scheme::ed25519) == signature);
    }
}

TEST_CASE("hex with a slip in it is never taken for base64") {
    Random random(3);
    for (std::size_t at = 2; at < 64; ++at) {
        const std::string place = "character " + std::to_string(at + 1) + " is not a hex digit";
        std::string key = to_hex(random.bytes(32)), signature = to_hex(random.bytes(64));
        key[at] = signature[at] = 'O';
        CHECK_THAT(error_of([&] { return parse_public_key(bytes_of(key)); }), contains(place));
        CHECK_THAT(error_of([&] {
                       return parse_signature(bytes_of(signature), Scheme::p256, {{}, true});
                   }),
                   contains(place));
    }
}

TEST_CASE("the errors of the key readers have kinds") {
    const SecretKey secret = SecretKey::generate();
    const Secret locked =
        encode_secret_key({secret.public_key(), secret}, KeyFormat::signify, bytes_of("right"));
    const KeyReadOptions wrong{.passphrase = [] { return Secret{'w'}; }};
    CHECK(kind_thrown_by([&] { return parse_secret_key(locked); }) == ErrorKind::passphrase_needed);
    CHECK(kind_thrown_by([&] { return parse_secret_key(locked, wrong); }) == ErrorKind::wrong_passphrase);
    CHECK(kind_thrown_by([&] { return parse_secret_key(secret.seed()); }) == ErrorKind::ambiguous);
    CHECK(kind_thrown_by([] { return parse_public_key(Bytes(kKeyTextLimit + 1)); }) == ErrorKind::limit);
    CHECK(kind_thrown_by([] { return parse_public_key(bytes_of(R"({"kty":"RSA"})")); }) ==
          ErrorKind::unsupported);
    CHECK(kind_thrown_by([] { return parse_public_key(bytes_of("what?")); }) == ErrorKind::malformed);
}

TEST_CASE("DER signatures are padded, and strict") {
    const auto read = [](const Bytes& der) {
        return parse_signature(der, Scheme::p256, {SignatureFormat::der});
    };
    const Bytes der{0x30, 7, 2, 1, 5, 2, 2, 0, 0x80};
    Bytes raw(64);
    raw[31] = 5;
    raw[63] = 0x80;
    CHECK(read(der) == raw);
    CHECK(parse_signature(der, Scheme::p256) == raw);
    CHECK(encode_signature(raw, Scheme::p256, SignatureFormat::der) == der);
    CHECK(read(encode_signature(Bytes(64, 0xff), Scheme::p256, SignatureFormat::der)) == Bytes(64, 0xff));

    Bytes too_long{0x30, 38, 2, 1, 5, 2, 33};
    too_long.resize(40, 1);
    const std::pair<Bytes, const char*> faults[] = {
        {{0x30, 6, 2, 1, 5, 2, 1, 6, 0}, "after its end"},
        {{0x30, 7, 2, 1, 5, 2, 1, 6, 0}, "after its end"},
        {{0x30, 0x81, 6, 2, 1, 5, 2, 1, 6}, "shortest form"},
        {{0x30, 0x80, 2, 1, 5, 2, 1, 6, 0, 0}, "not in DER"},
        {{0x30, 7, 2, 2, 0, 5, 2, 1, 6}, "needless zero"},
        {{0x30, 6, 2, 1, 0x85, 2, 1, 6}, "negative"},
        {{0x30, 5, 2, 0, 2, 1, 6}, "empty"},
        {{0x30, 6, 2, 1, 5, 2, 2, 6}, "cut short"},
        {too_long, "too long"},
    };
    for (const auto& fault : faults) {
        CHECK_THAT(error_of([&] { return read(fault.first); }), contains(fault.second));
    }
}

}  // namespace
}  // namespace edhs::test
