#include "cli/payload_options.hpp"

namespace edhs::cli {
namespace {}  // namespace

std::optional<PayloadEncoding> payload_encoding(const Text& name) {
    if (!name) return std::nullopt;
    return parse_name<PayloadEncoding>(kPayloadEncodingNames, *name, "encoding");
}

void PackOptions::describe(Usage& usage) {
    usage.add({.names = "--bits",
               .value = "T",
               .help = "Bits to drop, a multiple of 8; 32 by default",
               .target = &bits_,
               .most = 64});
    usage.add({"--fit", "", "Drop the fewest bytes that reach the smallest QR version", &fit_});
    usage.add({.names = "--max-bits",
               .value = "N",
               .help = "The most bits that readers will search; 32 by default",
               .target = &max_bits_,
               .most = 64});
    usage.add({"--fold", "", "Carry three of the dropped bits in R; readers need --fold too", &fold_});
    usage.add({.names = "--encoding",
               .value = "NAME",
               .help = "Encoding of the payload; base10 by default",
               .target = &encoding_,
               .choices = kPayloadEncodingNames});
    usage.add({"--url", "PREFIX", "Make a link: PREFIX, a # and the payload in base10", &url_});
    usage.add({.names = "--qr-level",
               .value = "NAME",
               .help = "Error correction of the QR code; L by default",
               .target = &level_,
               .choices = kQrLevelNames});
    usage.add({.names = "--qr-scale",
               .value = "N",
               .help = "Pixels along each module of an image; 8 by default",
               .target = &scale_,
               .least = 1,
               .most = QrCode::kMaxScale});
}

PackStyle PackOptions::style() const {
    constexpr ErrorKind kBad = ErrorKind::bad_argument;
    if (bits_ && fit_) throw Error(kBad, "--bits and --fit were both given", "give one of them");
    if (bits_ && max_bits_ && bits_ > max_bits_) {
        throw Error(kBad, "--bits is above --max-bits", "lower the one, or raise the other");
    }
    PackStyle style{.fit = fit_, .fold = fold_, .url = url_.value_or("")};
    if (bits_) style.bits = static_cast<unsigned>(*bits_);
    if (max_bits_) style.max_bits = static_cast<unsigned>(*max_bits_);
    if (level_) style.level = parse_name<QrLevel>(kQrLevelNames, *level_, "level");
    style.encoding = payload_encoding(encoding_).value_or(style.encoding);
    if (url_) naming("--url", [&] { return link_prefix(*url_); });
    if (url_ && style.encoding != PayloadEncoding::base10) {
        throw Error(kBad, "--url writes the payload in base10", "leave out --encoding");
    }
    return style;
}

void note_depth_for_readers(unsigned bits) {
    if (bits <= kTicketBits) return;
    const std::string depth = std::to_string(bits);
    note(std::string(bits > UntruncateOptions().max_bits ? "unpack and gates" : "gates") +
         " need --max-bits " + depth + ", and the page needs a keys.json made with that flag");
}

}  // namespace edhs::cli
