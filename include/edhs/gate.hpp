// A gate: it verifies scanned payloads under a keyring, and admits each message once. See docs/qr.md.
#pragma once

#include "edhs/keyring.hpp"
#include "edhs/list.hpp"
#include "edhs/payload.hpp"

namespace edhs {

enum class ScanStatus : std::uint8_t { valid, duplicate, invalid, malformed };

inline constexpr std::string_view kScanStatusNames[] = {"valid", "duplicate", "invalid", "malformed"};

struct ScanAnswer {
    std::uint64_t line = 0;
    ScanStatus status = ScanStatus::malformed;

    // If it is valid or a duplicate. The key lives in the gate.
    const TrustedKey* key = nullptr;
    unsigned bits = 0;
    Bytes message{};
    std::string first_seen{};  ///< For a duplicate; RFC 3339.

    /// If it is invalid or malformed, why.
    std::optional<Error> reason{};
    /// If it is invalid: whether a key of the ring did sign it, but may not vouch for it now.
    bool key_refused = false;
};

struct GateOptions {
    /// The context must outlive the gate. `progress` is for deep searches; its calls come on any thread, but
    /// overlap neither each other nor those that give answers.
    UntruncateOptions search{};
    std::optional<PayloadEncoding> encoding{};
    /// Stands in for the present when keys' dates are judged.
    std::optional<Time> at{};
    /// Lets keys of SSH, minisign and signify take part, as in `TrustOptions`.
    std::optional<SignatureFormat> format{};
    /// The SQLite database of the messages that were admitted. It is made if it is not there, and may be
    /// shared by several gates. Without one, nothing is a duplicate.
    std::optional<std::string> seen{};
};

/// For one thread at a time. A message is on disk before it is answered as valid. If the database cannot be
/// used, every member throws `Error` rather than answer.
class Gate {
public:
    /// The most scans that are recorded and not yet answered.
    static constexpr std::size_t kMostUnanswered = 1024;

    /// Is given the next answers, and the fraction of a file that is done. Calls never overlap.
    using Callback = std::function<void(std::span<const ScanAnswer> answers, double fraction)>;

    explicit Gate(Keyring keys, const GateOptions& options = {});
    Gate(Gate&&) noexcept;
    Gate& operator=(Gate&&) noexcept;
    ~Gate();

    /// Answers one payload, in any form that `decode_payload` takes.
    [[nodiscard]] ScanAnswer scan(std::string_view saved);

    /// Answers each line that is not empty, in order, and without waiting for the next. A line holds a
    /// payload as text. An input without any is an `Error`.
    void scan_lines(const ListInput& input, const Callback& take);

    class State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace edhs
