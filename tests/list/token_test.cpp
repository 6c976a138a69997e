// The library's calls for tokens and for a list's messages. tests/cli/test_tokens.py has the rules of JWS.
#include "edhs/token.hpp"

#include "edhs/codec.hpp"
#include "edhs/sign.hpp"
#include "list/text_source.hpp"
#include "support/catch.hpp"

namespace edhs {
namespace {

std::string token_by(const SecretKey& key, const std::string& kid, std::string_view payload) {
    const auto digits = [](ByteView bytes) { return to_base64(bytes, Base64::url_unpadded); };
    const std::string algorithm = key.scheme() == Scheme::p256 ? "ES256" : "EdDSA";
    const std::string header = R"({"alg":")" + algorithm + R"(","kid":")" + kid + "\"}";
    const std::string text = digits(bytes_of(header)) + "." + digits(bytes_of(payload));
    return text + "." + digits(sign(key, bytes_of(text)));
}

TEST_CASE("many tokens get the answers that each gets alone") {
    const SecretKey ed = SecretKey::generate(Scheme::ed25519), ec = SecretKey::generate(Scheme::p256);
    Keyring keys;
    keys.add(TrustedKey{.public_key = ed.public_key(), .kid = "ed"});
    keys.add(TrustedKey{.public_key = ec.public_key(), .kid = "ec"});
    const TokenOptions options{.claims = {{"aud", "api"}}, .trust = {.at = Time(std::chrono::seconds(100))}};

    using enum RecordStatus;
    const std::string good = R"({"aud":"api","exp":101})";
    const std::pair<std::string, RecordStatus> cases[] = {
        {token_by(ed, "ed", good) + "\r\n", valid},
        {token_by(ec, "ec", good), valid},
        {token_by(ed, "ec", good), invalid},
        {token_by(ed, "ed", R"({"aud":"api","exp":100})"), invalid},
        {token_by(ec, "ec", R"({"aud":"web"})"), invalid},
        {token_by(ed, "ed", good).substr(1), malformed},
        {"", malformed}};
    std::vector<std::string_view> tokens;
    for (std::size_t i = 0; i < 2100; ++i) tokens.emplace_back(cases[i % std::size(cases)].first);

    const std::vector<RecordAnswer> answers = TokenVerifier(keys, options).verify(tokens);
    REQUIRE(answers.size() == tokens.size());
    for (std::size_t i = 0; i < answers.size(); ++i) {
        const RecordAnswer& answer = answers[i];
        const RecordStatus expected = cases[i % std::size(cases)].second;
        REQUIRE(answer.line == i + 1);
        REQUIRE(answer.status == expected);
        REQUIRE(answer.payload == (expected == valid ? good : ""));
        REQUIRE(answer.key == (expected == valid ? &keys.keys()[i % std::size(cases)] : nullptr));
        if (i < std::size(cases)) CHECK(verify_token(keys, tokens[i], options).reason == answer.reason);
    }
}

TEST_CASE("a list is verified under its own keys only if the caller says so") {
    test::TextSource source("{}\n", 9);
    const auto run = [&] { verify_list({source, "list"}, {}, [](std::span<const RecordAnswer>, double) {}); };
    CHECK_THAT(test::error_of(run), test::contains("no public key"));
}

TEST_CASE("a list of messages may be empty, but may have no malformed record") {
    const auto messages = [](std::string_view text) {
        test::TextSource source(text, 3);
        std::string all;
        read_messages({source, "list"}, {.message_template = "{a}-{b}"},
                      [&](ByteView message) { all.append(text_of(message)) += '|'; });
        return all;
    };
    CHECK(messages("b,a\n1,2,\n3,4,\n") == "2-1|4-3|");
    CHECK(messages("a,b\n").empty());
    CHECK(messages("").empty());
    CHECK_THAT(test::error_of([&] { messages("a,b\n1,2\n3,\n"); }), test::contains("list: line 3: no value"));
}

}  // namespace
}  // namespace edhs
