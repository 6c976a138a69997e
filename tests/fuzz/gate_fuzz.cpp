// What gates read as JSON, a phone's export and the rules of keys.json, reads the same once it is written
// again.
#include <cstdlib>

#include "edhs/gate.hpp"

namespace {

using namespace edhs;

std::string admissions_again(std::string_view text) {
    std::string lines;
    for (const Admission& entry : read_admissions(bytes_of(text))) lines += to_json(entry);
    return lines;
}

std::string rules_again(std::string_view members) {
    static const PublicKey key(Scheme::ed25519, Bytes(32, 9));
    Keyring ring;
    ring.add(KeySet{.keys = {{key}}, .members = std::string(members)}, "keys.json");
    GateRules rules;
    rules.add(ring);
    return rules.json();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (const auto again : {admissions_again, rules_again}) {
        std::string written;
        try {
            written = again(text_of({data, size}));
        } catch (const Error&) {
            continue;
        }
        if (again(written) != written) std::abort();
    }
    return 0;
}
