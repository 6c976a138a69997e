#include "list/token_reader.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "list/claims.hpp"

namespace edhs::list {
namespace {

/// RFC 8037's `EdDSA` stands for both curves, and the signature's length tells them apart.
std::optional<Scheme> scheme_of(std::string_view algorithm, ByteView signature) {
    if (algorithm == "EdDSA")
        return signature.size() == signature_size(Scheme::ed448) ? Scheme::ed448 : Scheme::ed25519;
    if (algorithm == "ES256") return Scheme::p256;
    if (algorithm == "Ed25519") return Scheme::ed25519;
    if (algorithm == "Ed448") return Scheme::ed448;
    return std::nullopt;
}

}  // namespace

TokenReader::TokenReader(const TrustRule& rule, const RecordRules& rules, Trials& trials, Arena& arena)
    : rule_(rule), rules_(rules), trials_(trials), arena_(arena) {}

void TokenReader::add(std::string_view token, Time at, std::span<RecordAnswer> answers) {
    jws_.parse(token);
    const std::optional<std::string_view> algorithm = header_text("alg");
    if (!algorithm) throw Error(ErrorKind::malformed, "the token's header has no 'alg'");
    const SignatureClaim claim{.kid = header_text("kid")};
    const std::string objection = objection_to(jws_.claims(), rules_.claims, at);

    RecordAnswer& answer = answers.back();
    const std::optional<Scheme> scheme = scheme_of(*algorithm, jws_.signature());
    answer.reason = scheme ? refuse_header() : refuse_algorithm(*algorithm, claim);
    if (!answer.reason.empty()) return;
    const Candidates keys = rule_.candidates(*scheme, claim);
    if (keys.size() == 0) {
        answer.reason = explain_no_key(*algorithm, claim);
    } else if (jws_.signature().size() != signature_size(*scheme)) {
        answer.reason = "the signature has " + std::to_string(jws_.signature().size()) + " bytes, and " +
                        std::string(*algorithm) + " takes " + std::to_string(signature_size(*scheme));
    } else if (rules_.scheme.value_or(*scheme) != *scheme || pinned_domain(rules_).variant != Variant::pure ||
               !pinned_domain(rules_).context.empty()) {
        answer.reason = "the token's scheme, variant or context is not the one required";
    } else {
        answer.payload = jws_.payload();
        answer.has_claims = jws_.has_claims();
        trials_.add({.answer = answers.size() - 1,
                     .keys = keys,
                     .at = at,
                     .kid = claim.kid ? std::optional(arena_.copy(*claim.kid)) : std::nullopt,
                     .objection = arena_.copy(objection)},
                    nullptr, {arena_.copy(jws_.signature())}, {arena_.copy(bytes_of(jws_.signed_text()))});
    }
}

std::optional<std::string_view> TokenReader::header_text(std::string_view name) const {
    const Member* member = find_member(jws_.header(), name);
    if (member == nullptr) return std::nullopt;
    if (member->kind == Member::Kind::string) return member->text;
    throw Error(ErrorKind::malformed, "the token's " + quoted_text(name) + " is not a string");
}

/// A header may ask for more than edhs does. Empty if it does not.
std::string TokenReader::refuse_header() const {
    if (const Member* critical = find_member(jws_.header(), "crit"))
        return "the token's crit, " + quoted_text(critical->text) +
               ", asks for an extension that edhs does not know";
    if (const Member* encoded = find_member(jws_.header(), "b64");
        encoded != nullptr && encoded->text != "true")
        return "the token's b64 says that its payload is not encoded, which edhs does not allow";
    const auto names_jwt = [this](std::string_view member) {
        const std::string type = stream::in_lower_case(header_text(member).value_or(""));
        return type == "jwt" || type == "application/jwt" || type.ends_with("+jwt");
    };
    if (names_jwt("cty")) {
        throw Error(ErrorKind::unsupported,
                    "the token holds another, whose signature and dates edhs does not check",
                    "verify it with another tool");
    }
    if (find_member(jws_.header(), "zip") != nullptr) {
        throw Error(ErrorKind::unsupported, "the token is compressed, so edhs cannot check its dates",
                    "verify it with another tool");
    }
    if (!jws_.has_claims() && names_jwt("typ"))
        throw Error(ErrorKind::malformed, "the token's typ says JWT, but its claims are no JSON object");
    return {};
}

std::string TokenReader::refuse_algorithm(std::string_view algorithm, const SignatureClaim& claim) const {
    const bool has_public_key = algorithm.starts_with("RS") || algorithm.starts_with("PS") ||
                                algorithm.starts_with("ES") || algorithm.starts_with("ML-DSA");
    if (!has_public_key) return "the token's alg, " + quoted_text(algorithm) + ", is never accepted";
    const auto could_have_signed = [&](const PassedOverKey& key) {
        return !key.revoked && (!claim.kid || key.kid.empty());
    };
    if (std::ranges::any_of(rules_.keys->passed_over(), could_have_signed)) {
        throw Error(ErrorKind::unsupported,
                    "the signer may be trusted, but edhs cannot check " + quoted_text(algorithm),
                    "verify it with another tool");
    }
    return explain_no_key(algorithm, claim);
}

std::string TokenReader::explain_no_key(std::string_view algorithm, const SignatureClaim& claim) const {
    rule_.require_checkable(claim);
    if (rule_.names_revoked(claim)) return kRevokedReason;
    if (!claim.kid) return "the token's alg, " + quoted_text(algorithm) + ", fits none of the keys";
    const auto has_key = [&](Scheme scheme) { return rule_.candidates(scheme, claim).size() != 0; };
    return std::ranges::any_of(rule_.schemes(), has_key)
               ? "the token's alg, " + quoted_text(algorithm) + ", does not fit the key for the kid " +
                     quoted_text(*claim.kid)
               : "no key has the kid " + quoted_text(*claim.kid);
}

}  // namespace edhs::list
