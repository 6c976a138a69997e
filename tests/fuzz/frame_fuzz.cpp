// The host's reader of what a serial device sends.
#include <algorithm>
#include <cstdlib>

#include "device/frame.hpp"

using namespace edhs;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView input(data, size);
    device::FrameReader reader;

    // A frame has one encoding, so whatever is accepted stands in the input just as it would be written.
    for (std::size_t i = 0; i < size; ++i) {
        const std::optional<Bytes> content = reader.push(input[i]);
        if (!content) continue;
        const Bytes frame = device::encode_frame(*content);
        if (frame.size() > i + 2 ||
            !std::ranges::equal(input.first(i + 1).last(frame.size() - 1), ByteView(frame).subspan(1)))
            std::abort();
    }

    // Whatever came before, the next frame is read, unless it is empty or too long.
    const Bytes frame = device::encode_frame(input);
    std::optional<Bytes> content;
    for (const std::uint8_t byte : frame) content = reader.push(byte);
    if (content.has_value() != (size > 0 && size <= device::kMaxContent)) std::abort();
    if (content && !std::ranges::equal(*content, input)) std::abort();

    const std::optional<device::Reply> reply = device::parse_reply(input);
    if (reply && (reply->tag >= 128 || reply->output.size() + 6 != size)) std::abort();
    return 0;
}
