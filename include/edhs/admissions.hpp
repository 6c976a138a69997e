// The database of whom gates have admitted: the head count, undoing, and merging what a phone did by itself.
// See docs/qr.md.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "edhs/types.hpp"

namespace edhs {

namespace ticket {
class Database;
}

/// An admission, or what became of one. Times are RFC 3339, and all but the message may be empty.
struct Admission {
    enum class Status : std::uint8_t {
        valid,
        undone,
        twice,  ///< A phone that was cut off let the message in, though another admission stood.
    };

    Status status = Status::valid;
    Bytes message{};
    std::string signer{};  ///< The key's name, or else its file's.
    std::string first_seen{};
    std::string gate{};
    std::string undone_at{};
    std::string undone_gate{};
    std::string id{};  ///< Of the scan, or of the undoing.
};

inline constexpr std::string_view kAdmissionStatusNames[] = {"valid", "undone", "twice"};

/// The most bytes in a gate's name, and in a scan's id.
inline constexpr std::size_t kMaxGateName = 128;

/// A line of JSON Lines, as a phone exports it.
[[nodiscard]] std::string to_json(const Admission& admission);

/// Reads such lines. Throws `Error` for the first that is faulty.
[[nodiscard]] std::vector<Admission> read_admissions(ByteView saved);

struct AdmissionList {
    std::vector<Admission> entries;  ///< The oldest first.
    std::uint64_t cursor = 0;        ///< Give it to `history` for what happens next.
};

struct HeadCount {
    struct AtGate {
        std::string gate;
        std::uint64_t admitted;
    };

    std::uint64_t admitted = 0;  ///< Less those that were undone.
    std::vector<AtGate> gates{};
    std::uint64_t twice = 0;
};

struct MergeReport {
    struct Twice {
        Admission standing, again;
    };

    std::uint64_t added = 0, undone = 0;
    std::uint64_t known = 0;  ///< Entries that changed nothing.
    std::vector<Twice> twice{};
};

[[nodiscard]] std::string to_json(const HeadCount& count);
[[nodiscard]] std::string to_json(const MergeReport& report);

/// Many threads and processes may use one database at once. A change is on disk when its call returns. If the
/// database cannot be used, members throw `Error` and change nothing.
class Admissions {
public:
    /// Opens a gate's database. With `create`, it is made if it is not there.
    explicit Admissions(const std::string& path, bool create = false);

    [[nodiscard]] HeadCount count() const;

    /// The admissions that stand.
    [[nodiscard]] AdmissionList list() const;

    /// Up to `most` of the things that happened after `cursor`, where 0 is the beginning. Nothing if the
    /// database never reached that cursor, as when a backup was put back.
    [[nodiscard]] std::optional<AdmissionList> history(std::uint64_t cursor, std::size_t most) const;

    /// Lets `what.message` in again, and tells whether it was in. The history keeps both. To repeat an `id`
    /// changes nothing. An `undone_at` spares an admission that came after it; by default it is now.
    bool undo(const Admission& what);

    /// Adds admissions and undoings from elsewhere, in order. To merge them again changes nothing.
    MergeReport merge(std::span<const Admission> entries);

    /// The secret of this database's stewards. It is made at the first call, or anew with `renew`.
    [[nodiscard]] std::string token(bool renew = false);

private:
    friend class Gate;
    explicit Admissions(std::shared_ptr<ticket::Database> database) : database_(std::move(database)) {}

    std::shared_ptr<ticket::Database> database_;
};

}  // namespace edhs
