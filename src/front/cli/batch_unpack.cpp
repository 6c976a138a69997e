#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "base/json_line.hpp"
#include "base/text.hpp"
#include "cli/list_options.hpp"
#include "cli/unpack_options.hpp"
#include "edhs/codec.hpp"
#include "edhs/files.hpp"
#include "system/descriptors.hpp"

namespace edhs::cli {
namespace {

void append_scan_json(std::string& out, const ScanAnswer& answer) {
    JsonLine line(out);
    line.add("line", answer.line).add("status", kScanStatusNames[static_cast<std::size_t>(answer.status)]);
    if (answer.reason) return line.add("reason", reason_of(*answer.reason)).end();
    line.add("key", answer.key->origin);
    if (!answer.key->signer().empty()) line.add("signer", answer.key->signer());
    line.add("bits", answer.bits);
    if (is_utf8(text_of(answer.message))) {
        line.add("message", text_of(answer.message));
    } else {
        line.add("message_base64", to_base64(answer.message));
    }
    if (answer.status == ScanStatus::duplicate) line.add("first_seen", answer.first_seen);
    line.end();
}

/// What a steward sees first. Word and shape differ, so colour only adds to them.
struct Banner {
    std::string_view text;
    std::string_view color;
};

Banner banner_of(const ScanAnswer& answer, bool remembers) {
    switch (answer.status) {
        case ScanStatus::valid: return {remembers ? "    ADMIT      " : "    VALID      ", "30;42"};
        case ScanStatus::duplicate: return {"== DUPLICATE ==", "30;43"};
        case ScanStatus::invalid:
            return {answer.key_refused ? "### REFUSED ###" : "### FORGED ####", "97;41"};
        case ScanStatus::malformed: break;
    }
    return {"?? UNREADABLE ?", "7"};
}

/// The message comes last, so that nothing in it can pass for the gate's own words.
std::string scan_details(const ScanAnswer& answer, bool remembers) {
    std::string text = "line " + std::to_string(answer.line) + ": ";
    text += kScanStatusNames[static_cast<std::size_t>(answer.status)];
    if (answer.reason) return printable(text + ": " + reason_of(*answer.reason));
    text += answer.status == ScanStatus::duplicate ? ", first seen " + answer.first_seen
                                                   : " under " + signer_phrase(*answer.key);
    return printable(
        text.append(remembers ? ": " : ", repeats not checked: ").append(text_of(answer.message)));
}

bool wants_color() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return std::string_view(value != nullptr ? value : "");
    };
    return isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

/// Written in place, unlike an `OutputFile`: an answer must be there at once, and stay if the gate is killed.
class AnswerFile {
public:
    explicit AnswerFile(const std::string& path) : name_(path == "-" ? "stdout" : path) {
        const std::optional<int> stream = path == "-" ? STDOUT_FILENO : descriptor_named(path);
        holds_old_text_ = !stream;
        descriptor_ = stream ? fcntl(*stream, F_DUPFD_CLOEXEC, 0)
                             : open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
        if (descriptor_ < 0) throw system_failure(ErrorKind::write, "write", name_);
    }
    AnswerFile(const AnswerFile&) = delete;
    AnswerFile& operator=(const AnswerFile&) = delete;
    ~AnswerFile() { close(descriptor_); }

    void write(std::string_view text) {
        // A run without any answer replaces nothing. A device or a pipe has no length to cut.
        if (std::exchange(holds_old_text_, false) && ftruncate(descriptor_, 0) != 0 && errno != EINVAL) {
            throw system_failure(ErrorKind::write, "write", name_);
        }
        write_all(descriptor_, bytes_of(text), name_);
    }

private:
    std::string name_;
    int descriptor_;
    bool holds_old_text_;
};

class BatchUnpack final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "batch-unpack";
        usage.summary = "Run a gate: verify one payload on each line, and admit each message once";
        usage.details =
            "Each line is answered at once, so a scanner can type them. With --seen, a message that was "
            "valid\n"
            "before is a duplicate, whatever its depth, encoding or key. The exit status is 1 for a "
            "duplicate,\n"
            "as for an invalid scan.";
        usage.examples = {"edhs batch-unpack -p office.pub -p agency.pub --max-bits 32 --seen gate.db"};
        usage.add({"SCANS", "FILE", "One payload or link on each line; stdin by default", &scans_});
        usage.add({"--seen", "FILE", "SQLite database of the messages admitted; made on first use", &seen_});
        usage.add({"--json", "", "Answer with JSON Lines", &json_});
        unpacking_.describe(usage);
        usage.add({"-o,--output", "FILE", "Where to write the answers; stdout by default", &output_});
    }

    Exit run() override {
        Texts inputs = unpacking_.paths();
        inputs.push_back(scans_.value_or("-"));
        const std::string output = output_.value_or("-");
        refuse_shared_stdin(inputs);
        InputFile scans(inputs.back());
        if (seen_ && seen_ != "-") refuse_to_overwrite(*seen_, inputs);
        Progress progress;
        Gate gate = unpacking_.gate(progress, seen_);
        if (seen_) inputs.push_back(*seen_);
        refuse_to_overwrite(output, inputs);
        refuse_to_replace_key(output, "write to another file");
        if (!seen_) note("duplicates are not checked; --seen FILE remembers the messages that were admitted");

        AnswerFile file(output);
        color_ = output == "-" && wants_color();
        gate.scan_lines(scans, [&](std::span<const ScanAnswer> answers, double done) {
            std::string lines;
            for (const ScanAnswer& answer : answers) take(answer, lines);
            progress.clear();
            file.write(lines);
            if (scans.size()) progress.update(tally(), done);
        });
        progress.clear();
        note(tally());
        if (count(ScanStatus::malformed) > 0) return Exit::error;
        return count(ScanStatus::duplicate) + count(ScanStatus::invalid) > 0 ? Exit::invalid : Exit::ok;
    }

private:
    void take(const ScanAnswer& answer, std::string& lines) {
        ++count(answer.status);
        if (json_) return append_scan_json(lines, answer);
        const Banner banner = banner_of(answer, seen_.has_value());
        if (color_) lines.append("\x1b[1;").append(banner.color) += 'm';
        lines.append(banner.text).append(color_ ? "\x1b[0m " : " ");
        lines.append(scan_details(answer, seen_.has_value())) += '\n';
    }

    std::uint64_t& count(ScanStatus status) { return counts_[static_cast<std::size_t>(status)]; }

    std::string tally() {
        using enum ScanStatus;
        const std::uint64_t all = count(valid) + count(duplicate) + count(invalid) + count(malformed);
        return counted(all, "scan") + ": " + std::to_string(count(valid)) + " valid, " +
               (seen_ ? counted(count(duplicate), "duplicate") + ", " : "") + std::to_string(count(invalid)) +
               " invalid, " + std::to_string(count(malformed)) + " malformed" +
               (seen_ ? "" : "; duplicates were not checked");
    }

    Text scans_, seen_, output_;
    bool json_ = false;
    bool color_ = false;
    UnpackOptions unpacking_;
    std::uint64_t counts_[std::size(kScanStatusNames)]{};
};

}  // namespace

std::unique_ptr<Command> make_batch_unpack() { return std::make_unique<BatchUnpack>(); }

}  // namespace edhs::cli
