#include "ticket/admission_json.hpp"

#include "base/names.hpp"
#include "base/saved_text.hpp"
#include "ticket/answer.hpp"
#include "ticket/json_object.hpp"

namespace edhs {
namespace ticket {

void check_source(std::string_view gate, std::string_view id) {
    if (gate.size() <= kMaxGateName && id.size() <= kMaxGateName) return;
    throw Error(ErrorKind::bad_argument,
                std::string(id.size() > kMaxGateName ? "a scan's id" : "a gate's name") + " has at most " +
                    std::to_string(kMaxGateName) + " bytes");
}

void normalise(Admission& entry) {
    check_source(entry.gate, entry.id);
    check_source(entry.undone_gate, {});
    if (entry.status != Admission::Status::undone && entry.first_seen.empty()) {
        throw Error(ErrorKind::malformed, "it has no first_seen", "give what the page exported");
    }
    for (std::string* time : {&entry.first_seen, &entry.undone_at}) {
        if (!time->empty()) *time = format_time(parse_time(*time));
    }
}

}  // namespace ticket

namespace {

Admission read_admission(std::string_view line) {
    const ticket::JsonObject object(line);
    Admission entry{.status = parse_name<Admission::Status>(
                        kAdmissionStatusNames, object.string("status").value_or("valid"), "status"),
                    .message = object.message(),
                    .signer = object.text("signer"),
                    .first_seen = object.text("first_seen"),
                    .gate = object.text("gate"),
                    .undone_at = object.text("undone_at"),
                    .undone_gate = object.text("undone_gate"),
                    .id = object.text("scan")};
    // Else each merging would undo whatever stands then.
    if (entry.status == Admission::Status::undone && entry.undone_at.empty()) {
        throw Error(ErrorKind::malformed, "it has no undone_at", "give what the page exported");
    }
    ticket::normalise(entry);
    return entry;
}

/// A JSON array of the objects that `add` fills, one for each item.
template <class Items, class Add>
std::string json_objects(const Items& items, Add add) {
    std::string list = "[";
    for (const auto& item : items) {
        JsonLine object(list);
        add(object, item);
        object.end();
        list.back() = ',';
    }
    if (!items.empty()) list.pop_back();
    return list + ']';
}

}  // namespace

std::vector<Admission> read_admissions(ByteView saved) {
    const std::string text = decode_text(saved);
    std::vector<Admission> entries;
    std::string_view rest = text;
    for (std::uint64_t number = 1; !rest.empty(); ++number) {
        const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
        const std::string_view line = without_byte_order_mark(rest.substr(0, end));
        rest.remove_prefix(std::min(rest.size(), end + (rest.substr(end, 2) == "\r\n" ? 2 : 1)));
        try {
            if (!stream::trim_blanks(line).empty()) entries.push_back(read_admission(line));
        } catch (const Error& error) {
            throw error.in("line " + std::to_string(number));
        }
    }
    return entries;
}

std::string to_json(const Admission& admission) {
    std::string text;
    JsonLine line(text);
    line.add("status", kAdmissionStatusNames[static_cast<std::size_t>(admission.status)]);
    ticket::add_message(line, admission.message);
    line.add("signer", admission.signer).add("first_seen", admission.first_seen).add("gate", admission.gate);
    if (admission.status == Admission::Status::undone || !admission.undone_at.empty()) {
        line.add("undone_at", admission.undone_at).add("undone_gate", admission.undone_gate);
    }
    if (!admission.id.empty()) line.add("scan", admission.id);
    line.end();
    return text;
}

std::string to_json(const HeadCount& count) {
    const std::string gates = json_objects(count.gates, [](JsonLine& object, const HeadCount::AtGate& each) {
        object.add("gate", each.gate).add("admitted", each.admitted);
    });
    std::string text;
    JsonLine(text).add("admitted", count.admitted).add_json("gates", gates).add("twice", count.twice).end();
    return text;
}

std::string to_json(const MergeReport& report) {
    const std::string twice =
        json_objects(report.twice, [](JsonLine& object, const MergeReport::Twice& each) {
            ticket::add_message(object, each.again.message);
            object.add("first_seen", each.standing.first_seen).add("gate", each.standing.gate);
            object.add("again_at", each.again.first_seen).add("again_gate", each.again.gate);
        });
    std::string text;
    JsonLine line(text);
    line.add("added", report.added).add("undone", report.undone).add("known", report.known);
    line.add_json("twice", twice).end();
    return text;
}

}  // namespace edhs
