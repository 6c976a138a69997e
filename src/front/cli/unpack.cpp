#include <unistd.h>

#include "cli/unpack_options.hpp"
#include "edhs/files.hpp"
#include "edhs/text.hpp"
#include "system/descriptors.hpp"

namespace edhs::cli {
namespace {

/// Whole lines that cannot steer a terminal. A valid signature does not make a message harmless.
std::string printable_lines(std::string_view text) {
    std::string lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        lines.append(printable(line)) += '\n';
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return lines;
}

class Unpack final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "unpack";
        usage.summary = "Verify a packed payload, and print its message";
        usage.details =
            "One message has several valid payloads, so tell duplicates by the message, as batch-unpack "
            "does.";
        usage.examples = {"zbarimg --quiet --nodbus --raw ticket.png | edhs unpack -p alice.pub"};
        usage.add({"PAYLOAD", "FILE", "What pack wrote, or a scanner read; stdin by default", &payload_});
        unpacking_.describe(usage);
        usage.add({"-o,--output", "FILE", "Where to write the message; stdout by default", &output_});
    }

    Exit run() override {
        Texts inputs = unpacking_.paths();
        inputs.push_back(payload_.value_or("-"));
        refuse_shared_stdin(inputs);
        const std::string output = output_.value_or("-");
        refuse_to_overwrite(output, inputs);
        refuse_to_replace_key(output, "write to another file");
        Progress progress;
        Gate gate = unpacking_.gate(progress);

        InputFile file(inputs.back());
        const ScanAnswer answer = gate.scan(text_of(file.read_all(kMaxEncodedPayload, "payload")));
        progress.clear();
        if (answer.status == ScanStatus::malformed) throw answer.reason->in(file.name());
        if (answer.status != ScanStatus::valid) {
            note(file.name() + ": invalid: " + answer.reason->what());
            if (const std::string hint = hint_for(*answer.reason); !hint.empty()) note("hint: " + hint);
            return Exit::invalid;
        }
        if (output == "-" && isatty(STDOUT_FILENO) != 0) {
            print(printable_lines(text_of(answer.message)));
        } else {
            write_file(output, answer.message);
        }
        return Exit::ok;
    }

private:
    Text payload_, output_;
    UnpackOptions unpacking_;
};

}  // namespace

std::unique_ptr<Command> make_unpack() { return std::make_unique<Unpack>(); }

}  // namespace edhs::cli
