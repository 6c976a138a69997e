#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "cli/key_options.hpp"
#include "cli/options.hpp"
#include "cli/signature_options.hpp"

namespace edhs::cli {
namespace {

class Sign final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "sign";
        usage.summary = "Sign files";
        usage.examples = {"edhs sign -k alice.key release.tar.gz"};
        usage.add({"FILE", "FILE", "Messages; stdin by default", &files_});
        key_.describe(usage);
        usage.add({"-o,--output", "FILE", "Where to write the signature of a single FILE", &output_});
        format_.describe_output(usage);
        domain_.describe(usage);
    }

    Exit run() override {
        if (files_.empty()) files_ = {"-"};
        if (output_ && files_.size() > 1) throw Error("-o takes the signature of one FILE", "leave it out");
        Texts inputs = key_.paths();
        inputs.insert(inputs.end(), files_.begin(), files_.end());
        refuse_shared_stdin(inputs);
        const NamedKey key = key_.load();
        const Scheme scheme = key.public_key.scheme();
        for (const std::string& path : files_) {
            const std::string output = output_.value_or(path == "-" ? path : path + ".sig");
            refuse_to_overwrite(output, inputs);
            InputFile file(path);
            write_file(output, format_.encode(sign(*key.secret_key, file, domain_.domain(scheme)), scheme));
        }
        return Exit::ok;
    }

private:
    Texts files_;
    Text output_;
    SecretKeyOptions key_;
    SignatureFormatOption format_;
    DomainOptions domain_;
};

}  // namespace

std::unique_ptr<Command> make_sign() { return std::make_unique<Sign>(); }

}  // namespace edhs::cli
