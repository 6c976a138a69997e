#include "cli/unpack_options.hpp"

#include <algorithm>

#include "cli/console.hpp"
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
    rules_.describe_search(usage, default_max_bits_);
    search_.describe(usage);
    threads_.describe(usage);
}

Texts UnpackOptions::paths() const {
    Texts paths = keys_.paths();
    for (const Texts& more : {search_.paths(), rules_.paths()})
        paths.insert(paths.end(), more.begin(), more.end());
    return paths;
}

Keyring UnpackOptions::load_keys() const {
    return keys_.load_bare(signature_format_.format(), "--sig-format raw");
}

GateOptions UnpackOptions::gate_options(const Keyring& keys) const {
    return {.rules = rules_.load(keys),
            .default_max_bits = default_max_bits_,
            .encoding = payload_encoding(encoding_),
            .trust = keys_.trust(signature_format_.format()),
            .threads = threads_.threads(),
            .table = search_.table(keys.leading_scheme())};
}

void note_idle_keys(const Gate& gate) {
    const auto idle = std::ranges::count_if(gate.keys()->keys(), [&](const TrustedKey& key) {
        return !can_recover(key.public_key.scheme(), 0, gate.rules()->domain());
    });
    if (idle == 0) return;
    note("passed over " + counted(static_cast<std::size_t>(idle), "key") +
         ": Ed448 has no payloads, and P-256 no variant or context");
}

}  // namespace edhs::cli
