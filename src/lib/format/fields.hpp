// Binary layouts: fixed-size fields, SSH strings and DER elements.
#pragma once

#include "edhs/error.hpp"
#include "format/scan.hpp"

namespace edhs {

enum class DerTag : std::uint8_t {
    integer = 0x02,
    bit_string = 0x03,
    octet_string = 0x04,
    object_identifier = 0x06,
    sequence = 0x30,
    implicit_1 = 0x81,
    explicit_0 = 0xa0,
    explicit_1 = 0xa1,
};

/// Takes fields off the front of some bytes. Tags, lengths and numbers are public; contents stay as secret as
/// they were. Whatever does not fit is an `Error` that calls the whole a malformed `what`.
class FieldReader {
public:
    FieldReader(ByteView bytes, const char* what) : rest_(bytes), what_(what) {}

    ByteView take(std::size_t size);
    std::string_view take_text(std::size_t size) { return public_text(text_of(take(size))); }
    std::uint32_t take_u32();  ///< Big-endian.

    /// A 32-bit length, then that many bytes.
    ByteView take_string() { return take(take_u32()); }
    std::string_view take_text() { return take_text(take_u32()); }

    [[nodiscard]] bool next_is(DerTag tag) const;
    /// The contents of an element, whose length must be in its shortest form.
    ByteView take(DerTag tag);
    FieldReader enter(DerTag tag) { return {take(tag), what_}; }

    [[nodiscard]] ByteView rest() const { return rest_; }
    void require(bool condition, const char* otherwise) const;
    void finish() const { require(rest_.empty(), "there are bytes after its end"); }

private:
    std::uint8_t take_byte() { return declassified(take(1).front()); }

    ByteView rest_;
    const char* what_;
};

std::array<std::uint8_t, 4> big_endian_u32(std::size_t value);

/// Each of `strings` after its 32-bit length.
template <class Buffer>
Buffer ssh_strings(std::initializer_list<ByteView> strings) {
    Buffer out;
    for (const ByteView string : strings) out = joined<Buffer>({out, big_endian_u32(string.size()), string});
    return out;
}

/// An element whose contents are `pieces`, of less than 64 KiB in all.
template <class Buffer>
Buffer der_element(DerTag tag, std::initializer_list<ByteView> pieces) {
    const auto contents = joined<Buffer>(pieces);
    Bytes head{static_cast<std::uint8_t>(tag)};
    if (contents.size() >= 0x80) head.push_back(contents.size() >= 0x100 ? 0x82 : 0x81);
    if (contents.size() >= 0x100) head.push_back(static_cast<std::uint8_t>(contents.size() >> 8));
    head.push_back(static_cast<std::uint8_t>(contents.size()));
    return joined<Buffer>({head, contents});
}

}  // namespace edhs
