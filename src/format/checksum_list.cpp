#include "format/checksum_list.hpp"

#include "base/hex.hpp"
#include "format/encoding.hpp"

namespace edhs {
namespace {

/// GNU's tools escape backslashes and line ends in a name, and then start its line with a backslash.
std::optional<std::string> unescaped_path(std::string_view name) {
    std::string path;
    while (!name.empty()) {
        if (take_prefix(name, "\\n")) {
            path += '\n';
        } else if (take_prefix(name, "\\r")) {
            path += '\r';
        } else {
            if (take_prefix(name, "\\") && !name.starts_with('\\')) return std::nullopt;
            path += name.front();
            name.remove_prefix(1);
        }
    }
    return path;
}

std::optional<Checksum> parse_checksum_line(std::string_view line) {
    const bool escaped = take_prefix(line, "\\");
    const std::size_t tagged_size = take_prefix(line, "SHA256 (")   ? 32
                                    : take_prefix(line, "SHA512 (") ? 64
                                                                    : 0;
    std::string_view name;
    std::optional<Bytes> digest;
    if (tagged_size != 0) {
        const std::size_t end = line.rfind(") = ");
        if (end == std::string_view::npos) return std::nullopt;
        name = line.substr(0, end);
        const std::string_view digits = trimmed(line.substr(end + 4));
        digest = digits.size() == 2 * tagged_size ? from_hex(digits) : decode_base64<Bytes>(digits);
        if (digest && digest->size() != tagged_size) return std::nullopt;
    } else {
        const std::string_view digits = line.substr(0, line.find(' '));
        name = line.substr(digits.size());
        if (take_prefix(name, "  ") || take_prefix(name, " *")) digest = from_hex(digits);
    }
    const std::optional<std::string> path = escaped ? unescaped_path(name) : std::string(name);
    if (!path || path->empty() || path->find('\0') != std::string::npos) return std::nullopt;
    if (!digest || (digest->size() != 32 && digest->size() != 64)) return std::nullopt;
    return Checksum{*path, digest->size() == 32 ? Prehash::sha256 : Prehash::sha512, *digest};
}

}  // namespace

std::vector<Checksum> parse_checksum_list(ByteView saved) {
    const auto utf8 = as_utf8<Bytes>(saved);
    std::vector<Checksum> list;
    for (std::string_view text = text_of(utf8); !text.empty();) {
        const std::string_view line = take_line(text);
        if (line.empty()) continue;
        std::optional<Checksum> checksum = parse_checksum_line(line);
        if (!checksum) {
            throw Error("entry " + std::to_string(list.size() + 1) + " of the list, " + quoted_text(line) +
                            ", is not a SHA-256 or SHA-512 checksum",
                        "'sha256sum --tag' writes such lines; --embedded prints any other message");
        }
        list.push_back(std::move(*checksum));
    }
    if (list.empty()) throw Error("the list of checksums is empty", "check the command that wrote it");
    return list;
}

}  // namespace edhs
