#pragma once

#include "edhs/gate.hpp"
#include "trust/rule.hpp"

namespace edhs::ticket {

/// From a scan's text to its answer, as far as the signature decides that. For one thread at a time.
class ScanReader {
public:
    /// `keys` and `options` must outlive this object.
    ScanReader(const TrustRule& keys, const GateOptions& options);

    enum class Form : std::uint8_t { line, file };

    /// The payload; or nothing, with `answer` saying why.
    std::optional<Bytes> decode(std::string_view text, Form form, ScanAnswer& answer);

    Unpacker& unpacker() { return unpacker_; }

    /// Makes `answer` valid or invalid, from what `unpacker` found for `payload`, which `text` spells.
    void conclude(Scan scan, ByteView payload, std::string_view text, ScanAnswer& answer);

private:
    std::optional<Error> known_mistake(std::string_view text);
    bool verifies_in_swapped_case(std::string_view text);

    std::vector<const TrustedKey*> keys_;  // Each public key once.
    const GateOptions& options_;
    Scheme leading_scheme_;
    Unpacker unpacker_;
};

}  // namespace edhs::ticket
