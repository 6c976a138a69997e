#include <unistd.h>

#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/key_options.hpp"
#include "cli/options.hpp"
#include "cli/search_options.hpp"
#include "edhs/payload.hpp"

namespace edhs::cli {
namespace {

constexpr std::string_view kPackedSignatureFormats[] = {"raw"};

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
        usage.details = "One message has several valid payloads, so tell duplicates by the message.";
        usage.examples = {"zbarimg --quiet --nodbus --raw ticket.png | edhs unpack -p alice.pub"};
        usage.add({"PAYLOAD", "FILE", "What pack wrote, or a scanner read; stdin by default", &payload_});
        key_.describe(usage);
        usage.add({.names = "--sig-format",
                   .value = "NAME",
                   .help = "Lets an OpenSSH, minisign or signify key take a bare signature",
                   .target = &signature_format_,
                   .choices = kPackedSignatureFormats});
        usage.add({.names = "--encoding",
                   .value = "NAME",
                   .help = "Encoding of the payload, instead of detecting it",
                   .target = &encoding_,
                   .choices = kPayloadEncodingNames});
        usage.add({.names = "--max-bits",
                   .value = "N",
                   .help = "Search up to this many dropped bits; 48 by default",
                   .target = &max_bits_,
                   .most = 64});
        usage.add({"--fold", "", "The signature is folded", &fold_});
        search_.describe(usage);
        threads_.describe(usage);
        usage.add({"-o,--output", "FILE", "Where to write the message; stdout by default", &output_});
        domain_.describe(usage);
        policy_.describe(usage);
    }

    Exit run() override {
        Texts inputs = key_.paths();
        for (const std::string& path : search_.paths()) inputs.push_back(path);
        inputs.push_back(payload_.value_or("-"));
        refuse_shared_stdin(inputs);
        const std::string output = output_.value_or("-");
        refuse_to_overwrite(output, inputs);
        refuse_to_replace_key(output, "write to another file");
        const NamedKey key = key_.load();
        require_bare_protocol(key, signature_format_.has_value(), "--sig-format raw");

        InputFile file(inputs.back());
        const Bytes payload = read_payload(file);
        const Unpacked result = search(key.public_key, payload, file.name());
        if (result.verdict != Verdict::valid) {
            note(file.name() + ": invalid: " + std::string(edhs::describe(result.verdict)) + ", with up to " +
                 std::to_string(result.bits) + " dropped bits tried");
            if (!fold_) hint_if_folded(key.public_key.scheme(), payload);
            return Exit::invalid;
        }
        if (output == "-" && isatty(STDOUT_FILENO) != 0) {
            print(printable_lines(text_of(result.message)));
        } else {
            write_file(output, result.message);
        }
        return Exit::ok;
    }

private:
    [[nodiscard]] Bytes read_payload(InputFile& file) const {
        std::optional<PayloadEncoding> encoding;
        if (encoding_) encoding = parse_name<PayloadEncoding>(kPayloadEncodingNames, *encoding_, "encoding");
        const Bytes saved = file.read_all(kMaxEncodedPayload, "payload");
        const std::string_view text = text_of(saved);
        if (text.starts_with("\x89PNG\r\n\x1a\n") || text.starts_with("<svg xmlns=")) {
            throw Error(file.name() + " is an image, not a payload",
                        "scan it: zbarimg --quiet --raw IMAGE | edhs unpack");
        }
        return naming(file.name(), [&] { return decode_payload(text, encoding); });
    }

    Unpacked search(const PublicKey& key, ByteView payload, const std::string& name) {
        const SearchTable table = search_.table(key.scheme());
        Progress progress;
        const UntruncateOptions options{.max_bits = static_cast<unsigned>(max_bits_.value_or(48)),
                                        .fold = fold_,
                                        .domain = domain_.domain(key.scheme()),
                                        .policy = policy_.policy(key.scheme()),
                                        .threads = threads_.threads(),
                                        .table = &table,
                                        .progress = [&](double done) { progress.update("searching", done); }};
        return naming(name, [&] { return unpack(key, payload, options); });
    }

    Text payload_, signature_format_, encoding_, output_;
    Number max_bits_;
    bool fold_ = false;
    PublicKeyOptions key_;
    SearchOptions search_;
    ThreadsOption threads_;
    DomainOptions domain_;
    PolicyOption policy_;
};

}  // namespace

std::unique_ptr<Command> make_unpack() { return std::make_unique<Unpack>(); }

}  // namespace edhs::cli
