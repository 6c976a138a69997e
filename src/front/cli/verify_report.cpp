#include "cli/verify_report.hpp"

#include <algorithm>

#include "base/json_line.hpp"
#include "cli/console.hpp"
#include "edhs/codec.hpp"
#include "edhs/text.hpp"

namespace edhs::cli {

void VerifyReport::print_json(const std::string& file, const char* verdict, const CheckResult& result) const {
    std::string text;
    JsonLine line(text);
    line.add("file", file).add("verdict", verdict);
    if (const TrustedKey* key = result.key) {
        line.add_json("reason", "null")
            .add("key", key->origin)
            .add("public_key", to_hex(key->public_key.bytes()));
        if (!key->signer().empty()) line.add("signer", key->signer());
    } else {
        line.add("reason", result.reason).add_json("key", "null").add_json("public_key", "null");
    }
    line.add("policy", name(policy_));
    if (result.trusted_comment) line.add("trusted_comment", *result.trusted_comment);
    if (!result.hint.empty()) line.add("hint", result.hint);
    if (!result.warning.empty()) line.add("warning", result.warning);
    line.end();
    print(text);
}

void VerifyReport::print_line(const std::string& line) const {
    if (style_ == Style::aside) note(line);
    if (style_ == Style::text) print(printable(line) + "\n");
}

void VerifyReport::warn(const std::string& file, const std::string& warning) {
    if (!warning.empty()) note("warning: " + file + ": " + warning + "; --no-legacy refuses such signatures");
}

void VerifyReport::add(const std::string& file, const CheckResult& result) {
    raise(result.valid() ? Exit::ok : Exit::invalid);
    const std::string shown = file == "-" ? "stdin" : file;
    warn(shown, result.warning);
    if (style_ == Style::json) return print_json(file, result.valid() ? "valid" : "invalid", result);

    if (!result.valid()) {
        print_line(shown + ": invalid: " + result.reason);
        if (!result.hint.empty() && style_ != Style::quiet) note("hint: " + shown + ": " + result.hint);
        return;
    }
    print_line(shown + ": valid" + (several_keys_ ? ", by " + signer_phrase(*result.key) : ""));
    if (result.trusted_comment) {
        std::string comment = *result.trusted_comment;
        std::replace(comment.begin(), comment.end(), '\t', ' ');  // minisign's own separator.
        print_line("  trusted comment: " + comment);
    }
}

void VerifyReport::add(const std::string& file, const Error& error) {
    raise(Exit::error);
    report(error);
    if (style_ == Style::json)
        print_json(file, "malformed", {.reason = error.what(), .hint = hint_for(error)});
}

}  // namespace edhs::cli
