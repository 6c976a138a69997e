#include "cli/unpack_options.hpp"

#include <algorithm>

#include "cli/payload_options.hpp"

namespace edhs::cli {

void UnpackOptions::describe(Usage& usage) {
    keys_.describe(usage);
    signature_format_.describe_for_payload(usage);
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
    const Keyring keys = keys_.load_bare(signature_format_.format(), "--sig-format raw");
    const Scheme scheme = keys.leading_scheme();
    const SearchTable table = search_.table(scheme);
    GateOptions options;
    options.encoding = payload_encoding(encoding_);
    options.at = keys_.at();
    options.format = signature_format_.format();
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
