#include "format/fields.hpp"

namespace edhs {

void FieldReader::require(bool condition, const char* otherwise) const {
    if (condition) return;
    throw Error(ErrorKind::malformed, std::string("malformed ") + what_ + ": " + otherwise,
                "check that the file is whole and unedited");
}

ByteView FieldReader::take(std::size_t size) {
    require(size <= rest_.size(), "it is cut short");
    const ByteView field = rest_.first(size);
    rest_ = rest_.subspan(size);
    return field;
}

std::uint32_t FieldReader::take_u32() {
    std::uint32_t value = 0;
    for (int i = 0; i < 4; ++i) value = value << 8 | take_byte();
    return value;
}

bool FieldReader::next_is(DerTag tag) const {
    return !rest_.empty() && declassified(rest_.front()) == static_cast<std::uint8_t>(tag);
}

ByteView FieldReader::take(DerTag tag) {
    require(take_byte() == static_cast<std::uint8_t>(tag), "a field is of the wrong type");
    std::size_t size = take_byte();
    if (size >= 0x80) {
        require(size == 0x81 || size == 0x82, "a length is not in DER");
        const bool two_bytes = size == 0x82;
        size = take_byte();
        if (two_bytes) size = size << 8 | take_byte();
        require(size >= (two_bytes ? 0x100U : 0x80U), "a length is not in its shortest form");
    }
    return take(size);
}

std::array<std::uint8_t, 4> big_endian_u32(std::size_t value) {
    const auto byte = [&](int shift) { return static_cast<std::uint8_t>(value >> shift); };
    return {byte(24), byte(16), byte(8), byte(0)};
}

}  // namespace edhs
