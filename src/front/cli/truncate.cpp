#include "edhs/truncate.hpp"

#include "cli/console.hpp"
#include "cli/key_options.hpp"
#include "cli/outputs.hpp"
#include "cli/signature_options.hpp"
#include "edhs/files.hpp"

namespace edhs::cli {
namespace {

class Truncate final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "truncate";
        usage.summary = "Shorten a signature by dropping its last bytes";
        usage.details =
            "It needs no key and loses no security. `edhs untruncate` verifies the result by searching for "
            "the "
            "dropped bits, which takes microseconds for 32 bits of Ed25519 and under a second for 64. A "
            "forgery takes longer.";
        usage.examples = {"edhs truncate file.sig --bits 32 > short.sig",
                          "edhs truncate openssl.der --scheme p256 --bits 24 --format base64"};
        usage.add({"SIG", "FILE", "Whole signature; stdin by default", &file_});
        usage.add({.names = "--bits",
                   .value = "T",
                   .help = "Bits to drop: a multiple of 8, up to 64 for Ed25519 and 48 for P-256",
                   .target = &bits_,
                   .required = true,
                   .least = 8,
                   .most = 64});
        usage.add(
            {"--fold", "", "Carry three of the dropped bits in R; the reader needs --fold too", &fold_});
        usage.add({.names = "--scheme",
                   .value = "NAME",
                   .help = "Scheme of the signature; ed25519 by default, or p256 for DER",
                   .target = &scheme_,
                   .choices = kSchemeNames});
        signature_.describe(usage);
        usage.add({"-o,--output", "FILE", "Where to write it; stdout by default", &output_});
        format_.describe_output(usage);
    }

    Exit run() override {
        if (file_ && signature_.given())
            throw Error(ErrorKind::bad_argument, "two signatures were given", "give one of SIG, -s and -S");
        if (format_.format() == SignatureFormat::der) {
            throw Error(ErrorKind::bad_argument, "a truncated signature has no DER form",
                        "use hex, base64, base64url or raw");
        }
        const auto bits = static_cast<unsigned>(*bits_);
        check_writable_truncation(scheme_ ? parse_scheme(*scheme_) : Scheme::ed25519, bits, fold_);
        const std::string path = file_.value_or("-"), output = output_.value_or("-");
        check_signature_paths(signature_.given() ? signature_.paths() : Texts{path}, output);

        const Bytes text = signature_.given() ? signature_.text()
                                              : InputFile(path).read_all(kSignatureTextLimit, "signature");
        const std::string name = signature_.given() ? signature_.name() : path == "-" ? "stdin" : path;
        const Scheme scheme =
            scheme_ ? parse_scheme(*scheme_) : signature_scheme(text, signature_.format().format());
        const Bytes wire = naming(name, [&] {
            const Bytes whole = parse(text, scheme);
            if (!scheme_ && scheme == Scheme::ed25519) check_looks_like_ed25519(whole);
            return truncate(scheme, whole, bits, fold_);
        });
        write_file(output, format_.encode(wire, scheme));
        return Exit::ok;
    }

private:
    [[nodiscard]] Bytes parse(ByteView text, Scheme scheme) const {
        return parse_signature(text, scheme, {.format = signature_.format().format()});
    }

    Text file_, scheme_, output_;
    Number bits_;
    bool fold_ = false;
    SignatureOptions signature_;
    SignatureFormatOption format_;
};

}  // namespace

std::unique_ptr<Command> make_truncate() { return std::make_unique<Truncate>(); }

}  // namespace edhs::cli
