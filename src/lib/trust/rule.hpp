// The trust rule: which of a keyring's keys are tried on a signature, in what order, and whether the one that
// made it may vouch for it. Files, lists, tokens, truncated signatures and payloads all go by it, in
// WebAssembly too. It verifies nothing itself.
#pragma once

#include <unordered_map>

#include "edhs/keyring.hpp"
#include "format/protocol.hpp"

namespace edhs {

inline constexpr const char* kRevokedReason = "the key is revoked";

/// What a signature says about itself. None of it is trusted: it only narrows the keys that count.
struct SignatureClaim {
    const PublicKey* key = nullptr;                 ///< An SSH signature's, or a record's.
    std::optional<KeyId> id{};                      ///< minisign's and signify's.
    std::optional<std::string_view> kid{};          ///< A token's.
    std::optional<std::string_view> name_space{};   ///< The rest is an SSH signature's alone.
    std::optional<std::string_view> application{};  ///< If it is by a security key.
    ByteView ssh_blob{};                            ///< Its key, which edhs may be unable to use.
    ByteView ssh_authority{};                       ///< If that is a certificate, its issuer.
};

/// Keys to try, in order: those that the signature names, then those that have no such name.
struct Candidates {
    std::span<const TrustedKey*const> named{}, nameless{};

    [[nodiscard]] std::size_t size() const noexcept { return named.size() + nameless.size(); }
    [[nodiscard]] const TrustedKey& operator[](std::size_t i) const noexcept {
        return i < named.size() ? *named[i] : *nameless[i - named.size()];
    }
};

/// A keyring, as it stands to the signatures of one protocol. It may be used from many threads.
class TrustRule {
public:
    /// `keys` must outlive the object, unchanged. `named` is as `TrustOptions::format`. Throws `Error` if no
    /// key takes `protocol`.
    TrustRule(const Keyring& keys, Protocol protocol, std::optional<SignatureFormat> named);
    TrustRule(Keyring&& keys, Protocol protocol, std::optional<SignatureFormat> named) = delete;

    /// Whether `key` has a part in such a rule.
    [[nodiscard]] static bool takes(const TrustedKey& key, Protocol protocol,
                                    std::optional<SignatureFormat> named);

    /// In the keyring's order, each key once. Revoked keys come last: they are tried so that a reason can say
    /// so. It takes constant time, and allocates nothing.
    [[nodiscard]] Candidates candidates(Scheme scheme, const SignatureClaim& claim = {}) const;

    /// For a signature that is valid under `key`: the first of the key's entries that may vouch for it at the
    /// time `at`, or else why none may. It takes constant time, and allocates nothing if there is one.
    [[nodiscard]] Permit permit(const PublicKey& key, Time at, const SignatureClaim& claim = {}) const;

    // For a signature without candidates.

    /// Whether it names a key that is revoked.
    [[nodiscard]] bool names_revoked(const SignatureClaim& claim) const;
    /// Throws `Error` if it names a trusted key that edhs cannot use: that is no invalid signature.
    void require_checkable(const SignatureClaim& claim) const;

    /// All entries that take part, in order, repeats included.
    [[nodiscard]] std::span<const TrustedKey* const> entries() const noexcept { return entries_; }
    /// How many keys there are to try on a signature that names none.
    [[nodiscard]] std::size_t size() const noexcept;
    /// The schemes that have candidates, in the order of their first keys.
    [[nodiscard]] std::span<const Scheme> schemes() const noexcept { return schemes_; }
    /// As `Keyring::leading_scheme`, of the keys that take part.
    [[nodiscard]] Scheme leading_scheme() const noexcept { return leading_scheme_; }
    /// The one of their schemes that can be truncated the most.
    [[nodiscard]] Scheme truncating_scheme() const noexcept { return truncating_scheme_; }

    /// All keys that are revoked by their bytes, whether or not the keyring has an entry for them.
    [[nodiscard]] std::span<const TrustedKey> revoked() const noexcept { return keyring_->revoked_; }

private:
    using Keys = std::vector<const TrustedKey*>;
    using Index = std::unordered_map<std::string_view, Keys>;

    struct Group {
        Keys all, without_id, without_kid;
        Index by_id, by_kid;
    };

    void enter(const TrustedKey& key);
    [[nodiscard]] std::span<const TrustedKey* const> entries_near(const PublicKey& key) const;
    [[nodiscard]] const PassedOverKey* unusable_signer(const SignatureClaim& claim) const;

    const Keyring* keyring_;
    Keys entries_;
    Index by_point_;               // By the bytes that all encodings of a key share.
    std::array<Group, 3> groups_;  // By scheme.
    std::unordered_map<std::string_view, const PassedOverKey*> passed_over_by_kid_;
    std::vector<Scheme> schemes_;
    Scheme leading_scheme_ = Scheme::p256, truncating_scheme_ = Scheme::ed448;
};

/// Whether `name` matches one of the comma-separated `patterns`, with their * and ?, and none that starts
/// with !.
[[nodiscard]] bool matches_ssh_patterns(std::string_view name, std::string_view patterns);

}  // namespace edhs
