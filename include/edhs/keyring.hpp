// The public keys that a verifier trusts, what each may sign and when, and those that are revoked. See
// docs/trust.md. Signature files are checked under a keyring by edhs/signature_file.hpp.
#pragma once

#include <unordered_set>

#include "edhs/keys.hpp"
#include "edhs/payload.hpp"
#include "edhs/signature.hpp"

namespace edhs {

struct TrustedKey {
    PublicKey public_key;
    KeyFormat format = KeyFormat::pem;        ///< It decides the protocol.
    std::optional<KeyId> id{};                ///< minisign's and signify's.
    std::string origin{};                     ///< What the caller called the key's file.
    std::string principals{};                 ///< An allowed signer's names: OpenSSH's patterns, with commas.
    std::string label{};                      ///< A JWK's `kid`, or a comment.
    std::string kid{};                        ///< A JWK's. A token that names another is not by this key.
    std::optional<std::string> namespaces{};  ///< Patterns too. Such a key takes SSH signatures alone.
    std::optional<std::string> application{};  ///< That of a security key, which does so too.
    std::optional<Time> valid_after{};         ///< The first second in which the key is good.
    std::optional<Time> valid_before{};        ///< The last.
    bool revoked = false;                      ///< A keyring sets it on all entries of a revoked key.

    /// Whether its file calls it minisign's. A bare line of base64 may as well be signify's.
    bool says_minisign = false;

    /// Whom a valid signature is from; may be empty.
    [[nodiscard]] const std::string& signer() const noexcept {
        return principals.empty() ? label : principals;
    }
    /// `signer`, or else the name of its file, without folder or extension.
    [[nodiscard]] std::string name() const;
    /// How its dates rule out the time `at`, for people; empty if they do not.
    [[nodiscard]] std::string out_of_date(Time at) const;
};

/// The public half of `key`, with its names and dates.
[[nodiscard]] TrustedKey trusted_key(const KeyFile& key);

/// A key of a keyring that edhs cannot use, such as an RSA key. A signature that names it cannot be checked.
struct PassedOverKey {
    Error reason;
    std::string principals{}, label{}, kid{};  ///< As in `TrustedKey`.
    Bytes ssh_blob{};                          ///< An OpenSSH key, as its signatures name it.
    bool is_authority = false;                 ///< It signs SSH certificates.
    bool revoked = false;
};

/// What one file of keys holds.
struct KeySet {
    std::vector<TrustedKey> keys{};
    std::vector<PassedOverKey> passed_over{};
    std::string members{};  ///< What a JWK Set has besides keys, as a JSON object; or empty.
};

/// The longest file of keys that is read.
inline constexpr std::size_t kKeyringTextLimit = 16 << 20;

/// Keys in the order in which they were added. One key may be there several times, with other names or
/// limits. The const members may be called from many threads; the others invalidate pointers to keys.
class Keyring {
public:
    /// Adds the keys of a file: one key in any format, or allowed signers, authorized_keys, a JWK Set, or
    /// PEM, minisign or signify keys in a row. Returns how many it passed over because edhs cannot use them.
    /// Throws `Error`, and adds nothing, if the file is malformed or has no key that can be used.
    std::size_t add(ByteView text, const std::string& origin = {}, const KeyReadOptions& options = {});
    std::size_t add_file(const std::string& path, const KeyReadOptions& options = {});
    std::size_t add(KeySet set, const std::string& origin);
    void add(TrustedKey key);

    /// Revokes the keys of a file in any form that `add` reads, or of OpenSSH's KRL. That holds for them in
    /// every format, whether they are added before or after. Throws `Error`, and revokes nothing, if the file
    /// is empty or any part of it is damaged.
    void revoke(ByteView text, const std::string& origin = {}, const KeyReadOptions& options = {});
    void revoke_file(const std::string& path, const KeyReadOptions& options = {});
    void revoke(const PublicKey& key);

    /// Keeps only the keys whose principals match `name`, or, where there are none, whose label is `name`.
    /// Throws `Error`, and changes nothing, if there is none.
    void keep_signer(std::string_view name);

    /// All that were added, whether or not they may vouch for a signature.
    [[nodiscard]] std::span<const TrustedKey> keys() const noexcept { return keys_; }
    [[nodiscard]] bool empty() const noexcept { return keys_.empty(); }
    [[nodiscard]] std::span<const PassedOverKey> passed_over() const noexcept { return passed_over_; }
    [[nodiscard]] bool is_revoked(const PublicKey& key) const;

