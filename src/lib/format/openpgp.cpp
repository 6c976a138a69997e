#include "format/openpgp.hpp"

#include "format/scan.hpp"

namespace edhs {
namespace {

/// The length of the signature packet that `bytes` start with, or 0.
std::uint64_t signature_packet_size(ByteView bytes) {
    if (bytes.size() < 8) return 0;
    const auto number = [&](std::size_t start, std::size_t end) {
        std::uint64_t value = 0;
        for (std::size_t i = start; i < end; ++i) value = value << 8 | bytes[i];
        return value;
    };
    const auto packet = [&](std::size_t header, std::uint64_t body) {
        const unsigned version = bytes[header];
        return version >= 3 && version <= 6 ? header + body : 0;
    };
    switch (bytes[0]) {
        case 0x88:
            return packet(2, number(1, 2));  // In the legacy format, the tag tells the length's length.
        case 0x89: return packet(3, number(1, 3));
        case 0x8a: return packet(5, number(1, 5));
        case 0xc2:
            if (bytes[1] < 192) return packet(2, bytes[1]);
            return bytes[1] < 224 ? packet(3, number(1, 3) - (192 << 8) + 192) : packet(6, number(2, 6));
        default: return 0;
    }
}

bool is_signature_packets(ByteView file) {
    do {
        const std::uint64_t size = signature_packet_size(file);
        if (size == 0 || size > file.size()) return false;
        file = file.subspan(static_cast<std::size_t>(size));
    } while (!file.empty());
    return true;
}

bool is_base64_line(std::string_view line) {
    return all_chars<Bytes>(line, [](char c) {
        return in_range(c, 'A', 'Z') | in_range(c, 'a', 'z') | in_range(c, '/', '9') | is_char(c, '+') |
               is_char(c, '=');
    });
}

bool is_armored_signatures(std::string_view text) {
    const auto next = [&] { return trimmed(take_line(text)); };
    do {
        if (next() != "-----BEGIN PGP SIGNATURE-----") return false;
        std::string_view line = next();
        while (line.starts_with("Version: ") || line.starts_with("Comment: ")) line = next();
        while (!line.empty() && is_base64_line(line)) line = next();
        if (line != "-----END PGP SIGNATURE-----") return false;
    } while (!trimmed(text).empty());
    return true;
}

}  // namespace

bool is_openpgp_signature(ByteView file) {
    return text_of(file).find("-----BEGIN PGP SIGN") != std::string_view::npos || is_signature_packets(file);
}

bool is_detached_openpgp_signature(ByteView file) {
    return is_armored_signatures(text_of(file)) || is_signature_packets(file);
}

}  // namespace edhs
