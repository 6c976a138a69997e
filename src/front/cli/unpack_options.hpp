// The options that unpack shares with the gates.
#pragma once

#include "cli/keyring_options.hpp"
#include "cli/rule_options.hpp"
#include "cli/search_options.hpp"
#include "cli/signature_options.hpp"

namespace edhs::cli {

/// The keys, and how to search.
class UnpackOptions {
public:
    explicit UnpackOptions(unsigned default_max_bits) : default_max_bits_(default_max_bits) {}

    void describe(Usage& usage);

    [[nodiscard]] RuleOptions& rules() { return rules_; }
    [[nodiscard]] const RuleOptions& rules() const { return rules_; }
    [[nodiscard]] const KeyringOptions& keys() const { return keys_; }
    /// All files that are read, for `refuse_shared_stdin` and `refuse_to_overwrite`.
    [[nodiscard]] Texts paths() const;

    [[nodiscard]] Keyring load_keys() const;
    /// With the rules loaded.
    [[nodiscard]] GateOptions gate_options(const Keyring& keys) const;

private:
    unsigned default_max_bits_;
    SignatureFormatOption signature_format_;
    Text encoding_;
    KeyringOptions keys_;
    RuleOptions rules_;
    SearchOptions search_;
    ThreadsOption threads_;
};

/// Says on stderr if some of the gate's keys cannot check its tickets.
void note_idle_keys(const Gate& gate);

}  // namespace edhs::cli
