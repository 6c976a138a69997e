// `signature convert`.
#include "edhs/signature.hpp"

#include "cli/console.hpp"
#include "cli/key_options.hpp"
#include "cli/outputs.hpp"
#include "edhs/files.hpp"

namespace edhs::cli {
namespace {

class SignatureConvert final : public Command {
public:
    void describe(Usage& usage) override {
        usage.name = "signature convert";
        usage.summary = "Write a bare signature in another encoding";
        usage.details =
            "It needs no key and checks nothing but the form. The numbers stay as they are, a high s of "
            "P-256 "
            "too.";
        usage.examples = {"edhs signature convert openssl.der --format base64url",
                          "edhs signature convert file.sig --scheme p256 --format der -o file.der"};
        usage.add({"SIG", "FILE", "Signature; stdin by default", &file_});
        usage.add({"-S,--signature-text", "TEXT", "Signature, given inline", &text_});
        usage.add({"--format", "NAME", "Format to write", &format_, true, kBareSignatureFormatNames});
        usage.add({"--sig-format", "NAME", "Format of the signature read, instead of detecting it",
                   &input_format_, false, kBareSignatureFormatNames});
        usage.add({"--scheme", "NAME",
                   "Scheme of the signature; ed25519 unless it is DER or has Ed448's length", &scheme_, false,
                   kSchemeNames});
        usage.add({"-o,--output", "FILE", "Where to write it; stdout by default", &output_});
    }

    Exit run() override {
        if (file_ && text_)
            throw Error(ErrorKind::bad_argument, "two signatures were given", "give SIG or -S");
        const std::string path = file_.value_or("-"), output = output_.value_or("-");
        check_signature_paths(text_ ? Texts{} : Texts{path}, output);
        const Bytes text = text_ ? Bytes(text_->begin(), text_->end())
                                 : InputFile(path).read_all(kSignatureTextLimit, "signature");
        const std::string name = text_ ? "-S" : path == "-" ? "stdin" : path;
        write_file(output, naming(name, [&] { return convert(text); }));
        return Exit::ok;
    }

private:
    [[nodiscard]] Bytes convert(ByteView text) const {
        SignatureReadOptions options{.allow_truncated = true};
        if (input_format_) options.format = parse_signature_format(*input_format_);
        const Scheme scheme = scheme_ ? parse_scheme(*scheme_) : signature_scheme(text, options.format);
        const Bytes signature = parse_signature(text, scheme, options);
        if (!scheme_ && scheme == Scheme::ed25519 &&
            parse_signature_format(*format_) == SignatureFormat::der) {
            throw Error(ErrorKind::ambiguous, "DER is for P-256, and bare bytes are taken for Ed25519")
                .with(Remedy::name_scheme, "p256");
        }
        return encode_signature(signature, scheme, parse_signature_format(*format_));
    }

    Text file_, text_, format_, input_format_, scheme_, output_;
};

}  // namespace

std::unique_ptr<Command> make_signature_convert() { return std::make_unique<SignatureConvert>(); }

}  // namespace edhs::cli
