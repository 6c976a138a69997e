#include "device/replay.hpp"

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"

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
        device::Accelerator accelerator(*port_, std::chrono::milliseconds(timeout_.value_or(2000)));
        device::Replay replay(accelerator, protect_);
        Progress progress;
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
        if (replay.keygen.count > 0) accelerator.clear();

        print(json_ ? json_totals(replay) : cycles_table(replay));
        if (accelerator.repeats() > 0) {
            note("warning: attempts that timed out and were made again: " +
                 std::to_string(accelerator.repeats()));
        }
        note(counts_text() + " on configuration " + std::string(accelerator.configuration()));
        if (protect_ && failed_ == 0 && replay.keygen.count == 0) {
            throw Error("--protected is for signing, and no record has a seed", "leave it out");
        }
        return failed_ == 0 ? Exit::ok : Exit::invalid;
    }

private:
    using Operations = std::array<std::pair<std::string, device::Cycles>, 3>;

    static Operations operations(const device::Replay& replay) {
        return {{{"keygen", replay.keygen}, {"sign", replay.sign}, {"verify", replay.verify}}};
    }

    [[nodiscard]] std::string counts_text() const {
        return std::to_string(passed_) + " passed, " + std::to_string(failed_) + " failed";
    }

    [[nodiscard]] std::string difference_line(std::uint64_t line, const std::string& id,
                                              const std::string& reason) const {
        const std::string number = std::to_string(line);
        if (!json_)
            return "line " + number + (id.empty() ? "" : " (" + printable(id) + ")") + ": " + reason + "\n";
        return "{\"line\":" + number + (id.empty() ? "" : ",\"id\":" + json_string(id)) +
               ",\"reason\":" + json_string(reason) + "}\n";
    }

    [[nodiscard]] std::string json_totals(const device::Replay& replay) const {
        std::string text = "{\"passed\":" + std::to_string(passed_) +
                           ",\"failed\":" + std::to_string(failed_) + ",\"cycles\":{";
        for (const auto& [name, cycles] : operations(replay)) {
            text += json_string(name) + ":{\"min\":" + std::to_string(cycles.least) +
                    ",\"mean\":" + std::to_string(cycles.mean()) + ",\"max\":" + std::to_string(cycles.most) +
                    "},";
        }
        text.back() = '}';
        return text + "}\n";
    }

    static std::string cycles_table(const device::Replay& replay) {
        std::string text = "cycles      runs       min      mean       max\n";
        for (const auto& [name, cycles] : operations(replay)) {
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
    Number timeout_;
    bool protect_ = false, json_ = false;
    std::uint64_t passed_ = 0, failed_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_replay() { return std::make_unique<ReplayCommand>(); }

}  // namespace edhs::cli
