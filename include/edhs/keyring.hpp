// The public keys that a verifier trusts, with what each may sign and when. See docs/signing.md.
#pragma once

#include <unordered_map>

#include "edhs/protocol.hpp"
#include "edhs/time.hpp"

namespace edhs {

struct TrustedKey {
    PublicKey public_key;
    KeyFormat format = KeyFormat::pem;        ///< It decides the protocol.
    std::optional<KeyId> id{};                ///< minisign's and signify's.
    std::string origin{};                     ///< What the caller called the key's file.
    std::string principals{};                 ///< An allowed signer's names: OpenSSH's patterns, with commas.
    std::string label{};                      ///< A JWK's `kid`, or an OpenSSH key's comment.
    std::optional<std::string> namespaces{};  ///< Patterns too. Such a key takes SSH signatures alone.
    std::optional<Time> valid_after{};        ///< The first second in which the key is good.
    std::optional<Time> valid_before{};       ///< The last.

    /// Whether its file calls it minisign's. A bare line of base64 may as well be signify's.
    bool says_minisign = false;

    /// Whom a valid signature is from; may be empty.
    [[nodiscard]] const std::string& signer() const noexcept {
        return principals.empty() ? label : principals;
    }

    /// Why the key may not vouch for a signature at the time `at`, as a phrase for people; empty if it may.
    /// Only an SSH signature has a `name_space`.
    [[nodiscard]] std::string refusal(Time at, std::optional<std::string_view> name_space = {}) const;
};

/// The longest file of keys that is read.
inline constexpr std::size_t kKeyringTextLimit = 16 << 20;

/// Keys in the order in which they were added. One key may be there several times, with other names or
/// limits. The const members may be called from many threads; the others invalidate pointers to keys.
class Keyring {
public:
    /// Adds the keys of a file: one key in any format, or allowed signers, authorized_keys, a JWK Set, or PEM
    /// keys in a row. Returns how many it passed over because edhs cannot use them. Throws `Error`, and adds
    /// nothing, if the file is malformed or has no key that can be used.
    std::size_t add(ByteView text, const std::string& origin = {}, const KeyReadOptions& options = {});
    void add(TrustedKey key);

    /// Keeps only the keys whose principals match `name`, or, where there are none, whose label is `name`.
    /// Throws `Error`, and changes nothing, if there is none.
    void keep_signer(std::string_view name);

    /// For callers that know bare signatures alone: keeps only the keys that take them, by `key_takes`, and
    /// returns how many went. Throws `Error` of the kind `wrong_protocol`, and changes nothing, if none does.
    std::size_t keep_bare(bool format_named);

    [[nodiscard]] std::span<const TrustedKey> keys() const noexcept { return keys_; }
    [[nodiscard]] bool empty() const noexcept { return keys_.empty(); }

    /// The entries of one key, in constant time. A P-256 point may be compressed on either side.
    [[nodiscard]] std::vector<const TrustedKey*> find(const PublicKey& key) const;
    /// The keys that have this id, in constant time.
    [[nodiscard]] std::vector<const TrustedKey*> find(const KeyId& id) const;

    struct Permit {
        const TrustedKey* key = nullptr;  ///< Verify under this key.
        std::string refusal{};            ///< If there is none, the signature is invalid for this reason.
    };
    /// The first entry of `key` that may make a bare signature at the time `at`. It takes constant time, and
    /// allocates nothing if there is one. The protocol is for `keep_bare` to see to.
    [[nodiscard]] Permit permit_bare(const PublicKey& key, Time at) const;

    /// The scheme to hold options against: Ed25519 if any key is, else Ed448, else P-256. Each takes all the
    /// options of those after it, so an option is refused only if no key has a use for it.
    [[nodiscard]] Scheme leading_scheme() const noexcept;

private:
    template <class Test>
    std::size_t keep_if(Test test);
    [[nodiscard]] std::span<const std::size_t> near(ByteView bytes) const;

    std::vector<TrustedKey> keys_;
    std::unordered_map<std::size_t, std::vector<std::size_t>> places_by_hash_;  // Of keys, and of ids.
};

/// Whether the keys are one, though a P-256 point may be compressed in either.
[[nodiscard]] bool is_same_key(const PublicKey& a, const PublicKey& b) noexcept;

}  // namespace edhs
