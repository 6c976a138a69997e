// All of a gate but its memory: from a scan's text to its answer. The page runs this too, as WebAssembly, so
// it uses no file, thread or linked library.
#pragma once

#include "edhs/gate.hpp"

namespace edhs::ticket {

/// The keys and the rules in force. They never change, so threads share them.
struct Terms {
    /// `given` are joined by the rules of the ring. Throws `Error` if they contradict each other.
    Terms(Keyring ring, GateRules given, unsigned default_max_bits = kTicketBits);

    /// Throws `Error` unless the rules tell this event's tickets from all else that the keys have signed.
    /// Whoever admits must ask this first.
    void require_scope() const;

    /// Why a genuine message is turned away; empty if it is not.
    [[nodiscard]] std::string refusal(ByteView message) const;

    Keyring keys;
    GateRules rules;
};

/// For one thread at a time.
class Judge {
public:
    /// Names a known mistake in a text that was no valid payload.
    using Explain = std::optional<Error> (*)(std::string_view text);

    enum class Form : std::uint8_t { line, file };

    /// The rules are those of `terms`, not of `options`. Throws `Error` if no key can check a payload.
    Judge(std::shared_ptr<const Terms> terms, const GateOptions& options, Explain explain = nullptr);
    Judge(const Judge&) = delete;
    Judge& operator=(const Judge&) = delete;

    [[nodiscard]] const std::shared_ptr<const Terms>& terms() const { return terms_; }

    [[nodiscard]] ScanAnswer scan(std::string_view text, Form form = Form::line, Time now = current_time());

    /// Answers many lines at once, but for those that only the deep search of `scan` can answer.
    [[nodiscard]] std::vector<std::optional<ScanAnswer>> scan_shallow(std::span<const std::string_view> lines,
                                                                      Time now);

private:
    /// The payload; or nothing, with `answer` saying why.
    std::optional<Bytes> decode(std::string_view text, Form form, ScanAnswer& answer);
    ScanAnswer conclude(KeyringScan scan, ByteView payload, std::string_view text);
    std::optional<Error> known_mistake(std::string_view text);
    bool verifies_in_swapped_case(std::string_view text);

    std::shared_ptr<const Terms> terms_;
    SearchTable table_;
    std::optional<PayloadEncoding> encoding_;
    Explain explain_;
    KeyringUnpacker unpacker_;
};

}  // namespace edhs::ticket
