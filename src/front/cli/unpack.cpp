#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "cli/unpack_options.hpp"
#include "edhs/files.hpp"
#include "ticket/answer.hpp"

namespace edhs::cli {
namespace {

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
        usage.add({"--json", "", "Write the answer as batch-unpack --json does, whatever it is", &json_});
        usage.add({"-o,--output", "FILE", "Where to write the message; stdout by default", &output_});
    }

    Exit run() override {
        Texts inputs = unpacking_.paths();
        inputs.push_back(payload_.value_or("-"));
        const std::string output = output_.value_or("-");
        check_paths(inputs, output);
        Progress progress;
        Keyring keys = unpacking_.load_keys();
        GateOptions options = unpacking_.gate_options(keys);
        options.progress = [&](double done) { progress.update("searching", done); };
        Gate gate(std::move(keys), options);
        note_idle_keys(gate);

        InputFile file(inputs.back());
        const ScanAnswer answer = gate.scan(text_of(file.read_all(kMaxEncodedPayload, "payload")));
        progress.clear();
        if (json_) {
            std::string line;
            ticket::append_json(line, answer, reason_of);
            write_file(output, bytes_of(line));
            if (answer.status == ScanStatus::malformed) return Exit::error;
            return answer.status == ScanStatus::valid ? Exit::ok : Exit::invalid;
        }
        if (answer.status == ScanStatus::malformed) throw answer.reason->in(file.name());
        if (answer.status != ScanStatus::valid) {
            note(file.name() + (answer.is_genuine() ? ": refused: " : ": invalid: ") + answer.reason->what());
            if (const std::string hint = hint_for(*answer.reason); !hint.empty()) note("hint: " + hint);
            return Exit::invalid;
        }
        MessageOutput message(output);
        message.write(answer.message);
        message.commit();
        return Exit::ok;
    }

private:
    Text payload_, output_;
    bool json_ = false;
    UnpackOptions unpacking_{UntruncateOptions().max_bits};
};

}  // namespace

std::unique_ptr<Command> make_unpack() { return std::make_unique<Unpack>(); }

}  // namespace edhs::cli
