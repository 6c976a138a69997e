#include "format/jwk_set.hpp"

#include <algorithm>
#include <charconv>

#include "base/json_line.hpp"
#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "edhs/codec.hpp"
#include "stream/json.hpp"

namespace edhs {
namespace {

using stream::Member;

bool is_jwk_object(const Member& item) {
    return item.kind == Member::Kind::container && item.text.starts_with('{');
}

/// A malformed key of a set is passed over, as RFC 7517 asks, unless it was to be revoked.
void add_jwk(const Member& item, ReadTo purpose, KeySet& set) {
    std::string kid;
    try {
        if (!is_jwk_object(item)) throw malformed_jwk("a key is not a JSON object");
        const Jwk jwk(item.text);
        if (jwk.has("d")) throw secret_for_public();
        kid = jwk.kid();
        set.keys.push_back(purpose == ReadTo::trust ? jwk.usable_key()
                                                    : TrustedKey{.public_key = jwk.public_key(),
                                                                 .format = KeyFormat::jwk,
                                                                 .label = kid,
                                                                 .kid = kid,
                                                                 .revoked = true});
    } catch (const Error& error) {
        if (error.remedy() == Remedy::take_public_half) throw;
        if (purpose == ReadTo::revoke && !is_other_algorithm(error)) throw;
        set.passed_over.push_back(
            {.reason = error, .label = kid, .kid = kid, .revoked = purpose == ReadTo::revoke});
    }
}

}  // namespace

bool algorithm_fits(std::string_view algorithm, Scheme scheme) {
    if (scheme == Scheme::p256) return algorithm == "ES256" || algorithm == "ESP256";
    return algorithm == "EdDSA" || algorithm == kJwkCurves[static_cast<std::size_t>(scheme)];
}

Error malformed_jwk(const std::string& cause) {
    return {ErrorKind::malformed, "malformed JWK: " + cause, "check that the file is whole and unedited"};
}

Error secret_for_public() {
    return Error(ErrorKind::malformed, "this is a secret key, where a public key belongs", "keep it private")
        .with(Remedy::take_public_half);
}

Error unknown_key(const std::string& what) {
    return {ErrorKind::unsupported, "this is " + what + ", which edhs cannot use",
            "use an Ed25519, Ed448 or P-256 key"};
}

Error unsupported_key(const std::string& what) { return unknown_key(what).with(Remedy::generate_key); }

Jwk::Jwk(std::string_view text) {
    try {
        stream::parse_json_object(text, row_);
    } catch (const Error&) {
        throw malformed_jwk("it is not JSON");
    }
}

const Member* Jwk::find(std::string_view name) const {
    const Member* last = nullptr;  // RFC 7517 lets the last of two count, as JavaScript does.
    for (const Member& member : row_.members) {
        if (member.name == name) last = &member;
    }
    return last == nullptr || last->is_absent() ? nullptr : last;
}

std::string_view Jwk::string(std::string_view name) const {
    const Member* member = find(name);
    if (member == nullptr || !member->is_text()) throw malformed_jwk("it has no string " + std::string(name));
    return member->text;
}

stream::Members Jwk::items(std::string_view name, stream::ParsedRow& storage) const {
    const Member* member = find(name);
    if (member == nullptr) return {};
    if (member->kind != Member::Kind::container || !member->text.starts_with('['))
        throw malformed_jwk(std::string(name) + " is not an array");
    storage.most_members = member->text.size();
    stream::parse_json_container(member->text, storage);
    return storage.members;
}

std::string Jwk::other_members() const {
    std::string json;
    for (const Member& member : row_.members) {
        if (member.name == "keys" || member.name == "revoked") continue;
        json += (json.empty() ? "{" : ",") + json_string(member.name) + ":";
        json += member.is_text() ? json_string(member.text) : std::string(member.text);
    }
    return json.empty() ? json : json + "}";
}

std::string Jwk::kid() const {
    const Member* member = find("kid");
    return member == nullptr || member->kind == Member::Kind::container ? "" : std::string(member->text);
}

Scheme Jwk::scheme() const {
    std::string_view type = string("kty");
    if (type.ends_with("-HSM")) type.remove_suffix(4);  // Azure's Key Vault tells where the secret is.
    if (type == "RSA") throw unsupported_key("an RSA key");
    if (type == "oct") throw unsupported_key("a symmetric key");
    if (type != "EC" && type != "OKP") throw unknown_key("a key of the type " + quoted_text(type));
    const std::string curve(string("crv"));
    for (const Scheme scheme : {Scheme::ed25519, Scheme::ed448, Scheme::p256}) {
        if (curve != kJwkCurves[static_cast<std::size_t>(scheme)]) continue;
        if (type != (scheme == Scheme::p256 ? "EC" : "OKP")) throw malformed_jwk("kty does not go with crv");
        return scheme;
    }
    if (curve == "X25519" || curve == "X448")
        throw unsupported_key("an " + curve + " key, for key agreement");
    const std::string what = "a key on the curve " + quoted_text(curve);
    throw curve == "P-384" || curve == "P-521" || curve == "secp256k1" ? unsupported_key(what)
                                                                       : unknown_key(what);
}

Bytes Jwk::coordinate(std::string_view name, std::size_t size) const {
    std::string digits(string(name));
    std::erase_if(digits, [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); });
    std::optional<Bytes> bytes = from_base64(digits);
    if (bytes && bytes->size() == size) return std::move(*bytes);
    throw malformed_jwk(std::string(name) + " is not " + std::to_string(size) + " bytes in base64url");
}

