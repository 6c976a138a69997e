// Signing and verifying with signature files: bare ones, minisign's, signify's and OpenSSH's. The key decides
// which of them it writes and takes; see `TrustOptions`.
#pragma once

#include <functional>

#include "edhs/keyring.hpp"
#include "edhs/verify.hpp"

namespace edhs {

/// Takes a stream piece by piece.
using Sink = std::function<void(ByteView)>;

/// An option that the format has no use for is an error.
struct SigningOptions {
    std::optional<SignatureFormat> format{};  ///< By default the key's own, or hex.
    std::optional<Domain> domain{};           ///< Bare.
    unsigned dropped_bits = 0;                ///< Bare; see edhs/truncate.hpp.
    bool fold = false;
    std::optional<std::string> name_space{};       ///< sshsig; "file" by default.
    std::optional<std::string> trusted_comment{};  ///< minisign; by default the time and the file's name.
    bool legacy = false;                           ///< minisign: sign the message itself, not its hash.
    bool embedded = false;                         ///< signify: put the message after the signature.
    /// Any format takes this. From a path such as keys/NAME.sec, signify's comment tells to use NAME.pub.
    std::string key_path{};
};

/// Writes signature files. It may be called from many threads.
class FileSigner {
public:
    /// `key` and the domain's context must outlive the object. Throws `Error` if the key has no secret, or
    /// the options do not suit it.
    explicit FileSigner(const KeyFile& key, SigningOptions options = {});
    explicit FileSigner(KeyFile&& key, SigningOptions options = {}) = delete;

    /// The whole file. `path` is the message's, for minisign's trusted comment.
    [[nodiscard]] Bytes sign(Message message, std::string_view path = {}) const;
    /// The same, without holding an embedded message in memory.
    void sign(Message message, std::string_view path, const Sink& write) const;

    /// What follows a file's name in that of its signature: .minisig for minisign, and otherwise .sig.
    [[nodiscard]] std::string suffix() const;
    /// Throws `Error`, of the kind `exists`, if the file at `path` is a signature that this key could not
    /// make again: OpenPGP's, or one that names another key. Returns whether it is one that names this key.
    bool check_replaceable(const std::string& path) const;

private:
    const KeyFile* key_;
    SigningOptions options_;
};

/// Whether `file` reads as a signature in any format, whole or truncated. It says nothing of validity.
[[nodiscard]] bool is_signature_file(Message file);

/// `domain` and `name_space` are errors with a signature that cannot enforce them. The other options are
/// errors if no key has a use for them.
struct CheckOptions {
    std::optional<SignatureFormat> format{};  ///< As in `TrustOptions`.
    std::optional<Domain> domain{};           ///< Bare.
    std::optional<std::string> name_space{};  ///< sshsig; "file" by default.
    /// Under minisign's and signify's keys, only a prehashed signature is valid.
    bool refuse_legacy = false;
    Policy policy = Policy::standard;
    Method method = Method::automatic;
    std::optional<Time> at{};  ///< The time for the keys' dates; by default, that of each check.
};

struct CheckResult {
    const TrustedKey* key = nullptr;  ///< The key that it is valid under, if any. The checker owns it.
    std::string reason{};             ///< Otherwise why not, for people.
    std::string hint{};
    std::optional<std::string> trusted_comment{};  ///< Only once it has been verified.
    bool names_key = false;                        ///< Whether the signature claims to be by one of the keys.

    [[nodiscard]] bool valid() const noexcept { return key != nullptr; }
};

/// Verifies signature files under a keyring. The const members may be called from many threads. All throw
/// `Error` for a signature that is malformed, of a protocol that is none of the keys', or by a trusted key
/// that edhs cannot use.
class SignatureChecker {
public:
    /// The domain's context must outlive the object.
    explicit SignatureChecker(Keyring keyring, CheckOptions options = {});
    SignatureChecker(SignatureChecker&&) noexcept;
    SignatureChecker& operator=(SignatureChecker&&) noexcept;
    ~SignatureChecker();

    [[nodiscard]] const Keyring& keyring() const noexcept;

    /// Reads each of the two at most once. If `signature` embeds a message, that must be `message`.
    /// `signature_path`, if it ends in .minisig, says that the signature must have its trusted comment.
    [[nodiscard]] CheckResult check(Message signature, Message message,
                                    std::string_view signature_path = {}) const;

    /// Verifies the message that a signify signature embeds, and only then passes it to `write`. A long one
    /// waits in an unlinked file in TMPDIR.
    [[nodiscard]] CheckResult open_embedded(Message signature, const Sink& write,
                                            std::string_view signature_path = {}) const;

    /// `check` in two steps, so that many signatures are verified as a batch. `add` reads its arguments at
    /// once; if it throws, nothing is queued.
    void add(Message signature, Message message, std::string_view signature_path = {});
    /// Whether a longer queue would take more memory and save no time.
    [[nodiscard]] bool is_full() const noexcept;
    /// The results of all that is queued, in order.
    [[nodiscard]] std::vector<CheckResult> finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Verifies the file at `path`. Its signature is by default PATH.sig or PATH.minisig, whichever is valid.
/// The result's key lives in `keys`.
[[nodiscard]] CheckResult verify_file(const Keyring& keys, const std::string& path,
                                      const std::string& signature_path = {},
                                      const CheckOptions& options = {});

}  // namespace edhs
