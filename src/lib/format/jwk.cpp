// JSON Web Keys: RFC 8037's for Ed25519 and Ed448, and RFC 7518's for P-256.
#include <nlohmann/json.hpp>

#include "base/json_line.hpp"
#include "base/text.hpp"
#include "format/encoding.hpp"
#include "format/key_formats.hpp"
#include "hash/sha2.hpp"
#include "sign/schemes.hpp"

namespace edhs {
namespace {

/// In the order of `Scheme`.
constexpr std::string_view kJwkCurves[] = {"Ed25519", "Ed448", "P-256"};

/// The text of the string member "d", or nothing. The JSON parser would leave copies of it on the heap.
std::string_view find_jwk_secret(std::string_view text) {
    for (std::size_t at = 0; (at = find_marker(text, "\"d\"")) != std::string_view::npos;) {
        text = trimmed_start(text.substr(at + 3));
        if (!take_prefix(text, ":")) continue;
        text = trimmed_start(text);
        if (take_prefix(text, "\"")) return text.substr(0, find_marker(text, "\""));
    }
    return text.substr(text.size());
}

Error malformed_jwk(const std::string& cause) {
    return Error(ErrorKind::malformed, "malformed JWK: " + cause,
                 "check that the file is whole and unedited");
}

std::string jwk_member(const nlohmann::json& object, const char* member) {
    const auto found = object.find(member);
    if (found == object.end() || !found->is_string())
        throw malformed_jwk(std::string("it has no string ") + member);
    return found->get<std::string>();
}

Bytes jwk_coordinate(const nlohmann::json& object, const char* member, Scheme scheme) {
    const std::optional<Bytes> bytes = decode_base64<Bytes>(jwk_member(object, member));
    if (!bytes || bytes->size() != seed_size(scheme)) {
        throw malformed_jwk(std::string(member) + " is not " + std::to_string(seed_size(scheme)) +
                            " bytes in base64url");
    }
    return *bytes;
}

Scheme jwk_scheme(const nlohmann::json& object) {
    const std::string type = jwk_member(object, "kty");
    if (type == "RSA") throw unsupported_key("an RSA key");
    if (type == "oct") throw unsupported_key("a symmetric key");
    if (type != "EC" && type != "OKP") throw unsupported_key("a key of the type " + quoted_text(type));
    const std::string curve = jwk_member(object, "crv");
    for (const Scheme scheme : {Scheme::ed25519, Scheme::ed448, Scheme::p256}) {
        if (curve != kJwkCurves[static_cast<std::size_t>(scheme)]) continue;
        if (type != (scheme == Scheme::p256 ? "EC" : "OKP")) throw malformed_jwk("kty does not go with crv");
        return scheme;
    }
    if (curve == "X25519" || curve == "X448")
        throw unsupported_key("an " + curve + " key, for key agreement");
    throw unsupported_key("a key on the curve " + quoted_text(curve));
}

/// RFC 7517's `use`, `alg` and `key_ops`, where they are given, must allow what the key would be used for.
void check_jwk_purpose(const nlohmann::json& object) {
    const auto refuse = [](const std::string& why) {
        return Error(ErrorKind::unsupported, "the JWK is not for this purpose: " + why,
                     "use a key that is meant for signatures");
    };
    if (object.contains("use") && jwk_member(object, "use") != "sig") {
        throw refuse("its use is " + quoted_text(jwk_member(object, "use")) + ", not 'sig'");
    }
    if (object.contains("alg") && object["alg"].is_string() &&
        jwk_member(object, "alg").starts_with("ECDH")) {
        throw refuse("its alg is for key agreement");
    }
    const auto allowed = object.find("key_ops");
    if (allowed == object.end()) return;
    if (!allowed->is_array()) throw malformed_jwk("key_ops is not an array");
    const std::string needed = object.contains("d") ? "sign" : "verify";
    if (std::find(allowed->begin(), allowed->end(), needed) == allowed->end()) {
        throw refuse("its key_ops lack '" + needed + "'");
    }
}

/// `secret` is the text of the member "d", which was left empty in `object`.
KeyFile read_jwk_object(const nlohmann::json& object, std::string_view secret, const KeyRequest& request) {
    const Scheme scheme = jwk_scheme(object);
    Bytes stored = jwk_coordinate(object, "x", scheme);
    if (scheme == Scheme::p256)
        stored = joined<Bytes>({Bytes{4}, stored, jwk_coordinate(object, "y", scheme)});
    request.accept(object.contains("d") ? KeyType::secret_key : KeyType::public_key);
    check_jwk_purpose(object);

    KeyFile key = public_key_file(scheme, stored, KeyFormat::jwk);
    if (object.contains("d")) {
        const std::optional<Secret> seed = decode_base64<Secret>(secret);
        if (!seed || !jwk_member(object, "d").empty()) throw malformed_jwk("d is not base64url");
        key = secret_key_file(scheme, *seed, KeyFormat::jwk);
        check_public_half(key, stored);
    }
    if (const auto kid = object.find("kid"); kid != object.end() && kid->is_primitive() && !kid->is_null()) {
        key.kid = kid->is_string() ? kid->get<std::string>() : kid->dump();
    }
    return key;
}

/// The members that make up a public key, without the braces around them.
std::string jwk_members(const PublicKey& key) {
    const auto member = [](const std::string& name, ByteView bytes) {
        return ",\"" + name + "\":" + json_string(to_base64(bytes, Base64::url_unpadded));
    };
    const std::string curve = "\"crv\":" + json_string(kJwkCurves[static_cast<std::size_t>(key.scheme())]);
    if (key.scheme() != Scheme::p256) return R"("kty":"OKP",)" + curve + member("x", key.bytes());
    const PublicKey point = uncompressed(key);
    return R"("kty":"EC",)" + curve + member("x", point.bytes().subspan(1, 32)) +
           member("y", point.bytes().last(32));
}

/// RFC 7638: the hash of those members in the order of their names, which is how the JSON library writes
/// them.
std::string jwk_thumbprint(const PublicKey& key) {
    const std::string sorted = nlohmann::json::parse("{" + jwk_members(key) + "}").dump();
    return to_base64(Sha256::of(bytes_of(sorted)), Base64::url_unpadded);
}

}  // namespace

KeyFile read_jwk(std::string_view text, const KeyRequest& request) {
    const std::string_view secret = find_jwk_secret(text);
    const auto start = static_cast<std::size_t>(secret.data() - text.data());
    const auto rest = declassify(bytes_of(text.substr(start + secret.size())));
    const auto document = nlohmann::json::parse(
        joined<Bytes>({declassify(bytes_of(text.substr(0, start))), rest}), nullptr, false);
    if (!document.is_object()) throw malformed_jwk("it is not JSON");

    const auto set = document.find("keys");
    if (set != document.end() && (!set->is_array() || set->size() != 1)) {
        throw Error(ErrorKind::ambiguous, "the key set does not hold exactly one key",
                    "pick one, as with jq '.keys[0]'");
    }
    return read_jwk_object(set == document.end() ? document : set->front(), secret, request);
}

std::optional<JwkSet> read_jwk_set(std::string_view text, const KeyReadOptions& options) {
    if (!has_prefix(trimmed_start(text), "{") || !has_marker(text, "\"keys\"")) return std::nullopt;
    const KeyRequest request{options, KeyType::public_key, false};
    if (!find_jwk_secret(text).empty()) request.accept(KeyType::secret_key);
    const auto document = nlohmann::json::parse(text, nullptr, false);
    if (!document.is_object()) throw malformed_jwk("it is not JSON");
    const auto members = document.find("keys");
    if (members == document.end()) return std::nullopt;
    if (!members->is_array()) throw malformed_jwk("keys is not an array");

    JwkSet set;
    for (const nlohmann::json& member : *members) {
        try {
            KeyFile key = read_jwk_object(member, {}, request);
            check_as_named(key, options);
            set.keys.push_back(std::move(key));
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::unsupported) {
                throw error.in("key " + std::to_string(set.keys.size() + set.passed_over + 1));
            }
            ++set.passed_over;
        }
    }
    return set;
}

Secret write_jwk(const KeyFile& key, ByteView seed) {
    std::string members = "{" + jwk_members(key.public_key);
    if (!key.kid.empty()) members += ",\"kid\":" + json_string(key.kid);
    if (seed.empty()) return joined<Secret>({bytes_of(members + "}\n")});
    return joined<Secret>({bytes_of(members + ",\"d\":\""), encode_base64<Secret>(seed, Base64::url_unpadded),
                           bytes_of("\"}\n")});
}

Bytes encode_jwk_set(std::span<const KeyFile> keys) {
    std::string text = "{\"keys\":[";
    for (const KeyFile& key : keys) {
        text += (&key == keys.data() ? "\n  {" : ",\n  {") + jwk_members(key.public_key) +
                ",\"kid\":" + json_string(key.kid.empty() ? jwk_thumbprint(key.public_key) : key.kid) + "}";
    }
    return joined<Bytes>({bytes_of(text + "\n]}\n")});
}

}  // namespace edhs