PublicKey Jwk::public_key() const {
    const Scheme found = scheme();
    Bytes point = coordinate("x", found == Scheme::ed448 ? 57 : 32);
    if (found == Scheme::p256) {
        const Bytes y = coordinate("y", 32);
        point.insert(point.end(), y.begin(), y.end());
        point.insert(point.begin(), 4);
    }
    return {found, point};
}

/// The first whole second that is not before the member's time.
std::optional<Time> Jwk::time(std::string_view name) const {
    const Member* member = find(name);
    if (member == nullptr) return std::nullopt;
    const std::string_view text = member->text;
    std::int64_t seconds = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), seconds);
    if (member->kind != Member::Kind::number || fault != std::errc() ||
        text.find_first_of("-eE") != text.npos)
        throw malformed_jwk(std::string(name) + " is not a number of seconds since 1970");
    const bool has_fraction =
        text.find_first_not_of(".0", static_cast<std::size_t>(end - text.data())) != text.npos;
    return Time(std::chrono::seconds(has_fraction && seconds < INT64_MAX ? seconds + 1 : seconds));
}

void Jwk::check_purpose(Scheme scheme) const {
    const auto refuse = [](const std::string& why) {
        return Error(ErrorKind::unsupported, "the JWK is not for this purpose: " + why,
                     "use a key that is meant for these signatures");
    };
    if (has("use") && string("use") != "sig")
        throw refuse("its use is " + quoted_text(string("use")) + ", not 'sig'");
    if (has("alg") && !algorithm_fits(string("alg"), scheme)) {
        if (string("alg").starts_with("ECDH")) throw refuse("its alg is for key agreement");
        throw refuse("its alg marks it for another algorithm, " + quoted_text(string("alg")));
    }
    stream::ParsedRow storage;
    const std::string needed = has("d") ? "sign" : "verify";
    const auto is_needed = [&](const Member& operation) { return operation.text == needed; };
    if (has("key_ops") && std::ranges::none_of(items("key_ops", storage), is_needed))
        throw refuse("its key_ops lack '" + needed + "'");
}

TrustedKey Jwk::usable_key() const {
    TrustedKey key{.public_key = public_key(), .format = KeyFormat::jwk, .label = kid(), .kid = kid()};
    check_purpose(key.public_key.scheme());
    key.valid_after = time("nbf");
    if (const std::optional<Time> expiry = time("exp")) key.valid_before = *expiry - std::chrono::seconds(1);
    return key;
}

KeySet read_jwk_set(std::string_view text, ReadTo purpose) {
    text = without_byte_order_mark(text);
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with('{') && text.find("PRIVATE KEY-----") != text.npos) throw secret_for_public();
    const Jwk document(text);
    if (document.has("d")) throw secret_for_public();

    KeySet set;
    if (document.has("keys")) {
        stream::ParsedRow storage;
        for (const Member& item : document.items("keys", storage)) add_jwk(item, purpose, set);
        for (const Member& item : document.items("revoked", storage)) add_jwk(item, ReadTo::revoke, set);
        set.members = document.other_members();
    } else if (document.has("kty")) {
        add_jwk({{}, text, Member::Kind::container}, purpose, set);
    } else {
        throw malformed_jwk("it has neither a list of 'keys' nor a 'kty'");
    }
    if (!set.keys.empty() || purpose == ReadTo::revoke) return set;
    if (!document.has("keys")) throw Error(set.passed_over.front().reason);
    const std::string first = set.passed_over.empty() ? "" : set.passed_over.front().reason.what();
    throw Error(ErrorKind::unsupported,
                "the key set has no key that edhs can verify with" +
                    (first.empty() ? "" : "; of the first: " + first),
                "it takes Ed25519, Ed448 and P-256 keys that are for signatures");
}

}  // namespace edhs
