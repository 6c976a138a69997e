#include "cli/answer_printer.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cli/keyring_options.hpp"
#include "cli/list_options.hpp"
#include "list/record_id.hpp"

namespace edhs::cli {
namespace {

/// Appends `json` on one line, and so that it cannot steer a terminal. Only its strings can hold what is not
/// ASCII, and only the space between its values can hold a control character.
void append_safe_json(std::string& out, std::string_view json) {
    const auto is_plain = [](char each) { return each >= ' ' && each <= '~'; };
    while (!json.empty()) {
        const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(json, is_plain) - json.begin());
        out += json.substr(0, plain);
        json.remove_prefix(plain);
        if (json.empty()) break;
        const auto [code, size] = first_character(json);
        if (code > ' ') {
            const std::string quoted = json_string(json.substr(0, size));
            out.append(quoted, 1, quoted.size() - 2);
        }
        json.remove_prefix(std::max<std::size_t>(size, 1));
    }
}

std::string reason_in(const RecordAnswer& answer) {
    return answer.error ? reason_of(*answer.error) : answer.reason;
}

void append_answer(std::string& out, const RecordAnswer& answer) {
    JsonLine line(out);
    add_id(line.add("line", answer.line), answer.id).add("status", name(answer.status));
    if (answer.key != nullptr) {
        line.add("key", answer.key->origin);
        if (!answer.key->signer().empty()) line.add("signer", answer.key->signer());
    }
    if (answer.status != RecordStatus::valid) line.add("reason", reason_in(answer));
    if (answer.has_claims) {
        line.add_json("claims", "");
        append_safe_json(out, answer.payload);
    }
    line.end();
}

}  // namespace

void AnswerPrinter::add(std::span<const RecordAnswer> answers, double fraction) {
    text_.clear();
    for (const RecordAnswer& answer : answers) {
        ++counts_[static_cast<std::size_t>(answer.status)];
        if (json_) {
            append_answer(text_, answer);
        } else if (answer.status != RecordStatus::valid) {
            text_.append(describe_record(answer.line, answer.id, name(answer.status), reason_in(answer))) +=
                '\n';
        }
    }
    if (!text_.empty()) progress_.clear();
    print(text_);
    progress_.update(tally(), fraction);
}

Exit AnswerPrinter::finish(const ListSummary& summary, const std::string& more) {
    progress_.clear();
    note_summary(summary);
    note(tally() + more);
    if (count(RecordStatus::malformed) > 0 || summary.fault) return Exit::error;
    return count(RecordStatus::invalid) > 0 ? Exit::invalid : Exit::ok;
}

std::string AnswerPrinter::tally() const {
    using enum RecordStatus;
    return counted(count(valid) + count(invalid) + count(malformed), "record") + ": " +
           std::to_string(count(valid)) + " valid, " + std::to_string(count(invalid)) + " invalid, " +
           std::to_string(count(malformed)) + " malformed";
}

}  // namespace edhs::cli
