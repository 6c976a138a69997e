// The reader of replay's input.
#include <algorithm>
#include <cstdlib>

#include "device/replay.hpp"

using namespace edhs;

namespace {

class Memory final : public Source {
public:
    explicit Memory(ByteView bytes) : rest_(bytes) {}

    std::size_t read(std::span<std::uint8_t> buffer) override {
        const std::size_t size = std::min(buffer.size(), rest_.size());
        std::copy_n(rest_.begin(), size, buffer.begin());
        rest_ = rest_.subspan(size);
        return size;
    }

private:
    ByteView rest_;
};

/// The vectors that are read before the end or an error, written out again.
std::string rewritten(ByteView text) {
    Memory source(text);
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
    const std::string once = rewritten({data, size});
    if (rewritten(bytes_of(once)) != once) std::abort();
    return 0;
}
