// A keyring as a JWK Set, which is how a page gets it.
#include <map>

#include "format/key_formats.hpp"
#include "trust/rule.hpp"

namespace edhs {
namespace {

/// Gives each key a `kid`, and no two keys one that was made up.
class KeyNamer {
public:
    explicit KeyNamer(std::span<const TrustedKey* const> keys) {
        for (const TrustedKey* key : keys) owners_.emplace(key->kid, key->public_key);
    }

    TrustedKey named(TrustedKey key) {
        if (!key.kid.empty()) return key;
        const std::string name = key.name().empty() ? jwk_thumbprint(key.public_key) : key.name();
        key.kid = name;
        while (owners_.emplace(key.kid, key.public_key).first->second != key.public_key) {
            key.kid = name + "-" + std::to_string(++repeats_[name] + 1);
        }
        return key;
    }

private:
    std::map<std::string, PublicKey> owners_;
    std::map<std::string, std::size_t> repeats_;
};

}  // namespace

Bytes encode_jwk_set(const Keyring& keys, std::string_view members, std::optional<SignatureFormat> format) {
    const TrustRule rule(keys, Protocol::bare, format);
    KeyNamer namer(rule.entries());
    std::string trusted, revoked;
    const auto append = [&](std::string& list, const TrustedKey& key) {
        list += (list.empty() ? "\n  {" : ",\n  {") + jwk_members(namer.named(key)) + "}";
    };
    for (const TrustedKey* key : rule.entries()) {
        // One with namespaces vouches for no bare signature.
        if (!key->revoked && !key->namespaces) append(trusted, *key);
    }
    for (const TrustedKey& key : rule.revoked()) append(revoked, key);
    std::string text = R"({"keys":[)" + trusted + "\n]";
    if (!revoked.empty()) text += ",\n\"revoked\":[" + revoked + "\n]";
    const std::string others = members.empty() ? "" : Jwk(members).other_members();
    text += others.empty() ? "}" : ",\n" + others.substr(1);
    return joined<Bytes>({bytes_of(text + "\n")});
}

}  // namespace edhs
