#include "cli/verify_report.hpp"

#include <algorithm>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"

namespace edhs::cli {

void VerifyReport::print_json(const std::string& file, const char* verdict, const CheckResult& result) const {
    const NamedKey* key = result.key ? &keys_[*result.key] : nullptr;
    std::string line = "{\"file\":" + json_string(file) + ",\"verdict\":" + json_string(verdict) +
                       ",\"reason\":" + (key != nullptr ? "null" : json_string(result.reason)) +
                       ",\"key\":" + (key != nullptr ? json_string(key->name) : "null") + ",\"public_key\":" +
                       (key != nullptr ? json_string(to_hex(key->public_key.bytes())) : "null") +
                       ",\"policy\":" + json_string(name(policy_));
    if (result.trusted_comment) line += ",\"trusted_comment\":" + json_string(*result.trusted_comment);
    if (!result.hint.empty()) line += ",\"hint\":" + json_string(result.hint);
    print(line + "}\n");
}

void VerifyReport::print_line(const std::string& line) const {
    if (style_ == Style::aside) note(line);
    if (style_ == Style::text) print(printable(line) + "\n");
}

void VerifyReport::add(const std::string& file, const CheckResult& result) {
    raise(result.key ? Exit::ok : Exit::invalid);
    if (style_ == Style::json) return print_json(file, result.key ? "valid" : "invalid", result);

    const std::string shown = file == "-" ? "stdin" : file;
    if (!result.key) {
        print_line(shown + ": invalid: " + result.reason);
        if (!result.hint.empty() && style_ != Style::quiet) note("hint: " + shown + ": " + result.hint);
        return;
    }
    print_line(shown + ": valid" + (keys_.size() > 1 ? ", by the key " + keys_[*result.key].name : ""));
    if (result.trusted_comment) {
        std::string comment = *result.trusted_comment;
        std::replace(comment.begin(), comment.end(), '\t', ' ');  // minisign's own separator.
        print_line("  trusted comment: " + comment);
    }
}

void VerifyReport::add(const std::string& file, const Error& error) {
    raise(Exit::error);
    report(error);
    if (style_ == Style::json) print_json(file, "malformed", {.reason = error.what(), .hint = error.hint()});
}

}  // namespace edhs::cli
