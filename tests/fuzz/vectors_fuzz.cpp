// The reader of replay's input.
#include <cstdlib>

#include "../list/text_source.hpp"
#include "edhs/device.hpp"

using namespace edhs;

namespace {

/// The vectors that are read before the end or an error, written out again.
std::string rewritten(std::string_view text) {
    test::TextSource source(text, SIZE_MAX);
    std::string lines;
    try {
        device::read_vectors({source, "input"}, [&](std::uint64_t, device::Vector vector) {
            vector.id = "id";  // A table's may not be UTF-8, and so may not survive.
            lines += to_json(vector);
        });
    } catch (const Error&) {
        return lines;
    }
    return lines;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string once = rewritten(text_of({data, size}));
    if (rewritten(once) != once) std::abort();
    return 0;
}