    struct SetMembers {
        std::string origin, json;
    };
    /// The `members` of each JWK Set that has any, such as a gate's rules.
    [[nodiscard]] std::span<const SetMembers> set_members() const noexcept { return set_members_; }

    /// The scheme to hold options against: Ed25519 if any key is, else Ed448, else P-256. Each takes all the
    /// options of those after it, so an option is refused only if no key has a use for it.
    [[nodiscard]] Scheme leading_scheme() const noexcept;

    class SshRevocations;

private:
    friend class TrustRule;

    void remember_revoked(TrustedKey key);
    void mark_revoked(std::size_t first_new);

    std::vector<TrustedKey> keys_;
    std::vector<PassedOverKey> passed_over_;
    std::vector<SetMembers> set_members_;
    std::vector<TrustedKey> revoked_;
    std::unordered_set<std::string> revoked_points_;  // Of those, each in one encoding.
    std::vector<std::shared_ptr<const SshRevocations>> ssh_revocations_;
};

[[nodiscard]] Keyring load_keyring(const std::string& path, const KeyReadOptions& options = {});

/// A JWK Set of the keys that take bare signatures in `format`, with their dates, and with the members of
/// the JSON object `members`. A key without a `kid` gets its `name`, or else its thumbprint (RFC 7638).
/// Revoked keys stand apart, in the member "revoked".
[[nodiscard]] Bytes encode_jwk_set(const Keyring& keys, std::string_view members = {},
                                   std::optional<SignatureFormat> format = {});

struct TrustOptions {
    /// A key takes the signatures of its own protocol: an OpenSSH key SSH's, a minisign or signify key those
    /// tools', and any other key bare ones. Naming the signature's format is the one way to cross over.
    std::optional<SignatureFormat> format{};
    std::optional<Time> at{};  ///< The time for the keys' dates; by default, that of each check.
};

/// What a keyring says of a signature. The keys live in the keyring.
struct Permit {
    const TrustedKey* key = nullptr;      ///< The one that vouches for it.
    const TrustedKey* refused = nullptr;  ///< Or else one that made it, but is revoked or past its limits.
    std::string refusal{};                ///< Why that one may not vouch, for people.

    [[nodiscard]] bool valid() const noexcept { return key != nullptr; }
};

// What follows takes bare signatures that are truncated. `options.fold` is for the Ed25519 keys. A key of
// another protocol, or whose scheme lacks the depth or the domain, is passed over; that none is left is an
// `Error`. A signature whose key is refused has the verdict `mismatch`.

struct KeyringRecovery : Permit, Recovery {};

/// Under several keys, a stream that cannot rewind is copied to an unlinked file in TMPDIR if it is long.
[[nodiscard]] KeyringRecovery untruncate(const Keyring& keys, ByteView truncated, Message message,
                                         const UntruncateOptions& options = {},
                                         const TrustOptions& trust = {});

struct KeyringScan : Permit {
    Verdict verdict = Verdict::mismatch;
    unsigned bits = 0;  ///< If a key signed it, how many were dropped; otherwise, how deep the search went.
    Bytes message{};    ///< Empty unless a key signed it, be that one refused.
};

[[nodiscard]] KeyringScan unpack(const Keyring& keys, ByteView payload, const UntruncateOptions& options = {},
                                 const TrustOptions& trust = {});

/// `Unpacker` under a keyring, which must outlive it. `now` stands in for the system's clock.
class KeyringUnpacker {
public:
    explicit KeyringUnpacker(const Keyring& keys, const UntruncateOptions& options = {},
                             const TrustOptions& trust = {});
    KeyringUnpacker(KeyringUnpacker&&) noexcept;
    KeyringUnpacker& operator=(KeyringUnpacker&&) noexcept;
    ~KeyringUnpacker();

    void check(ByteView payload) const;
    [[nodiscard]] KeyringScan unpack(ByteView payload, Time now = current_time());
    [[nodiscard]] std::vector<std::optional<KeyringScan>> unpack_shallow(std::span<const ByteView> payloads,
                                                                         Time now = current_time());
    [[nodiscard]] KeyringScan unpack_deep(ByteView payload, Time now = current_time());

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace edhs
