// What batch-unpack and edhs-gate share: their options, and a gate that follows its files.
#pragma once

#include <mutex>

#include "cli/file_watch.hpp"
#include "cli/unpack_options.hpp"

namespace edhs::cli {

struct GateFlags {
    Text seen, name;
    bool create = false;
    UnpackOptions unpacking{kTicketBits};

    void describe(Usage& usage, bool needs_database);
};

class RunningGate {
public:
    /// Opens the gate, and says on stderr where it stands. `flags` must outlive it.
    RunningGate(const GateFlags& flags, ProgressCallback progress);

    Gate& operator*() { return *gate_; }
    Gate* operator->() { return &*gate_; }
    [[nodiscard]] const TrustOptions& trust() const { return trust_; }

    /// Takes up the keys and cancellations that have changed, and says so. Where a file is faulty it says
    /// that, and keeps what it had, less what the other files withdraw. Any thread may call it.
    void refresh();

private:
    [[nodiscard]] std::string terms() const;

    const UnpackOptions& options_;
    std::mutex mutex_;
    FileWatch key_files_, cancellation_files_;
    GateRules rules_;  // Of the flags alone.
    TrustOptions trust_;
    std::optional<Gate> gate_;
};

/// For people, with the message last.
std::string twice_phrase(const MergeReport::Twice& twice);

/// From its first call on, SIGINT, SIGTERM and SIGHUP do nothing but make this true.
const std::atomic<bool>& stop_on_signals();

/// Ends the process by the signal that came, if any did.
void pass_on_signal();

}  // namespace edhs::cli
