// The public side of JSON Web Keys: RFC 8037's for Ed25519 and Ed448, and RFC 7518's for P-256. It builds for
// WebAssembly too.
#pragma once

#include "edhs/keyring.hpp"
#include "stream/members.hpp"

namespace edhs {

/// In the order of `Scheme`.
inline constexpr std::string_view kJwkCurves[] = {"Ed25519", "Ed448", "P-256"};

/// Whether JOSE's `alg` names the signatures of `scheme`.
bool algorithm_fits(std::string_view algorithm, Scheme scheme);

Error malformed_jwk(const std::string& cause);
Error secret_for_public();
/// The error for a key that is `what`, "an RSA key" say, and so cannot be one that edhs verifies under.
Error unsupported_key(const std::string& what);
/// The same for one that might be such a key in a form that edhs does not read, or with a slip in its type.
Error unknown_key(const std::string& what);
/// Whether `error` is of the first sort. No other key may be passed over among those that are revoked.
inline bool is_other_algorithm(const Error& error) { return error.remedy() == Remedy::generate_key; }

/// One JWK, or a set of them. A member that is null counts as absent. All but `has` throw `Error`.
class Jwk {
public:
    /// `text` must outlive the object.
    explicit Jwk(std::string_view text);
    Jwk(const Jwk&) = delete;
    Jwk& operator=(const Jwk&) = delete;

    [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }
    [[nodiscard]] std::string_view string(std::string_view name) const;
    /// The items of an array; none if it is absent. They point into the text, or into `storage`.
    [[nodiscard]] stream::Members items(std::string_view name, stream::ParsedRow& storage) const;
    /// The members but "keys" and "revoked" as a JSON object, or nothing if there are none.
    [[nodiscard]] std::string other_members() const;

    [[nodiscard]] std::string kid() const;
    [[nodiscard]] PublicKey public_key() const;
    /// The key with its name and dates, if `use`, `alg` and `key_ops` allow what it would be used for.
    [[nodiscard]] TrustedKey usable_key() const;

private:
    [[nodiscard]] const stream::Member* find(std::string_view name) const;
    [[nodiscard]] Scheme scheme() const;
    [[nodiscard]] Bytes coordinate(std::string_view name, std::size_t size) const;
    [[nodiscard]] std::optional<Time> time(std::string_view name) const;
    void check_purpose(Scheme scheme) const;

    stream::ParsedRow row_;
};

/// Why a file of keys is read. To revoke, a key counts whatever it is meant for, and nothing that is damaged
/// is passed over.
enum class ReadTo : std::uint8_t { trust, revoke };

/// A JWK Set, or one JWK. Keys in the set's member "revoked" are marked so. Throws `Error` for a secret key,
/// with the remedy `take_public_half`, and for a set without a key to trust.
KeySet read_jwk_set(std::string_view text, ReadTo purpose = ReadTo::trust);

}  // namespace edhs
