#include "cli/signature_options.hpp"

#include "edhs/files.hpp"

namespace edhs::cli {
namespace {

Names format_choices(Formats formats) {
    static constexpr std::string_view kTextNames[] = {"hex", "base64", "base64url", "base58"};
    if (formats == Formats::text) return kTextNames;
    return formats == Formats::bare ? kBareSignatureFormatNames : Names(kSignatureFormatNames);
}

}  // namespace

Bytes read_signature_text(const std::string& path) {
    return InputFile(path).read_all(kSignatureTextLimit, "signature");
}

void SignatureFormatOption::describe_output(Usage& usage, Formats formats) {
    usage.add({.names = "--format",
               .value = "NAME",
               .help = formats != Formats::all ? "Format of the signature written; hex by default"
                                               : "Format of the signature; by default the key's own, or hex",
               .target = &name_,
               .choices = format_choices(formats)});
}

void SignatureFormatOption::describe_input(Usage& usage, Formats formats) {
    usage.add({.names = "--sig-format",
               .value = "NAME",
               .help = "Format of the signature read, instead of detecting it",
               .target = &name_,
               .choices = format_choices(formats)});
}

void SignatureFormatOption::describe_for_payload(Usage& usage) {
    usage.add(
        {.names = "--sig-format",
         .value = "NAME",
         .help = "Lets an OpenSSH, minisign or signify key serve for a payload's bare signature",
         .target = &name_,
         .choices = Names(kSignatureFormatNames).subspan(static_cast<std::size_t>(SignatureFormat::raw), 1)});
}

std::optional<SignatureFormat> SignatureFormatOption::format() const {
    if (!name_) return std::nullopt;
    return parse_signature_format(*name_);
}

Bytes SignatureFormatOption::encode(ByteView signature, Scheme scheme) const {
    return encode_signature(signature, scheme, format().value_or(SignatureFormat::hex));
}

void SignatureOptions::describe(Usage& usage, Formats formats) {
    usage.add({"-s,--signature", "FILE", "Signature", &file_});
    usage.add({"-S,--signature-text", "TEXT", "Signature, given inline", &text_});
    format_.describe_input(usage, formats);
}

void SignatureOptions::require_one() const {
    if (!given()) throw Error(ErrorKind::bad_argument, "no signature was given", "pass -s FILE or -S TEXT");
    if (file_ && text_) throw Error(ErrorKind::bad_argument, "-s and -S were both given", "give one of them");
}

Bytes SignatureOptions::text() const {
    require_one();
    return file_ ? read_signature_text(*file_) : Bytes(text_->begin(), text_->end());
}

}  // namespace edhs::cli
