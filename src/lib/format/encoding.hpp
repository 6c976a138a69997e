// Bytes as text, read as people save it. For `Bytes` the digits go through edhs/codec.hpp; for a `Secret`,
// through libsodium, so that hex and base64 reveal only the layout of their text.
#pragma once

#include <optional>

#include "edhs/codec.hpp"
#include "format/scan.hpp"

namespace edhs {

/// Digits of either case, perhaps after 0x, with white space or colons anywhere.
template <class Buffer>
std::optional<Buffer> decode_hex_text(std::string_view text);

/// Either alphabet, padded or not, with white space anywhere; also the two characters \n, as which a secret
/// store may have saved a line end.
template <class Buffer>
std::optional<Buffer> decode_base64(std::string_view text);

/// Bitcoin's alphabet, up to 200 digits. Text that it takes is not read in constant time.
template <class Buffer>
std::optional<Buffer> decode_base58(std::string_view text);

template <class Buffer>
Buffer encode_hex(ByteView bytes);
template <class Buffer>
Buffer encode_base64(ByteView bytes, Base64 kind = Base64::padded);
/// Not constant-time.
template <class Buffer>
Buffer encode_base58(ByteView bytes);

/// `text` and a newline.
template <class Buffer>
Buffer as_line(const Buffer& text) {
    return joined<Buffer>({text, bytes_of("\n")});
}

}  // namespace edhs
