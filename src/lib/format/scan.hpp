// Finding one's way in the text of a key or a signature. The text may be secret, so these functions reveal
// nothing of it but their results: where its markers, spaces and line ends are.
#pragma once

#include <algorithm>
#include <string_view>

#include "edhs/secret.hpp"
#include "sign/declassify.hpp"

namespace edhs {

/// 1 if `low <= c <= high`, else 0, without a branch.
constexpr unsigned in_range(char c, char low, char high) {
    const unsigned value = static_cast<unsigned char>(c);
    return ((static_cast<unsigned>(low) - 1 - value) & (value - static_cast<unsigned>(high) - 1)) >> 31;
}
constexpr unsigned is_char(char c, char wanted) { return in_range(c, wanted, wanted); }
constexpr unsigned is_space(char c) { return in_range(c, '\t', '\r') | is_char(c, ' '); }

/// Readers and writers are templates over the `Buffer` that they fill: `Bytes` for public data, else
/// `Secret`.
template <class Buffer>
inline constexpr bool kIsPublic = !std::is_same_v<Buffer, Secret>;

/// Whether `test`, which gives 0 or 1 without a branch, holds for all of `text`.
template <class Buffer = Secret, class Test>
bool all_chars(std::string_view text, Test test) {
    if constexpr (kIsPublic<Buffer>) return std::ranges::all_of(text, [&](char c) { return test(c) != 0; });
    unsigned all = 1;
    for (const char c : text) all &= test(c);
    return declassified(all) != 0;
}

/// Appends bytes or text to `Bytes` or to a `Secret`.
template <class Buffer>
void append(Buffer& out, ByteView bytes) {
    const std::size_t size = out.size();
    out.resize(size + bytes.size());
    std::ranges::copy(bytes, out.data() + size);
}
template <class Buffer>
void append(Buffer& out, std::string_view text) {
    append(out, bytes_of(text));
}

/// The pieces, one after another. A `Secret` is thus allocated once.
template <class Buffer>
Buffer joined(std::initializer_list<ByteView> pieces) {
    std::size_t size = 0;
    for (const ByteView piece : pieces) size += piece.size();
    Buffer out;
    out.reserve(size);
    for (const ByteView piece : pieces) append(out, piece);
    return out;
}

/// Whether `text` is all printable ASCII and white space, as good as never true of a raw key or signature.
bool is_plain_text(std::string_view text);

bool has_prefix(std::string_view text, std::string_view prefix);
/// Removes `prefix` if it is there.
bool take_prefix(std::string_view& text, std::string_view prefix);
/// The first place of `marker`, or npos.
std::size_t find_marker(std::string_view text, std::string_view marker);
inline bool has_marker(std::string_view text, std::string_view marker) {
    return find_marker(text, marker) != std::string_view::npos;
}

std::string_view trimmed_start(std::string_view text);
std::string_view trimmed(std::string_view text);

/// Removes and returns the next line that is not blank, without its indentation or its LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// Declares a part of the text public, such as a label or a comment.
inline std::string_view public_text(std::string_view text) { return text_of(declassify(bytes_of(text))); }

}  // namespace edhs
