// The lines of a list of checksums:
//
//     DIGEST  PATH             DIGEST *PATH                DIGEST PATH
//     SHA256 (PATH) = DIGEST   SHA2-256(PATH)= DIGEST      SIZE (PATH) = N
#include "trust/checksum_list.hpp"

#include <charconv>
#include <map>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "edhs/codec.hpp"
#include "edhs/files.hpp"
#include "trust/lines.hpp"

namespace edhs {
namespace {

/// GNU's tools escape backslashes and line ends in a name, and then start its line with a backslash.
std::optional<std::string> listed_path(std::string_view name, bool escaped) {
    if (name.empty() || name.find('\0') != std::string_view::npos) return std::nullopt;
    if (!escaped) return std::string(name);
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

struct TaggedLine {
    std::string_view name, value;
};

/// Reads "(NAME) = VALUE" after `tag`. For sha256sum the name ends at the last parenthesis; signify, and only
/// it, ignores what follows the value.
std::optional<TaggedLine> split_tagged(std::string_view line, std::string_view tag) {
    if (!take_prefix(line, tag)) return std::nullopt;
    line = trimmed_start(line);
    if (!take_prefix(line, "(")) return std::nullopt;
    for (const std::size_t end : {line.rfind(')'), line.find(')')}) {
        if (end == std::string_view::npos) break;
        std::string_view value = trimmed_start(line.substr(end + 1));
        if (take_prefix(value, "=")) return TaggedLine{line.substr(0, end), trimmed(value)};
    }
    return std::nullopt;
}

class ChecksumListParser {
public:
    void add(std::string_view line) {
        if (line.starts_with('#') || add_entry(trimmed_start(line))) return;
        throw Error(ErrorKind::malformed, quoted_text(line) + " is not a SHA-256 or SHA-512 checksum",
                    "'sha256sum' writes such lines");
    }

    std::vector<Checksum> finish() {
        if (entries_.empty() && sizes_.empty()) {
            throw Error(ErrorKind::malformed, "it is empty", "check the command that wrote it");
        }
        auto unmatched = sizes_;
        for (Checksum& entry : entries_) {
            const auto size = sizes_.find(plain_path(entry.path));
            if (size == sizes_.end()) continue;
            entry.size = size->second;
            unmatched.erase(size->first);
        }
        if (unmatched.empty()) return std::move(entries_);
        throw Error(ErrorKind::malformed,
                    "it has a size for " + quoted_text(unmatched.begin()->first) + ", but no checksum",
                    "a size alone vouches for nothing");
    }

private:
    bool add_entry(std::string_view line) {
        escaped_ = take_prefix(line, "\\");
        constexpr std::pair<std::string_view, std::size_t> kTags[] = {
            {"SHA256", 32}, {"SHA512", 64}, {"SHA2-256", 32}, {"SHA2-512", 64}};  // The last are OpenSSL 3's.
        for (const auto& [tag, size] : kTags) {
            if (const auto tagged = split_tagged(line, tag)) return add_tagged(*tagged, size);
        }
        if (const auto tagged = split_tagged(line, "SIZE")) return add_size(*tagged);
        return add_untagged(line);
    }

    bool add_checksum(std::string_view name, std::optional<Bytes> digest) {
        std::optional<std::string> path = listed_path(name, escaped_);
        if (!path || !digest || (digest->size() != 32 && digest->size() != 64)) return false;
        entries_.push_back({std::move(*path), std::move(*digest)});
        return true;
    }

    bool add_tagged(const TaggedLine& line, std::size_t size) {
        const std::string_view digits = line.value.substr(0, line.value.find_first_of(" \t"));
        std::optional<Bytes> digest = digits.size() == 2 * size ? from_hex(digits) : from_base64(digits);
        return digest && digest->size() == size && add_checksum(line.name, std::move(digest));
    }

    /// A name may start with a space or a star, so as in sha256sum the first such line settles whether a
    /// second character stands between the digest and the name.
    bool add_untagged(std::string_view line) {
        const std::size_t end = line.find_first_of(" \t");
        if (end == std::string_view::npos) return false;
        const std::string_view name = line.substr(end + 1);
        const bool may_be_marked = name.size() > 1 && (name.front() == ' ' || name.front() == '*');
        const bool marked = marked_.value_or(may_be_marked);
        marked_ = marked;
        if (marked && !may_be_marked) return false;
        return add_checksum(name.substr(marked ? 1 : 0), from_hex(line.substr(0, end)));
    }

    bool add_size(const TaggedLine& line) {
        const std::optional<std::string> path = listed_path(line.name, escaped_);
        std::uint64_t size = 0;
        const char* end = line.value.data() + line.value.size();
        const auto parsed = std::from_chars(line.value.data(), end, size);
        if (!path || parsed.ec != std::errc() || parsed.ptr != end) return false;
        if (sizes_.emplace(plain_path(*path), size).first->second == size) return true;
        throw Error(ErrorKind::malformed, "it has two sizes for " + quoted_text(*path),
                    "check the command that wrote it");
    }

    std::vector<Checksum> entries_;
    std::map<std::string, std::uint64_t> sizes_;
    std::optional<bool> marked_;
    bool escaped_ = false;
};

}  // namespace

std::vector<Checksum> parse_checksum_list(ByteView saved) {
    ChecksumListParser parser;
    for_each_line(decode_text(saved), [&](std::string_view line) { parser.add(line); });
    return parser.finish();
}

std::string checksum_line(std::string_view path, ByteView digest) {
    std::string name = path == "-" ? "./" : "";  // Or sha256sum would read stdin.
    bool escaped = false;
    for (const char c : path) {
        const bool special = c == '\\' || c == '\n' || c == '\r';
        if (special) name += '\\';
        name += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
        escaped = escaped || special;
    }
    return (escaped ? "\\" : "") + to_hex(digest) + "  " + name + "\n";
}

Bytes read_checksum_file(const std::string& path) {
    return InputFile(path).read_all(kChecksumListLimit, "list of checksums");
}

std::string plain_path(std::string_view path) {
    std::string plain = path.starts_with('/') ? "/" : "";
    while (!path.empty()) {
        const std::string_view part = path.substr(0, std::min(path.find('/'), path.size() - 1) + 1);
        path.remove_prefix(part.size());
        if (part != "/" && part != "./") plain += part;
    }
    return plain;
}

}  // namespace edhs
