// The options that unpack shares with the gates.
#pragma once

#include "cli/console.hpp"
#include "cli/keyring_options.hpp"
#include "cli/options.hpp"
#include "cli/search_options.hpp"
#include "cli/signature_options.hpp"
#include "edhs/gate.hpp"

namespace edhs::cli {

/// Of unpack and batch-unpack: the keys, and how to search.
class UnpackOptions {
public:
    void describe(Usage& usage);

    /// The files that `gate` reads, for `refuse_shared_stdin` and `refuse_to_overwrite`.
    [[nodiscard]] Texts paths() const;

    /// The gate refers to this object and to `progress`.
    [[nodiscard]] Gate gate(Progress& progress, const Text& seen = {});

private:
    Text encoding_;
    SignatureFormatOption signature_format_;
    Number max_bits_;
    bool fold_ = false;
    KeyringOptions keys_;
    SearchOptions search_;
    ThreadsOption threads_;
    DomainOptions domain_;
    PolicyOption policy_;
};

}  // namespace edhs::cli
