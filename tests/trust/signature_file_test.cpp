// Signature files through the public API alone.
#include "edhs/signature_file.hpp"

#include "edhs/checksums.hpp"
#include "format/protocol.hpp"
#include "support/catch.hpp"

namespace edhs {
namespace {

const ByteView kMessage = bytes_of("release 1.0\n");
constexpr SignatureFormat kOneOfEach[] = {SignatureFormat::hex, SignatureFormat::minisign,
                                          SignatureFormat::signify, SignatureFormat::sshsig};
constexpr KeyFormat kOneKeyOfEach[] = {KeyFormat::pem, KeyFormat::minisign, KeyFormat::signify,
                                       KeyFormat::openssh};

KeyFile fresh_key(KeyFormat format, Scheme scheme = Scheme::ed25519) {
    SecretKey secret = SecretKey::generate(scheme);
    const PublicKey key = secret.public_key();
    return {key, std::move(secret), format};
}

Keyring keyring_of(const KeyFile& key) {
    Keyring keyring;
    keyring.add(encode_public_key(key, key.format), "signer.pub");
    return keyring;
}

template <class Step>
std::optional<ErrorKind> kind_thrown(Step step) {
    try {
        static_cast<void>(step());
        return std::nullopt;
    } catch (const Error& error) {
        return error.kind();
    }
}

/// Gives a few bytes at a time.
class Trickle final : public Source {
public:
    explicit Trickle(ByteView bytes) : rest_(bytes) {}

