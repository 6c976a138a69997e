// Horner's rule. Its time is quadratic, which is of no account at the size of a QR code.
#include "payload/decimal.hpp"

namespace edhs {
namespace {

/// Characters that spell a number, the highest first and counted from `zero`. A limb takes `group` of them.
struct Notation {
    std::uint64_t radix;
    unsigned zero;
    std::size_t group;
    std::uint64_t limb_base;  // radix^group
};

constexpr Notation kBytes{256, 0, 4, std::uint64_t{1} << 32}, kDigits{10, '0', 9, 1'000'000'000};

/// Nothing if the number needs more than `length` characters.
template <Notation From, Notation To>
std::optional<Bytes> convert(ByteView in, std::size_t length) {
    std::vector<std::uint32_t> limbs;  // The lowest first.
    while (!in.empty()) {
        const std::size_t count = (in.size() - 1) % From.group + 1;
        std::uint64_t carry = 0;
        for (const std::uint8_t character : in.first(count))
            carry = carry * From.radix + (character - From.zero);
        in = in.subspan(count);
        for (std::uint32_t& limb : limbs) {
            carry += limb * From.limb_base;
            limb = static_cast<std::uint32_t>(carry % To.limb_base);
            carry /= To.limb_base;
        }
        for (; carry != 0; carry /= To.limb_base)
            limbs.push_back(static_cast<std::uint32_t>(carry % To.limb_base));
    }
    Bytes out(length, To.zero);
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        std::size_t place = i * To.group;
        for (std::uint64_t rest = limbs[i]; rest != 0; rest /= To.radix, ++place) {
            if (place >= length) return std::nullopt;
            out[length - 1 - place] = static_cast<std::uint8_t>(To.zero + rest % To.radix);
        }
    }
    return out;
}

}  // namespace

std::string to_decimal(ByteView bytes, std::size_t length) {
    return std::string(text_of(convert<kBytes, kDigits>(bytes, length).value()));
}

std::optional<Bytes> from_decimal(std::string_view digits, std::size_t size) {
    return convert<kDigits, kBytes>(bytes_of(digits), size);
}

}  // namespace edhs
