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
    line.end();
    print(text);
}

void VerifyReport::print_line(const std::string& line) const {
    if (style_ == Style::aside) note(line);
    if (style_ == Style::text) print(printable(line) + "\n");
}

void VerifyReport::print_verdict(const std::string& file, const CheckResult& result) {
    raise(result.valid() ? Exit::ok : Exit::invalid);
    if (style_ == Style::json) return print_json(file, result.valid() ? "valid" : "invalid", result);
    const std::string shown = file == "-" ? "stdin" : file;
    if (!result.valid()) return print_line(shown + ": invalid: " + result.reason);
    print_line(shown + ": valid" + (several_keys_ ? ", by " + signer_phrase(*result.key) : ""));
}

void VerifyReport::print_trusted_comment(const std::string& indent, const CheckResult& result) const {
    if (!result.trusted_comment) return;
    std::string comment = *result.trusted_comment;
    std::ranges::replace(comment, '\t', ' ');  // minisign's own separator.
    print_line(indent + "trusted comment: " + comment);
}

void VerifyReport::print_hint(const std::string& file, const std::string& hint) const {
    if (hint.empty() || style_ == Style::quiet || style_ == Style::json) return;
    note("hint: " + (file == "-" ? "stdin" : file) + ": " + hint);
}

void VerifyReport::add(const std::string& file, const CheckResult& result) {
    print_verdict(file, result);
    print_trusted_comment("  ", result);
    print_hint(file, result.hint);
}

void VerifyReport::add_list(const std::string& path, const CheckResult& signature,
                            std::span<const FileFinding> files) {
    if (!signature.valid()) return add(path, signature);
    print_trusted_comment("", signature);
    print_hint(path, signature.hint);
    std::size_t faulty = 0;
    for (const FileFinding& file : files) {
        const bool good = file.state == FileState::unchanged;
        if (!good) ++faulty;
        const std::string name = file.path == "-" ? "./-" : file.path;  // It is not stdin.
        if (file.error) {
            add(name, *file.error);
        } else {
            print_verdict(name, good ? signature : CheckResult{.reason = file.reason});
        }
    }
    // Among thousands of lines, one that says "invalid" is easily missed.
    if (faulty != 0 && style_ == Style::text)
        note(std::to_string(faulty) + " of " + counted(files.size(), "file") + " did not verify");
}

void VerifyReport::add(const std::string& file, const Error& error) {
    raise(Exit::error);
    report(error);
    if (style_ == Style::json)
        print_json(file, "malformed", {.reason = error.what(), .hint = hint_for(error)});
}

}  // namespace edhs::cli
