#include "ticket/seen.hpp"

#include <algorithm>
#include <utility>

#include "base/names.hpp"
#include "edhs/codec.hpp"
#include "hash/sha2.hpp"

namespace edhs::ticket {

struct Seen::Waiting {
    ScanAnswer& answer;
    const std::string& gate;
    const std::string& id;
    std::string digest;
    std::exception_ptr failure{};
    bool is_done = false;
};

Seen::Seen(const std::string& path, bool create) : database_(std::make_shared<Database>(path, create)) {
    database_->claim_name();
}

void Seen::admit(std::span<ScanAnswer> answers, const std::string& gate) {
    if (std::ranges::find(answers, ScanStatus::valid, &ScanAnswer::status) == answers.end()) return;
    database_->write([&] {
        const std::string now = format_time(current_time());
        for (ScanAnswer& answer : answers) {
            if (answer.status == ScanStatus::valid) record(answer, now, gate, {});
        }
    });
}

// A commit waits for the disk, however little it writes. So the scans that come during one go into the next
// together, and the first of their threads to find the disk free commits for all. In a rush, those that were
// just answered are about to come again: they are given a quarter of a commit's time to join.
void Seen::admit(ScanAnswer& answer, std::string_view text, const std::string& gate, const std::string& id) {
    using Clock = std::chrono::steady_clock;
    if (answer.status != ScanStatus::valid && id.empty()) return;
    Waiting scan{answer, gate, id, to_hex(Sha256::of(bytes_of(text)))};
    std::unique_lock lock(mutex_);
    queue_.push_back(&scan);
    if (queue_.size() == company_) arrived_.notify_one();
    committed_.wait(lock, [&] { return scan.is_done || !is_committing_; });
    if (!scan.is_done) {
        is_committing_ = true;
        arrived_.wait_until(lock, patience_, [&] { return queue_.size() >= company_; });
        const std::vector<Waiting*> group = std::exchange(queue_, {});
        lock.unlock();
        const Clock::time_point start = Clock::now();
        commit(group);
        const Clock::time_point end = Clock::now();
        lock.lock();
        for (Waiting* each : group) each->is_done = true;
        company_ = group.size() + queue_.size();
        patience_ = end + std::min<Clock::duration>((end - start) / 4, std::chrono::milliseconds(10));
        is_committing_ = false;
        committed_.notify_all();
    }
    if (scan.failure) std::rethrow_exception(scan.failure);
}

void Seen::commit(std::span<Waiting* const> group) noexcept {
    try {
        database_->write([&] {
            const std::string now = format_time(current_time());
            for (Waiting* scan : group) answer_once(*scan, now);
        });
    } catch (...) {
        for (Waiting* scan : group) scan->failure = std::current_exception();
    }
}

void Seen::answer_once(Waiting& scan, const std::string& now) {
    ScanAnswer& answer = scan.answer;
    if (Database::Query first = database_->query(
            "SELECT payload_sha256, status, key, signer, bits, message, first_seen, gate, reason "
            "FROM answers WHERE scan = ?",
            scan.id);
        first.next()) {
        if (first.text(0) != scan.digest) {
            scan.failure =
                std::make_exception_ptr(Error(ErrorKind::exists, "this id was used for another payload",
                                              "give each scan an id of its own"));
            return;
        }
        answer = {.status = parse_name<ScanStatus>(kScanStatusNames, first.text(1), "status"),
                  .key = first.text(2),
                  .signer = first.text(3),
                  .bits = static_cast<unsigned>(first.number(4)),
                  .message = first.bytes(5),
                  .first_seen = first.text(6),
                  .gate = first.text(7)};
        if (answer.status == ScanStatus::refused) answer.reason = Error(ErrorKind::malformed, first.text(8));
        return;
    }
    if (answer.status == ScanStatus::valid) record(answer, now, scan.gate, scan.id);
    // A forgery gets the same answer anyway, and must not fill the disk.
    if (scan.id.empty() || !answer.is_genuine()) return;
    database_->change("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", scan.id, scan.digest,
                      kScanStatusNames[static_cast<std::size_t>(answer.status)], answer.message, answer.key,
                      answer.signer, answer.bits, answer.first_seen, answer.gate,
                      std::string_view(answer.reason ? answer.reason->what() : ""));
}

void Seen::record(ScanAnswer& answer, const std::string& now, const std::string& gate,
                  const std::string& id) {
    if (database_->change("INSERT INTO seen (message, first_seen, key, signer, bits, gate, scan) "
                          "VALUES (?, ?, ifnull(?, ''), ?, ?, ?, ?) ON CONFLICT (message) DO NOTHING",
                          answer.message, now, answer.key, answer.signer, answer.bits, gate, id)) {
        if (id.empty()) return;
    } else {
        answer.status = ScanStatus::duplicate;
    }
    Database::Query standing =
        database_->query("SELECT first_seen, gate FROM seen WHERE message = ?", answer.message);
    standing.next();
    answer.first_seen = standing.text(0);
    answer.gate = standing.text(1);
}

void Seen::take_back(std::span<const ScanAnswer> answers) {
    const auto forget = [&](bool leaves_trace) {
        for (auto answer = answers.rbegin(); answer != answers.rend(); ++answer) {
            if (answer->status != ScanStatus::valid) continue;
            const bool was_in = database_->change("DELETE FROM seen WHERE message = ?", answer->message);
            if (leaves_trace || !was_in) continue;
            for (int row = 0; row < 2; ++row) {  // The undoing, and the admission.
                database_->change(
                    "DELETE FROM history WHERE id = "
                    "(SELECT id FROM history WHERE message = ? ORDER BY id DESC LIMIT 1)",
                    answer->message);
            }
        }
    };
    try {
        database_->write([&] { forget(true); });
    } catch (const Error&) {
        // The disk that had no room for the answers may have none for a journal, or for more history.
        database_->write_in_place([&] { forget(false); });
    }
}

}  // namespace edhs::ticket
