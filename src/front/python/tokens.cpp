#include <mutex>

#include "edhs/text.hpp"
#include "edhs/token.hpp"
#include "python/keyring.hpp"

namespace edhs::python {
namespace {

/// A valid token.
struct Token {
    explicit Token(RecordAnswer answer)
        : payload(std::move(answer.payload)), signer(answer.key->signer()), has_claims(answer.has_claims) {}

    std::string payload, signer;
    bool has_claims;
};

TokenOptions token_options(nb::handle claims, nb::handle at, const std::string& policy) {
    TokenOptions options{.trust = {.at = time_of(at)}, .policy = parse_policy(policy)};
    if (claims.is_none()) return options;
    for (const nb::handle name : claims) {
        const nb::object value = claims[name];
        Arguments arguments;
        options.claims.push_back({std::string(text_of(arguments.text(name, "a claim's name"))),
                                  std::string(text_of(arguments.text(value, "a claim's value")))});
    }
    return options;
}

class Tokens {
public:
    Tokens(nb::handle keys, nb::handle claims, nb::handle at, const std::string& policy)
        : keys_(bare_keyring_of(keys)), verifier_(keys_, token_options(claims, at, policy)) {}

    Token verify(nb::handle token) {
        RecordAnswer answer = std::move(answers(nb::make_tuple(token)).at(0));
        if (answer.status == RecordStatus::malformed) throw Error(*answer.error);
        if (answer.status != RecordStatus::valid) throw InvalidSignature(printable(answer.reason));
        return Token(std::move(answer));
    }

    nb::list verify_batch(nb::handle tokens) {
        nb::list results;
        for (RecordAnswer& answer : answers(items_of(tokens, "the tokens")))
            results.append(answer.status == RecordStatus::valid ? nb::cast(Token(std::move(answer)))
                                                                : nb::none());
        return results;
    }

private:
    std::vector<RecordAnswer> answers(const nb::tuple& tokens) {
        Arguments arguments;
        std::vector<std::string_view> texts;
        texts.reserve(tokens.size());
        for (const nb::handle token : tokens) texts.push_back(text_of(arguments.text(token, "a token")));
        return without_gil([&] {
            const std::lock_guard alone(mutex_);
            return verifier_.verify(texts);
        });
    }

    Keyring keys_;
    TokenVerifier verifier_;
    std::mutex mutex_;
};

nb::object claims_of(const Token& token) {
    if (!token.has_claims) return nb::none();
    return nb::module_::import_("json").attr("loads")(to_python(bytes_of(token.payload)));
}

}  // namespace

void add_tokens(nb::module_& module) {
    nb::class_<Token>(module, "Token", "A valid token.", nb::is_final())
        .def_prop_ro("payload", [](const Token& token) { return to_python(bytes_of(token.payload)); })
        .def_prop_ro("claims", claims_of, "The payload, if it is a JSON object.")
        .def_prop_ro("signer", [](const Token& token) { return to_python(token.signer); });
    nb::class_<Tokens>(module, "TokenVerifier", "Verifies JWTs: their signatures, dates and claims.",
                       nb::is_final())
        .def(nb::init<nb::handle, nb::handle, nb::handle, const std::string&>(), "public_keys"_a,
             nb::kw_only(), "claims"_a = nb::none(), "at"_a = nb::none(), "policy"_a = "default")
        .def("verify", &Tokens::verify, "token"_a, "Raises InvalidSignature unless the token is valid.")
        .def("verify_batch", &Tokens::verify_batch, "tokens"_a,
             "Each token, or None if it is invalid or malformed.");
}

}  // namespace edhs::python
