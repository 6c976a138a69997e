// A JWK that is read alone, and may be secret; and the writers of JWKs.
#include "base/json_line.hpp"
#include "format/encoding.hpp"
#include "format/key_formats.hpp"
#include "hash/sha2.hpp"
#include "sign/schemes.hpp"

namespace edhs {
namespace {

/// `secret` is the text of the member "d", which was left empty in `jwk`.
KeyFile read_jwk_object(const Jwk& jwk, std::string_view secret, const KeyRequest& request) {
    KeyFile key{.public_key = jwk.public_key(), .format = KeyFormat::jwk};
    request.accept(jwk.has("d") ? KeyType::secret_key : KeyType::public_key);
    const TrustedKey stored = jwk.usable_key();
    if (jwk.has("d")) {
        const std::optional<Secret> seed = decode_base64<Secret>(secret);
        if (!seed || !jwk.string("d").empty()) throw malformed_jwk("d is not base64url");
        key = secret_key_file(stored.public_key.scheme(), *seed, KeyFormat::jwk);
        check_public_half(key, stored.public_key.bytes());
    }
    key.kid = stored.kid;
    key.valid_after = stored.valid_after;
    key.valid_before = stored.valid_before;
    return key;
}

std::string jwk_curve(const PublicKey& key) {
    return R"("crv":)" + json_string(kJwkCurves[static_cast<std::size_t>(key.scheme())]);
}

std::string jwk_type(const PublicKey& key) {
    return key.scheme() == Scheme::p256 ? R"("kty":"EC")" : R"("kty":"OKP")";
}

std::string jwk_point(const PublicKey& key) {
    const auto digits = [](ByteView bytes) { return json_string(to_base64(bytes, Base64::url_unpadded)); };
    if (key.scheme() != Scheme::p256) return R"("x":)" + digits(key.bytes());
    const PublicKey point = uncompressed(key);
    return R"("x":)" + digits(point.bytes().subspan(1, 32)) + R"(,"y":)" + digits(point.bytes().last(32));
}

}  // namespace

std::string_view find_jwk_secret(std::string_view text) {
    for (std::size_t at = 0; (at = find_marker(text, "\"d\"")) != std::string_view::npos;) {
        text = trimmed_start(text.substr(at + 3));
        if (!take_prefix(text, ":")) continue;
        text = trimmed_start(text);
        if (take_prefix(text, "\"")) return text.substr(0, find_marker(text, "\""));
    }
    return text.substr(text.size());
}

KeyFile read_jwk(std::string_view text, const KeyRequest& request) {
    const std::string_view secret = find_jwk_secret(text);
    const auto start = static_cast<std::size_t>(secret.data() - text.data());
    const auto open = joined<Bytes>({declassify(bytes_of(text.substr(0, start))),
                                     declassify(bytes_of(text.substr(start + secret.size())))});
    const Jwk document(text_of(open));
    if (!document.has("keys")) return read_jwk_object(document, secret, request);

    stream::ParsedRow storage;
    const stream::Members keys = document.items("keys", storage);
    if (keys.size() != 1 || document.has("revoked")) {
        throw Error(ErrorKind::ambiguous, "the key set does not hold exactly one key",
                    "pick one, as with jq '.keys[0]'");
    }
    if (document.has("accept") || document.has("cancelled_sha256")) {
        throw Error(ErrorKind::ambiguous, "the key set has rules for gates, which one key cannot carry",
                    "load it as a keyring, or pick the key, as with jq '.keys[0]'");
    }
    return read_jwk_object(Jwk(keys.front().text), secret, request);
}

std::string jwk_thumbprint(const PublicKey& key) {
    const std::string sorted = "{" + jwk_curve(key) + "," + jwk_type(key) + "," + jwk_point(key) + "}";
    return to_base64(Sha256::of(bytes_of(sorted)), Base64::url_unpadded);
}

std::string jwk_members(const TrustedKey& key) {
    const auto seconds = [](Time time) {
        return std::to_string(std::max<std::int64_t>(time.time_since_epoch().count(), 0));
    };
    std::string members =
        jwk_type(key.public_key) + "," + jwk_curve(key.public_key) + "," + jwk_point(key.public_key);
    if (!key.kid.empty()) members += R"(,"kid":)" + json_string(key.kid);
    if (key.valid_after) members += R"(,"nbf":)" + seconds(*key.valid_after);
    if (key.valid_before) members += R"(,"exp":)" + seconds(*key.valid_before + std::chrono::seconds(1));
    return members;
}

Secret write_jwk(const KeyFile& key, ByteView seed) {
    const std::string members = "{" + jwk_members(trusted_key(key));
    if (seed.empty()) return joined<Secret>({bytes_of(members + "}\n")});
    return joined<Secret>({bytes_of(members + ",\"d\":\""), encode_base64<Secret>(seed, Base64::url_unpadded),
                           bytes_of("\"}\n")});
}

}  // namespace edhs
