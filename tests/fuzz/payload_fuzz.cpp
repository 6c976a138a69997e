// Payload encodings: any bytes come back, and what decodes has one spelling.
#include <algorithm>
#include <cstdlib>

#include "edhs/payload.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace edhs;
    using enum PayloadEncoding;
    const ByteView bytes(data, size);
    const std::string_view text = text_of(bytes);
    // What is left out here may be spelled in several ways.
    const bool plain = !text.ends_with(' ') && std::ranges::all_of(text, [](char digit) {
        return digit >= ' ' && digit <= '~' && digit != '=';
    });

    for (const PayloadEncoding encoding : {base45, base10, base64url, binary}) {
        if (!std::ranges::equal(decode_payload(encode_payload(bytes, encoding), encoding), bytes))
            std::abort();
        try {
            if (encode_payload(decode_payload(text, encoding), encoding) != text && plain) std::abort();
        } catch (const Error&) {
            continue;
        }
    }
    try {
        if (decode_payload(text).size() > size) std::abort();
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
