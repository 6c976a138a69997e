#include "list/decoder.hpp"

namespace edhs::list {

void append_utf8(std::string& out, char32_t code) {
    constexpr char32_t kLead[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned rest = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>(kLead[rest] | code >> (6 * rest));
    while (rest-- > 0) out += static_cast<char>(0x80 | ((code >> (6 * rest)) & 0x3f));
}

}  // namespace edhs::list
