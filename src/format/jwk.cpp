// JSON Web Keys: RFC 8037's for Ed25519 and Ed448, and RFC 7518's for P-256.
#include <nlohmann/json.hpp>

#include "format/encoding.hpp"
#include "format/key_formats.hpp"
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
    return Error("malformed JWK: " + cause, "check that the file is whole and unedited");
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
        throw Error("the key set does not hold exactly one key", "pick one, as with jq '.keys[0]'");
    }
    const nlohmann::json& object = set == document.end() ? document : set->front();
    const Scheme scheme = jwk_scheme(object);
    Bytes stored = jwk_coordinate(object, "x", scheme);
    if (scheme == Scheme::p256)
        stored = joined<Bytes>({Bytes{4}, stored, jwk_coordinate(object, "y", scheme)});

    request.accept(object.contains("d") ? KeyType::secret_key : KeyType::public_key);
    if (!object.contains("d")) return {.public_key = PublicKey(scheme, stored), .format = KeyFormat::jwk};
    const std::optional<Secret> seed = decode_base64<Secret>(secret);
    if (!seed || !jwk_member(object, "d").empty()) throw malformed_jwk("d is not base64url");
    KeyFile key = secret_key_file(scheme, *seed, KeyFormat::jwk);
    check_public_half(key, stored);
    return key;
}

Secret write_jwk(const PublicKey& key, ByteView seed) {
    Secret text;
    text.reserve(256);
    const auto add = [&](const std::string& member, ByteView value) {
        append(text, (text.empty() ? "{\"" : ",\"") + member + "\":\"");
        append(text, value);
        append(text, "\"");
    };
    const auto add_bytes = [&](const char* member, ByteView bytes) {
        add(member, encode_base64<Secret>(bytes, Base64::url_unpadded));
    };
    add("kty", bytes_of(key.scheme() == Scheme::p256 ? "EC" : "OKP"));
    add("crv", bytes_of(kJwkCurves[static_cast<std::size_t>(key.scheme())]));
    if (key.scheme() == Scheme::p256) {
        const PublicKey point = uncompressed(key);
        add_bytes("x", point.bytes().subspan(1, 32));
        add_bytes("y", point.bytes().last(32));
    } else {
        add_bytes("x", key.bytes());
    }
    if (!seed.empty()) add_bytes("d", seed);
    append(text, "}\n");
    return text;
}

}  // namespace edhs
