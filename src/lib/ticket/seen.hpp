// A gate's memory: what makes a valid scan an admission or a duplicate.
#pragma once

#include <chrono>
#include <condition_variable>

#include "edhs/gate.hpp"
#include "ticket/database.hpp"

namespace edhs::ticket {

/// Many threads may call it at once. If a member throws, it has stored nothing, and its answers must not be
/// given.
class Seen {
public:
    Seen(const std::string& path, bool create);

    [[nodiscard]] const std::shared_ptr<Database>& database() const { return database_; }

    /// Stores the messages of the valid answers, and makes duplicates of those that were there. When it
    /// returns, they are on disk.
    void admit(std::span<ScanAnswer> answers, const std::string& gate);

    /// The same for one scan of `text`, which gets its first answer if its id is known.
    void admit(ScanAnswer& answer, std::string_view text, const std::string& gate, const std::string& id);

    void take_back(std::span<const ScanAnswer> answers);

private:
    struct Waiting;

    void commit(std::span<Waiting* const> group) noexcept;
    void answer_once(Waiting& scan, const std::string& now);
    void record(ScanAnswer& answer, const std::string& now, const std::string& gate, const std::string& id);

    std::shared_ptr<Database> database_;

    std::mutex mutex_;  // Guards the rest.
    std::condition_variable committed_, arrived_;
    std::vector<Waiting*> queue_;
    bool is_committing_ = false;
    std::size_t company_ = 0;  // The scans that were under way when the last commit ended.
    std::chrono::steady_clock::time_point patience_;
};

}  // namespace edhs::ticket
