// The options by which the commands that verify take their keys.
#pragma once

#include "cli/key_options.hpp"
#include "edhs/keyring.hpp"

namespace edhs::cli {

/// -r.
class RevokedOption {
public:
    void describe(Usage& usage);

    [[nodiscard]] const Texts& paths() const { return files_; }
    void apply(Keyring& keyring, const KeyReadingOptions& reading) const;

private:
    Texts files_;
};

/// -p, -P, -r, --signer, --at, --key-format and --scheme.
class KeyringOptions {
public:
    void describe(Usage& usage);

    /// Whether there is anything for `load` to take, or to refuse, besides revoked keys.
    [[nodiscard]] bool given() const { return !files_.empty() || !texts_.empty() || signer_ || at_; }
    [[nodiscard]] const KeyReadingOptions& reading() const { return reading_; }
    /// The files that `load` reads, for `refuse_shared_stdin` and `refuse_to_overwrite`.
    [[nodiscard]] Texts paths() const;

    /// The time to judge keys' dates at; empty for the present.
    [[nodiscard]] std::optional<Time> at() const;
    [[nodiscard]] TrustOptions trust(std::optional<SignatureFormat> named) const { return {named, at()}; }

    /// At least one key. Those that are passed over are counted on stderr.
    [[nodiscard]] Keyring load() const;
    /// The same for a command that knows bare signatures alone. Keys of SSH, minisign and signify count only
    /// if the user has `named` a format by `flag`, such as "--sig-format raw".
    [[nodiscard]] Keyring load_bare(std::optional<SignatureFormat> named, std::string_view flag) const;
    /// No keys, but what -r revokes.
    [[nodiscard]] Keyring load_revoked() const;

    /// For when `load` has failed: revokes in `earlier`, which it gave before, what the files that can still
    /// be read revoke or no longer hold.
    void withdraw_from(Keyring& earlier) const;

private:
    Texts files_, texts_;
    RevokedOption revoked_;
    Text signer_, at_;
    KeyReadingOptions reading_;
};

/// Whom a valid signature is from, for people: "the key team.pub" or "the key team.pub (alice@example.org)".
std::string signer_phrase(const TrustedKey& key);

}  // namespace edhs::cli
