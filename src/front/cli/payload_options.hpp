// The options that the commands for one payload share with those for many.
#pragma once

#include "cli/console.hpp"
#include "cli/keyring_options.hpp"
#include "cli/options.hpp"
#include "cli/search_options.hpp"
#include "edhs/gate.hpp"
#include "edhs/pack_list.hpp"
#include "edhs/qr.hpp"

namespace edhs::cli {

/// Of pack and batch-pack: --bits, --fit, --max-bits, --fold, --encoding, --url, --qr-level and --qr-scale.
class PackOptions {
public:
    void describe(Usage& usage);

    /// Throws if the flags contradict each other.
    [[nodiscard]] PackStyle style() const;

    [[nodiscard]] bool has_scale() const { return scale_.has_value(); }
    [[nodiscard]] unsigned scale() const {
        return static_cast<unsigned>(scale_.value_or(QrCode::kDefaultScale));
    }

private:
    Text encoding_, url_, level_;
    Number bits_, max_bits_, scale_;
    bool fit_ = false;
    bool fold_ = false;
};

/// Tells an issuer who drops so many bits what readers need for that, if anything.
void note_depth_for_readers(unsigned bits);

/// --sig-format raw, by which a key of another protocol makes or takes a payload's bare signature.
void describe_crossing_over(Usage& usage, Text& format);

/// Of unpack and batch-unpack: the keys, and how to search.
class UnpackOptions {
public:
    void describe(Usage& usage);

    /// The files that `gate` reads, for `refuse_shared_stdin` and `refuse_to_overwrite`.
    [[nodiscard]] Texts paths() const;

    /// The gate refers to this object and to `progress`.
    [[nodiscard]] Gate gate(Progress& progress, const Text& seen = {});

private:
    Text signature_format_, encoding_;
    Number max_bits_;
    bool fold_ = false;
    KeyringOptions keys_;
    SearchOptions search_;
    ThreadsOption threads_;
    DomainOptions domain_;
    PolicyOption policy_;
};

}  // namespace edhs::cli
