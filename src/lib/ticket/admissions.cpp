#include "edhs/admissions.hpp"

#include "base/names.hpp"
#include "base/random.hpp"
#include "edhs/codec.hpp"
#include "ticket/admission_json.hpp"
#include "ticket/database.hpp"

namespace edhs {
namespace {

using ticket::Database;

/// From the columns message, signer, first_seen and gate.
Admission admission_in(const Database::Query& row) {
    return {.message = row.bytes(0), .signer = row.text(1), .first_seen = row.text(2), .gate = row.text(3)};
}

std::uint64_t last_cursor(Database& database) {
    return database.number("SELECT seq FROM sqlite_sequence WHERE name = 'history'");
}

/// Whether the database has this very admission, standing or not. An id tells. Without one, its time and its
/// gate do, unless the database's has no gate.
bool knows_admission(Database& database, const Admission& entry) {
    return database
        .query(
            "SELECT 1 FROM (SELECT first_seen, gate, scan FROM seen WHERE message = ?1 UNION ALL "
            "SELECT first_seen, gate, scan FROM history WHERE message = ?1 AND status != 'valid') "
            "WHERE CASE WHEN ?2 NOT NULL AND scan NOT NULL THEN scan = ?2 ELSE first_seen = ?3 AND "
            "ifnull(gate, ?4) IS ?4 END",
            entry.message, entry.id, entry.first_seen, entry.gate)
        .next();
}

void merge_admission(Database& database, const Admission& entry, MergeReport& report) {
    if (knows_admission(database, entry)) {
        ++report.known;
    } else if (database.change("INSERT INTO seen (message, signer, first_seen, gate, scan, key, bits) "
                               "VALUES (?, ?, ?, ?, ?, '', 0) ON CONFLICT (message) DO NOTHING",
                               entry.message, entry.signer, entry.first_seen, entry.gate, entry.id)) {
        ++report.added;
    } else {
        database.change(
            "INSERT INTO history (status, message, signer, first_seen, gate, scan) "
            "VALUES ('twice', ?, ?, ?, ?, ?)",
            entry.message, entry.signer, entry.first_seen, entry.gate, entry.id);
        Database::Query standing = database.query(
            "SELECT message, coalesce(signer, key), first_seen, gate FROM seen WHERE message = ?",
            entry.message);
        standing.next();
        report.twice.push_back({admission_in(standing), entry});
    }
}

bool knows_undoing(Database& database, const Admission& entry) {
    return database
        .query(
            "SELECT 1 FROM history WHERE message = ?1 AND status != 'valid' AND undone_at NOT NULL AND "
            "CASE WHEN ?2 NOT NULL THEN undo = ?2 ELSE first_seen = ?3 AND undone_at = ?4 END",
            entry.message, entry.id, entry.first_seen, entry.undone_at)
        .next();
}

/// A guest who leaves after a second entry leaves the first one standing.
bool undo_second_entry(Database& database, const Admission& entry) {
    return database.change(
        "UPDATE history SET undone_at = ?2, undo = ?5, undone_gate = ?6 WHERE message = ?1 AND status != "
        "'valid' AND "
        "status = 'twice' AND undone_at IS NULL AND first_seen = ?3 AND gate IS ?4 AND NOT EXISTS "
        "(SELECT 1 FROM seen WHERE message = ?1 AND first_seen = ?3 AND gate IS ?4)",
        entry.message, entry.undone_at, entry.first_seen, entry.gate, entry.id, entry.undone_gate);
}

/// An undoing may arrive late. What then seemed a second entry after it was the guest's return, and stands.
void admit_return(Database& database, const Admission& entry) {
    database.change(
        "INSERT INTO seen (message, signer, first_seen, gate, scan, key, bits) "
        "SELECT message, signer, first_seen, gate, scan, '', 0 FROM history AS again "
        "WHERE message = ?1 AND status != 'valid' AND status = 'twice' AND undone_at IS NULL AND first_seen "
        "> ?2 "
        "AND NOT EXISTS (SELECT 1 FROM history WHERE message = ?1 AND status != 'valid' AND status = "
        "'undone' "
        "AND first_seen = again.first_seen AND gate IS again.gate) ORDER BY first_seen LIMIT 1",
        entry.message, entry.undone_at);
}

/// Clocks differ, so the admission that an entry names by its time is undone even if it seems the later.
bool apply_undoing(Database& database, const Admission& entry) {
    if (undo_second_entry(database, entry)) return true;
    if (!database.change(
            "DELETE FROM seen WHERE message = ?1 AND (?2 IS NULL OR first_seen <= ?2 OR first_seen = ?3)",
            entry.message, entry.undone_at, entry.first_seen)) {
        return false;
    }
    database.change(
        "UPDATE history SET undone_at = ifnull(?, undone_at), undone_gate = ?, undo = ? "
        "WHERE id = (SELECT max(id) FROM history)",
        entry.undone_at, entry.undone_gate, entry.id);
    admit_return(database, entry);
    return true;
}

}  // namespace

Admissions::Admissions(const std::string& path, bool create)
    : database_(std::make_shared<Database>(path, create)) {}

HeadCount Admissions::count() const {
    HeadCount count;
    database_->read([&] {
        Database::Query rows =
            database_->query("SELECT gate, count(*) FROM seen GROUP BY gate ORDER BY gate");
        while (rows.next()) {
            count.gates.push_back({rows.text(0), rows.number(1)});
            count.admitted += rows.number(1);
        }
        count.twice =
            database_->number("SELECT count(*) FROM history WHERE status != 'valid' AND status = 'twice'");
    });
    return count;
}

AdmissionList Admissions::list() const {
    AdmissionList list;
    database_->read([&] {
        Database::Query rows = database_->query(
            "SELECT message, coalesce(signer, key), first_seen, gate, scan FROM seen ORDER BY first_seen");
        while (rows.next()) list.entries.emplace_back(admission_in(rows)).id = rows.text(4);
        list.cursor = last_cursor(*database_);
    });
    return list;
}

std::optional<AdmissionList> Admissions::history(std::uint64_t cursor, std::size_t most) const {
    std::optional<AdmissionList> list;
    database_->read([&] {
        if (cursor > last_cursor(*database_)) return;
        list = {.entries = {}, .cursor = cursor};
        Database::Query rows = database_->query(
            "SELECT message, signer, first_seen, gate, status, undone_at, undone_gate, "
            "CASE status WHEN 'undone' THEN undo ELSE scan END, id FROM history WHERE id > ? ORDER BY id",
            cursor);
        while (list->entries.size() < most && rows.next()) {
            Admission& entry = list->entries.emplace_back(admission_in(rows));
            entry.status = parse_name<Admission::Status>(kAdmissionStatusNames, rows.text(4), "status");
            entry.undone_at = rows.text(5);
            entry.undone_gate = rows.text(6);
            entry.id = rows.text(7);
            list->cursor = rows.number(8);
        }
    });
    return list;
}

bool Admissions::undo(const Admission& what) {
    Admission entry = what;
    entry.status = Admission::Status::undone;
    ticket::normalise(entry);
    bool was_in = false;
    database_->write([&] {
        // One that found nobody in is not in the history, and must find nobody when it is repeated.
        const std::string idle = "undo " + entry.id;
        if (database_->query("SELECT 1 FROM answers WHERE scan = ? AND status = 'not in'", idle).next())
            return;
        was_in = knows_undoing(*database_, entry) || apply_undoing(*database_, entry);
        if (was_in || entry.id.empty()) return;
        database_->change(
            "INSERT OR IGNORE INTO answers (scan, payload_sha256, status, message) VALUES (?, '', 'not in', "
            "?)",
            idle, entry.message);
    });
    return was_in;
}

MergeReport Admissions::merge(std::span<const Admission> entries) {
    MergeReport report;
    database_->write([&] {
        for (Admission entry : entries) {
            ticket::normalise(entry);
            if (entry.status != Admission::Status::undone) {
                merge_admission(*database_, entry, report);
                if (entry.undone_at.empty()) continue;
                entry.id.clear();  // A second entry has its undoing in the same line, but not that one's id.
            }
            ++(!knows_undoing(*database_, entry) && apply_undoing(*database_, entry) ? report.undone
                                                                                     : report.known);
        }
    });
    return report;
}

std::string Admissions::token(bool renew) {
    std::string token;
    if (!renew) database_->read([&] { token = database_->setting("token"); });
    if (!token.empty()) return token;
    database_->write([&] {
        token = database_->setting("token");
        if (!token.empty() && !renew) return;
        std::array<std::uint8_t, 16> random{};
        fill_random(random);
        token = to_hex(random);
        database_->hide_from_others();
        database_->set("token", token);
    });
    return token;
}

}  // namespace edhs
