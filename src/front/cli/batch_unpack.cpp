#include <unistd.h>

#include <cstdlib>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/running_gate.hpp"
#include "edhs/files.hpp"
#include "system/log_file.hpp"
#include "ticket/answer.hpp"

namespace edhs::cli {
namespace {

/// What a steward sees first. Word and shape differ, so colour only adds to them.
struct Banner {
    std::string_view text;
    std::string_view color;
};

Banner banner_of(const ScanAnswer& answer, bool remembers) {
    switch (answer.status) {
        case ScanStatus::valid: return {remembers ? "    ADMIT      " : "    VALID      ", "30;42"};
        case ScanStatus::duplicate: return {"== DUPLICATE ==", "30;43"};
        case ScanStatus::refused: return {"-- REFUSED ----", "97;45"};
        case ScanStatus::invalid: return {"### FORGED ####", "97;41"};
        case ScanStatus::malformed: break;
    }
    return {"?? UNREADABLE ?", "7"};
}

/// The message comes last, so that nothing in it can pass for the gate's own words.
std::string scan_details(const ScanAnswer& answer, bool remembers) {
    std::string text = "line " + std::to_string(answer.line) + ": ";
    text += kScanStatusNames[static_cast<std::size_t>(answer.status)];
    if (answer.reason) {
        text += ": " + reason_of(*answer.reason);
    } else if (answer.status == ScanStatus::duplicate) {
        text += ", first seen " + answer.first_seen + (answer.gate.empty() ? "" : " at " + answer.gate);
    } else {
        text += " under the key " + answer.key + (answer.signer.empty() ? "" : " (" + answer.signer + ")");
        if (!remembers) text += ", repeats not checked";
    }
    if (answer.is_genuine()) text.append(": ").append(text_of(answer.message));
    return printable(text);
}

bool wants_color() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);
        return std::string_view(value != nullptr ? value : "");
    };
    return isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

class BatchUnpack final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "batch-unpack";
        usage.summary = "Run a gate: verify one payload on each line, and admit each message once";
        usage.details =
            "Each line is answered at once, so a scanner can type them. With --seen, a message that was "
            "valid "
            "before is a duplicate, whatever its depth, encoding or key; such a gate needs --accept or a "
            "context. Changes to the keys and cancellations take effect at the next scan. The exit status is "
            "1 for a duplicate or a refused ticket, as for an invalid scan.";
        usage.examples = {"edhs batch-unpack -p office.pub --accept 'gala-2031;' --seen gate.db --create"};
        usage.add({"SCANS", "FILE", "One payload or link on each line; stdin by default", &scans_});
        flags_.describe(usage, false);
        usage.add({"--json", "", "Answer with JSON Lines", &json_});
        usage.add({"-o,--output", "FILE", "Append the answers to this file, and not to stdout", &output_});
    }

    Exit run() override {
        Texts inputs = flags_.unpacking.paths();
        inputs.push_back(scans_.value_or("-"));
        const std::string output = output_.value_or("-");
        refuse_shared_stdin(inputs);
        InputFile scans(inputs.back());
        const Text& seen = flags_.seen;
        if (seen && seen != "-") refuse_to_overwrite(*seen, inputs);
        Progress progress;
        RunningGate gate(flags_, [&](double done) { progress.update("searching", done); });
        if (seen) inputs.push_back(*seen);
        check_paths(inputs, output);
        LogFile log(output);
        if (!seen) note("duplicates are not checked; --seen FILE remembers the messages that were admitted");
        color_ = output == "-" && wants_color();

        const std::atomic<bool>& stop = stop_on_signals();
        const auto take = [&](std::span<const ScanAnswer> answers, double done) {
            progress.clear();
            give(answers, log, *gate, stop);
            if (scans.size()) progress.update(tally(), done);
        };
        try {
            gate->scan_lines(scans, take, {.before = [&] { gate.refresh(); }, .stop = &stop});
        } catch (const Error& error) {
            progress.clear();
            if (log.lines_written() > 0) note(tally());
            if (!stop) throw;
            report(error);
            pass_on_signal();
        }
        progress.clear();
        note(tally());
        pass_on_signal();
        if (count(ScanStatus::malformed) > 0) return Exit::error;
        return count(ScanStatus::valid) < log.lines_written() ? Exit::invalid : Exit::ok;
    }

private:
    /// Writes the answers. Those that do not get out use up no ticket.
    void give(std::span<const ScanAnswer> answers, LogFile& log, Gate& gate, const std::atomic<bool>& stop) {
        std::string lines;
        for (const ScanAnswer& answer : answers) append_answer(lines, answer);
        const std::uint64_t before = log.lines_written();
        std::exception_ptr failure;
        try {
            log.append(lines, stop);
        } catch (const Error&) {
            failure = std::current_exception();
        }
        const auto given = static_cast<std::size_t>(log.lines_written() - before);
        for (const ScanAnswer& answer : answers.first(given)) ++count(answer.status);
        if (!failure) return;
        naming("the tickets from line " + std::to_string(answers[given].line) + " to line " +
                   std::to_string(answers.back().line) + " were stored and not answered",
               [&] { gate.take_back(answers.subspan(given)); });
        std::rethrow_exception(failure);
    }

    void append_answer(std::string& lines, const ScanAnswer& answer) const {
        if (json_) return ticket::append_json(lines, answer, reason_of);
        const Banner banner = banner_of(answer, flags_.seen.has_value());
        if (color_) lines.append("\x1b[1;").append(banner.color) += 'm';
        lines.append(banner.text).append(color_ ? "\x1b[0m " : " ");
        lines.append(scan_details(answer, flags_.seen.has_value())) += '\n';
    }

    std::uint64_t& count(ScanStatus status) { return counts_[static_cast<std::size_t>(status)]; }

    std::string tally() {
        using enum ScanStatus;
        std::uint64_t all = 0;
        for (const std::uint64_t each : counts_) all += each;
        return counted(all, "scan") + ": " + std::to_string(count(valid)) + " valid, " +
               (flags_.seen ? counted(count(duplicate), "duplicate") + ", " : "") +
               (count(refused) > 0 ? std::to_string(count(refused)) + " refused, " : "") +
               std::to_string(count(invalid)) + " invalid, " + std::to_string(count(malformed)) +
               " malformed" + (flags_.seen ? "" : "; duplicates were not checked");
    }

    Text scans_, output_;
    bool json_ = false;
    bool color_ = false;
    GateFlags flags_;
    std::uint64_t counts_[std::size(kScanStatusNames)]{};
};

}  // namespace

std::unique_ptr<Command> make_batch_unpack() { return std::make_unique<BatchUnpack>(); }

}  // namespace edhs::cli
