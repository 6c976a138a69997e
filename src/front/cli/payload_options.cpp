#include "cli/payload_options.hpp"

#include <algorithm>

#include "edhs/qr.hpp"

namespace edhs::cli {
namespace {

constexpr std::string_view kPackedSignatureFormats[] = {"raw"};

std::optional<PayloadEncoding> payload_encoding(const Text& name) {
    if (!name) return std::nullopt;
    return parse_name<PayloadEncoding>(kPayloadEncodingNames, *name, "encoding");
}

}  // namespace

void PackOptions::describe(Usage& usage) {
    usage.add({.names = "--bits",
               .value = "T",
               .help = "Bits to drop, a multiple of 8; 32 by default",
               .target = &bits_,
               .most = 64});
    usage.add({"--fit", "", "Drop the fewest bytes that reach the smallest QR version", &fit_});
    usage.add({.names = "--max-bits",
               .value = "N",
               .help = "The most bits that readers will search; 48 by default",
               .target = &max_bits_,
               .most = 64});
    usage.add({"--fold", "", "Carry three of the dropped bits in R; readers need --fold too", &fold_});
    usage.add({.names = "--encoding",
               .value = "NAME",
               .help = "Encoding of the payload; base45 by default",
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
    style.encoding = payload_encoding(encoding_).value_or(url_ ? PayloadEncoding::base10 : style.encoding);
    if (url_) naming("--url", [&] { check_link_prefix(*url_); });
    if (url_ && style.encoding != PayloadEncoding::base10) {
        throw Error(kBad, "--url writes the payload in base10", "leave out --encoding");
    }
    return style;
}

void note_depth_for_readers(unsigned bits) {
    if (bits > UntruncateOptions().max_bits) note("readers need --max-bits " + std::to_string(bits));
}

void describe_crossing_over(Usage& usage, Text& format) {
    usage.add({.names = "--sig-format",
               .value = "NAME",
               .help = "Lets an OpenSSH, minisign or signify key serve for a payload's bare signature",
               .target = &format,
               .choices = kPackedSignatureFormats});
}

void UnpackOptions::describe(Usage& usage) {
    keys_.describe(usage);
    describe_crossing_over(usage, signature_format_);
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
    domain_.describe(usage);
    policy_.describe(usage);
}

Texts UnpackOptions::paths() const {
    Texts paths = keys_.paths();
    for (const std::string& path : search_.paths()) paths.push_back(path);
    return paths;
}

Gate UnpackOptions::gate(Progress& progress, const Text& seen) {
    const Keyring keys = keys_.load_bare(signature_format_.has_value(), "--sig-format raw");
    const Scheme scheme = keys.leading_scheme();
    const SearchTable table = search_.table(scheme);
    GateOptions options;
    options.encoding = payload_encoding(encoding_);
    options.at = keys_.at();
    options.format_named = signature_format_.has_value();
    options.seen = seen;
    options.search.fold = fold_;
    options.search.domain = domain_.domain(scheme);
    options.search.policy = policy_.policy(scheme);
    options.search.threads = threads_.threads();
    options.search.table = &table;
    options.search.progress = [&progress](double done) { progress.update("searching", done); };
    if (max_bits_) options.search.max_bits = static_cast<unsigned>(*max_bits_);
    Gate gate(keys, options);
    const auto idle = static_cast<std::size_t>(std::ranges::count_if(keys.keys(), [&](const TrustedKey& key) {
        return !can_recover(key.public_key.scheme(), 0, options.search.domain);
    }));
    if (idle != 0) {
        note("passed over " + counted(idle, "key") +
             ": Ed448 has no payloads, and P-256 no variant or context");
    }
    return gate;
}

}  // namespace edhs::cli
