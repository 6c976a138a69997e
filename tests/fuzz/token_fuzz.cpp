// Tokens. Nothing is valid without its key. And with a good signature over any header and payload, a token is
// valid only if nlohmann's parser, too, finds the right algorithm and dates there.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "edhs/codec.hpp"
#include "edhs/sign.hpp"
#include "edhs/token.hpp"

namespace {

using namespace edhs;

constexpr int kNow = 1000;

void require(bool holds) {
    if (!holds) std::abort();
}

std::string digits(std::string_view text) { return to_base64(bytes_of(text), Base64::url_unpadded); }

void check_valid(std::string_view header_text, std::string_view payload, const RecordAnswer& answer) {
    require(answer.payload == payload);
    const auto header = nlohmann::json::parse(header_text, nullptr, false);
    if (header.is_object()) {  // It also refuses numbers that overflow.
        require(header.at("alg") == "EdDSA" || header.at("alg") == "Ed25519");
        require(!header.contains("crit") && header.value("kid", "k") == "k");
    }
    const auto claims = nlohmann::json::parse(payload, nullptr, false);
    if (!claims.is_object()) return;
    require(answer.has_claims);
    require(claims.value("exp", kNow + 1.0) > kNow && claims.value("nbf", 0.0) <= kNow);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const SecretKey key(Scheme::ed25519, Bytes(32, 7));
    static const Keyring keys = [] {
        Keyring ring;
        ring.add(TrustedKey{.public_key = key.public_key(), .kid = "k"});
        return ring;
    }();
    static TokenVerifier verifier(keys, {.trust = {.at = Time(std::chrono::seconds(kNow))}});

    const std::string_view text = text_of({data, size});
    require(verifier.verify(text).status != RecordStatus::valid);

    const std::string_view header = text.substr(0, text.find('\n')), payload = text.substr(header.size());
    std::string token = digits(header) + "." + digits(payload);
    token += "." + digits(text_of(sign(key, bytes_of(token))));
    const RecordAnswer answer = verifier.verify(token);
    if (answer.status == RecordStatus::valid) check_valid(header, payload, answer);
    return 0;
}
