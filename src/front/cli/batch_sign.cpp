#include "cli/console.hpp"
#include "cli/keyring_options.hpp"
#include "cli/list_options.hpp"
#include "cli/options.hpp"
#include "cli/outputs.hpp"
#include "cli/signature_options.hpp"
#include "edhs/files.hpp"
#include "edhs/sign_list.hpp"

namespace edhs::cli {
namespace {

class BatchSign final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "batch-sign";
        usage.summary = "Sign each record of a list";
        usage.details =
            "LIST is JSON Lines, or CSV or TSV under a header. A record has one of message, message_hex,\n"
            "message_base64 and file, and perhaps an id. The result is JSON Lines, as batch-verify takes it.";
        usage.examples = {
            "edhs batch-sign -k alice.key records.csv | edhs batch-verify -p alice.pub",
            "edhs batch-sign -k alice.key orders.csv --field id=Order --template '{Order};{Sum}'"};
        usage.add({"LIST", "FILE", "Records; stdin by default", &list_});
        key_.describe(usage);
        usage.add({"-o,--output", "FILE", "Where to write the signed records; stdout by default", &output_});
        format_.describe_output(usage, Formats::text);
        shape_.describe(usage);
        usage.add({"--root", "DIR", "Folder that the field 'file' is confined to", &root_});
        domain_.describe(usage);
        usage.add({.names = "--bits",
                   .value = "T",
                   .help = "Drop T bits, a multiple of 8; batch-verify then needs --max-bits",
                   .target = &bits_,
                   .most = 64});
        usage.add({"--fold", "", "With --bits: carry three of the dropped bits in R", &fold_});
        threads_.describe(usage);
    }

    Exit run() override {
        Texts inputs = key_.paths();
        inputs.push_back(list_.value_or("-"));
        const std::string output = output_.value_or("-");
        check_paths(inputs, output);
        const auto bits = static_cast<unsigned>(bits_.value_or(0));
        if (fold_ && bits == 0)
            throw Error(ErrorKind::bad_argument, "--fold is for truncated signatures", "add --bits");

        const NamedKey key = key_.load();
        require_bare_protocol(key, format_.format(), "--format hex");
        const SignListOptions options{.shape = shape_.shape(),
                                      .domain = domain_.domain(key.public_key.scheme()),
                                      .encoding = format_.format().value_or(SignatureFormat::hex),
                                      .bits = bits,
                                      .fold = fold_,
                                      .root = root_,
                                      .threads = threads_.threads()};
        InputFile list(inputs.back());
        OutputFile file(output);
        Progress progress;
        const ListSummary summary =
            sign_list(list, *key.secret_key, options, [&](const SignedRecords& records, double done) {
                if (!output_ || !records.malformed.empty()) progress.clear();
                file.write(bytes_of(records.json_lines));
                for (const auto& [line, id, error] : records.malformed) note_malformed(line, id, error);
                signed_ += records.count;
                malformed_ += records.malformed.size();
                progress.update(tally(), done);
            });
        progress.clear();
        commit_records(file, signed_, malformed_ == 0);
        note_summary(summary);
        note(tally());
        return malformed_ > 0 ? Exit::error : Exit::ok;
    }

private:
    [[nodiscard]] std::string tally() const {
        return counted(signed_ + malformed_, "record") + ": " + std::to_string(signed_) + " signed, " +
               std::to_string(malformed_) + " malformed";
    }

    Text list_, output_, root_;
    Number bits_;
    bool fold_ = false;
    SecretKeyOptions key_;
    SignatureFormatOption format_;
    ShapeOptions shape_;
    DomainOptions domain_;
    ThreadsOption threads_;
    std::uint64_t signed_ = 0, malformed_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_batch_sign() { return std::make_unique<BatchSign>(); }

}  // namespace edhs::cli
