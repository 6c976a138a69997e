// A gate: it verifies scanned tickets under a keyring and its rules, and admits each message once. See
// docs/qr.md.
#pragma once

#include <atomic>

#include "edhs/admissions.hpp"
#include "edhs/keyring.hpp"
#include "edhs/list.hpp"
#include "edhs/payload.hpp"

namespace edhs {

/// What a gate admits, and how its tickets were made. A JWK Set may hold these beside its keys.
struct GateRules {
    using Digest = std::array<std::uint8_t, 32>;

    /// If there are any, a message must begin with one of them.
    std::vector<std::string> accept{};
    /// The SHA-256 digests of messages that are admitted no more, in any order.
    std::vector<Digest> cancelled{};

    std::optional<unsigned> max_bits{};  ///< The deepest search.
    std::optional<bool> fold{};
    std::optional<Bytes> context{};
    std::optional<Variant> variant{};
    std::optional<Policy> policy{};

    /// Of `context` and `variant`. It refers to this object.
    [[nodiscard]] Domain domain() const;

    /// Whether `message` passes `accept`.
    [[nodiscard]] bool accepts(ByteView message) const;

    /// Adds the digest of `message` to `cancelled`.
    void cancel(ByteView message);

    /// Adds the rules of the ring's JWK Sets, as a gate does by itself. Cancellations add up. Any other rule
    /// that is given twice must be the same, or this throws `Error`.
    void add(const Keyring& keys);

    /// A JSON object of the rules that are set: the members for `encode_jwk_set`.
    [[nodiscard]] std::string json() const;
};

enum class ScanStatus : std::uint8_t {
    valid,
    duplicate,
    invalid,    ///< No key of the ring signed it.
    malformed,  ///< It is no payload.
    refused,    ///< It is genuine, but a rule turns it away, or its key has expired or was revoked.
};

inline constexpr std::string_view kScanStatusNames[] = {"valid", "duplicate", "invalid", "malformed",
                                                        "refused"};

struct ScanAnswer {
    std::uint64_t line = 1;
    ScanStatus status = ScanStatus::malformed;

    // If it is genuine.
    std::string key{};     ///< The `origin` of its key.
    std::string signer{};  ///< The key's `signer`, which may be empty.
    unsigned bits = 0;
    Bytes message{};
    std::size_t place = 0;  ///< Of its key in the keyring.

    // The admission that stands: for a duplicate, and for a valid scan with an id.
    std::string first_seen{};  ///< RFC 3339.
    std::string gate{};        ///< May be empty.

    /// If it is refused, invalid or malformed, why.
    std::optional<Error> reason{};

    [[nodiscard]] bool is_genuine() const {
        return status != ScanStatus::invalid && status != ScanStatus::malformed;
    }
};

/// A line of JSON Lines, as `edhs batch-unpack --json` writes it.
[[nodiscard]] std::string to_json(const ScanAnswer& answer);

struct GateOptions {
    GateRules rules{};

    /// The database of admissions, which gates may share. It needs `rules.accept` or a context. Without one,
    /// nothing is a duplicate.
    std::optional<std::string> seen{};
    bool create = false;  ///< Whether to make the database if it is not there.
    std::string name{};   ///< Is stored with each admission.

    unsigned default_max_bits = kTicketBits;  ///< Where no rule gives `max_bits`.
    std::optional<PayloadEncoding> encoding{};
    TrustOptions trust{};

    unsigned threads = 1;
    SearchTable table = SearchTable();
    ProgressCallback progress{};  ///< Of each search. It may throw, and then the scan has no answer.
};

/// Where a scan comes from.
struct ScanSource {
    std::string gate{};  ///< Stands in for the gate's own name.
    /// If it is not empty, it is unique to this scan. To ask again with it gives the first answer, so an
    /// answer that was lost does not become a duplicate. With another payload that is an `Error` of the kind
    /// `exists`.
    std::string id{};
    bool is_text = false;  ///< It is never taken for a binary payload, as a line is not.
};

struct ScanLinesOptions {
    /// Is called after lines have come and before they are judged. It may `update` the gate.
    std::function<void()> before{};
    /// Once this is true, as a signal handler may make it, nothing more is admitted and the call returns.
    const std::atomic<bool>* stop = nullptr;
};

/// A message is on disk before it is answered as valid. If the database cannot be used, members throw `Error`
/// rather than answer. Many threads may call them at once, and their scans then share a write to the disk.
class Gate {
public:
    /// The most lines that are stored and not yet answered.
    static constexpr std::size_t kMostUnanswered = 1024;

    /// Is given the next answers, and the fraction of a file that is done. Calls never overlap.
    using Callback = std::function<void(std::span<const ScanAnswer> answers, double fraction)>;

    explicit Gate(Keyring keys, const GateOptions& options = {});
    Gate(Gate&&) noexcept;
    Gate& operator=(Gate&&) noexcept;
    ~Gate();

    /// Answers one payload, in any form that `decode_payload` takes.
    [[nodiscard]] ScanAnswer scan(std::string_view saved, const ScanSource& source = {});

    /// Answers each line that is not blank, in order, and without waiting for the next. A line holds a
    /// payload as text. An input without any is an `Error`.
    void scan_lines(const ListInput& input, const Callback& take, const ScanLinesOptions& options = {});

    /// Forgets the admissions among `answers`, which came from `scan_lines` and could not be passed on.
    void take_back(std::span<const ScanAnswer> answers);

    /// Replaces the keys and the rules for all later scans. If it throws `Error`, the old ones stay.
    void update(Keyring keys, GateRules rules);

    /// What is in force. The rules include those of the ring, and `max_bits` is set.
    [[nodiscard]] std::shared_ptr<const Keyring> keys() const;
    [[nodiscard]] std::shared_ptr<const GateRules> rules() const;

    /// The database, for the head count, undoing and merging. Throws `Error` if the gate has none.
    [[nodiscard]] Admissions admissions() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace edhs