    std::size_t read(std::span<std::uint8_t> buffer) override {
        const std::size_t size = std::min({buffer.size(), rest_.size(), std::size_t{7}});
        std::copy_n(rest_.begin(), size, buffer.begin());
        rest_ = rest_.subspan(size);
        return size;
    }

private:
    ByteView rest_;
};

}  // namespace

TEST_CASE("the key decides the protocol, unless the format is named") {
    for (const KeyFormat key_format : kOneKeyOfEach) {
        const KeyFile key = fresh_key(key_format);
        const SignatureChecker checker(keyring_of(key));
        CHECK(checker.check(FileSigner(key).sign(kMessage), kMessage).valid());
        for (const SignatureFormat format : kOneOfEach) {
            INFO(name(key_format) << " key, " << name(format) << " signature");
            const Bytes file = FileSigner(key, {.format = format}).sign(kMessage);
            CHECK(is_signature_file(file));
            const bool lacks_comment =
                key_format == KeyFormat::minisign && format == SignatureFormat::signify;
            const bool own = protocol_of(key_format) == protocol_of(format) && !lacks_comment;
            CHECK(kind_thrown([&] { return checker.check(file, kMessage); }) ==
                  (own ? std::nullopt : std::optional(ErrorKind::wrong_protocol)));
            const SignatureChecker crossing(keyring_of(key), {.format = format});
            CHECK(crossing.check(file, kMessage).valid());
            CHECK_FALSE(crossing.check(file, bytes_of("release 1.1\n")).valid());
            CHECK_FALSE(crossing.check(FileSigner(key, {.format = format}).sign({}), kMessage).valid());
        }
    }
}

TEST_CASE("no change to one byte of a signature file makes it vouch for more") {
    for (const KeyFormat format : kOneKeyOfEach) {
        const KeyFile key = fresh_key(format);
        const SignatureChecker checker(keyring_of(key));
        const Bytes file = FileSigner(key).sign(kMessage);
        const auto comment = checker.check(file, kMessage).trusted_comment;
        const std::string_view text = text_of(file);
        const std::size_t start = text.starts_with("untrusted") ? text.find('\n') : 0;
        for (std::size_t at = start; at < file.size(); ++at) {
            Bytes changed = file;
            changed[at] ^= 1;
            CheckResult result;
            kind_thrown([&] { return result = checker.check(changed, kMessage); });
            INFO(text_of(changed));
            // A changed line end may still be white space.
            CHECK((!result.valid() || (file[at] == '\n' && result.trusted_comment == comment)));
        }
    }
}

TEST_CASE("a queue of mixed formats, schemes and keys gives each signature its own result") {
    std::vector<KeyFile> keys;
    for (const KeyFormat format : kOneKeyOfEach) keys.push_back(fresh_key(format));
    keys.push_back(fresh_key(KeyFormat::openssh, Scheme::p256));
    keys.push_back(fresh_key(KeyFormat::jwk, Scheme::p256));
    keys.push_back(fresh_key(KeyFormat::pem, Scheme::ed448));
    Keyring keyring;
    for (const KeyFile& key : keys) keyring.add(encode_public_key(key, key.format));
    SignatureChecker checker(keyring);

    for (std::size_t i = 0; i < 42; ++i) {
        const Bytes file = FileSigner(keys[i % keys.size()]).sign(kMessage);
        Trickle signature(file), message(i % 3 == 0 ? kMessage.first(5) : kMessage);
        checker.add(signature, message);
        CHECK(kind_thrown([&] { return checker.add(bytes_of("junk"), kMessage), 0; }) ==
              ErrorKind::malformed);
    }
    const std::vector<CheckResult> results = checker.finish();
    REQUIRE(results.size() == 42);
    for (std::size_t i = 0; i < results.size(); ++i) {
        CHECK(results[i].key == (i % 3 == 0 ? nullptr : &checker.keyring().keys()[i % keys.size()]));
    }
    CHECK(checker.finish().empty());
}

TEST_CASE("an embedded message is passed on whole, and only once it has verified") {
    const KeyFile key = fresh_key(KeyFormat::signify);
    const SignatureChecker checker(keyring_of(key));
    for (const std::string& text : {std::string(), std::string("\r\n"), std::string("trusted comment: x\n"),
                                    std::string(70'000, ' '), std::string("plain")}) {
        Bytes file = FileSigner(key, {.embedded = true}).sign(bytes_of(text));
        std::string opened;
        const Sink collect = [&](ByteView piece) { opened += text_of(piece); };
        Trickle stream(file);
        CHECK(checker.open_embedded(stream, collect).valid());
        CHECK(std::exchange(opened, {}) == text);
        file.push_back('!');
        kind_thrown([&] { return checker.open_embedded(file, collect); });
        CHECK(opened.empty());
    }
}

TEST_CASE("an option that has no use is refused as a bad argument") {
    const KeyFile ssh = fresh_key(KeyFormat::openssh), nist = fresh_key(KeyFormat::pem, Scheme::p256);
    for (const SigningOptions& options : std::vector<SigningOptions>{{.domain = Domain{Variant::ph}},
                                                                     {.fold = true},
                                                                     {.trusted_comment = "a"},
                                                                     {.legacy = true},
                                                                     {.embedded = true},
                                                                     {.name_space = ""}}) {
        CHECK(kind_thrown([&] { return FileSigner(ssh, options); }) == ErrorKind::bad_argument);
        CHECK(kind_thrown([&] { return FileSigner(nist, options); }) == ErrorKind::bad_argument);
    }
    const Bytes file = FileSigner(nist).sign(kMessage);
    for (const CheckOptions& options : std::vector<CheckOptions>{{.domain = Domain{Variant::ph}},
                                                                 {.name_space = "git"},
                                                                 {.refuse_legacy = true},
                                                                 {.policy = Policy::zip215},
                                                                 {.method = Method::dsm}}) {
        CHECK(kind_thrown([&] {
                  return SignatureChecker(keyring_of(nist), options).check(file, kMessage);
              }) == ErrorKind::bad_argument);
    }
}

TEST_CASE("a list of checksums has entries only if its signature is valid") {
    const KeyFile key = fresh_key(KeyFormat::minisign);
    const SignatureChecker checker(keyring_of(key));
    const std::string list = std::string(64, '0') + "  ./a\nSIZE (a) = 5\n";
    const Bytes file = FileSigner(key).sign(bytes_of(list));
    const SignedChecksums good = read_signed_checksums(checker, file, bytes_of(list));
    REQUIRE(good.entries.size() == 1);
    CHECK((good.entries[0].path == "./a" && good.entries[0].size == 5U));
    const SignedChecksums bad = read_signed_checksums(checker, file, bytes_of(list + "\n"));
    CHECK((!bad.signature.valid() && bad.entries.empty()));
}

TEST_CASE("times are RFC 3339's") {
    for (const char* text : {"2031-05-17T18:02:11Z", "2031-05-17t18:02:11.999z", "2031-05-17 20:32:11+02:30",
                             "2031-05-16T19:02:11-23:00"}) {
        CHECK(format_time(parse_time(text)) == "2031-05-17T18:02:11Z");
    }
    CHECK(parse_time("1970-01-02T00:00:00Z").time_since_epoch().count() == 86400);
    for (const char* text : {"", "2031-05-17", "2031-05-17T18:02:11", "2031-02-29T00:00:00Z",
                             "2031-05-17T24:00:00Z", "2031-05-17T18:02:11.Z", "2031-05-17T18:02:11+24:00",
                             "2031-05-17T18:02:11+01:60", "2031-05-17T18:02:11Z ", "31-05-17T18:02:11Z"}) {
        INFO(text);
        CHECK(kind_thrown([&] { return parse_time(text); }) == ErrorKind::malformed);
    }
}

}  // namespace edhs
