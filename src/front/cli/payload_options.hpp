// How pack and batch-pack write payloads.
#pragma once

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "edhs/pack_list.hpp"
#include "edhs/qr.hpp"

namespace edhs::cli {

/// The value of --encoding.
std::optional<PayloadEncoding> payload_encoding(const Text& name);

/// --bits, --fit, --max-bits, --fold, --encoding, --url, --qr-level and --qr-scale.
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

}  // namespace edhs::cli
