#include "base/json_line.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "edhs/device.hpp"
#include "edhs/files.hpp"
#include "edhs/text.hpp"

namespace edhs::cli {
namespace {

class ReplayCommand final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "replay";
        usage.summary = "Run test vectors on an accelerator, through its serial port";
        usage.details =
            "The device verifies every record, and derives the key and signs where a record has a seed.\n"
            "Each record that it gets wrong is named, and makes the exit status 1. It counts the cycles "
            "itself.";
        usage.examples = {"edhs vectors | edhs replay --port /dev/ttyUSB0"};
        usage.add({"VECTORS", "",
                   "What 'edhs vectors' wrote, or another list of signatures; stdin by default", &path_});
        usage.add({"--port", "DEVICE", "The serial port of a board, real or simulated", &port_, true});
        usage.add({.names = "--baud",
                   .value = "N",
                   .help = "The rate that the bitstream was built for; 115200 by default",
                   .target = &baud_,
                   .least = 1,
                   .most = UINT32_MAX});
        usage.add({"--log-frames", "", "Write each request and reply to stderr", &log_frames_});
        usage.add({"--protected", "", "Derive keys and sign in the protected mode", &protect_});
        usage.add({.names = "--timeout",
                   .value = "MS",
                   .help = "Milliseconds to wait for a reply, in each of 3 attempts; 2000 by default",
                   .target = &timeout_,
                   .least = 1,
                   .most = 3'600'000});
        usage.add({"--json", "", "Write JSON Lines: one for each difference, then the totals", &json_});
    }

    Exit run() override {
        InputFile file(path_.value_or("-"));
        Progress progress;
        device::ReplayOptions options{.protect = protect_};
        if (baud_) options.baud = static_cast<std::uint32_t>(*baud_);
        if (timeout_) options.timeout = std::chrono::milliseconds(*timeout_);
        if (log_frames_) {
            options.log = [&](const std::string& line) {
                progress.clear();
                note(line);
            };
        }
        device::Replay replay(*port_, options);
        device::read_vectors(file, [&](std::uint64_t line, const device::Vector& vector) {
            const std::string difference = replay.check(vector);
            if (difference.empty()) {
                ++passed_;
            } else {
                ++failed_;
                progress.clear();
                print(difference_line(line, vector.id, difference));
            }
            progress.update(counts_text());
        });
        progress.clear();
        replay.erase_key();

        const device::ReplayTotals totals = replay.totals();
        print(json_ ? json_totals(totals) : cycles_table(totals));
        if (totals.timeouts > 0) {
            note("warning: attempts that timed out and were made again: " + std::to_string(totals.timeouts));
        }
        if (totals.resets > 0) {
            note("warning: the device seems to have been reset; steps made again: " +
                 std::to_string(totals.resets));
        }
        note(counts_text() + " on configuration " + replay.configuration());
        if (protect_ && failed_ == 0 && totals.keygen.count == 0) {
            throw Error(ErrorKind::bad_argument, "--protected is for signing, and no record has a seed",
                        "leave it out");
        }
        return failed_ == 0 ? Exit::ok : Exit::invalid;
    }

private:
    using Operations = std::array<std::pair<std::string, device::Cycles>, 3>;

    static Operations operations(const device::ReplayTotals& totals) {
        return {{{"keygen", totals.keygen}, {"sign", totals.sign}, {"verify", totals.verify}}};
    }

    [[nodiscard]] std::string counts_text() const {
        return std::to_string(passed_) + " passed, " + std::to_string(failed_) + " failed";
    }

    [[nodiscard]] std::string difference_line(std::uint64_t line, const std::string& id,
                                              const std::string& reason) const {
        if (!json_) {
            return "line " + std::to_string(line) + (id.empty() ? "" : " (" + printable(id) + ")") + ": " +
                   reason + "\n";
        }
        std::string text;
        JsonLine json(text);
        json.add("line", line);
        if (!id.empty()) json.add("id", id);
        json.add("reason", reason).end();
        return text;
    }

    [[nodiscard]] std::string json_totals(const device::ReplayTotals& totals) const {
        std::string text = "{\"passed\":" + std::to_string(passed_) +
                           ",\"failed\":" + std::to_string(failed_) + ",\"cycles\":{";
        for (const auto& [name, cycles] : operations(totals)) {
            text += json_string(name) + ":{\"min\":" + std::to_string(cycles.least) +
                    ",\"mean\":" + std::to_string(cycles.mean()) + ",\"max\":" + std::to_string(cycles.most) +
                    "},";
        }
        text.back() = '}';
        return text + "}\n";
    }

    static std::string cycles_table(const device::ReplayTotals& totals) {
        std::string text = "cycles      runs       min      mean       max\n";
        for (const auto& [name, cycles] : operations(totals)) {
            if (cycles.count == 0) continue;
            text.append(name).append(6 - name.size(), ' ');
            for (const auto value :
                 {cycles.count, std::uint64_t{cycles.least}, cycles.mean(), std::uint64_t{cycles.most}}) {
                const std::string digits = std::to_string(value);
                text.append(digits.size() < 10 ? 10 - digits.size() : 1, ' ').append(digits);
            }
            text += '\n';
        }
        return text;
    }

    Text path_, port_;
    Number baud_, timeout_;
    bool protect_ = false, json_ = false, log_frames_ = false;
    std::uint64_t passed_ = 0, failed_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_replay() { return std::make_unique<ReplayCommand>(); }

}  // namespace edhs::cli
