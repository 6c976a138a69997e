#include "format/table_file.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "edhs/table_file.hpp"

namespace edhs {
namespace {

constexpr std::uint32_t kTableFileVersion = 1;

struct HeaderFields {
    char magic[8];
    std::uint32_t version;
    std::uint32_t entries_log2;
    XXH128_canonical_t checksum;
};

/// Fills `bytes` as far as the stream goes, and returns how far that is.
std::size_t read_fully(Source& source, std::span<std::uint8_t> bytes) {
    std::size_t size = 0;
    while (size < bytes.size()) {
        const std::size_t more = source.read(bytes.subspan(size));
        if (more == 0) break;
        size += more;
    }
    return size;
}

/// Checks all but the checksum.
HeaderFields read_header(Source& source, const std::string& name) {
    TableFileHeader header{};
    const std::size_t size = read_fully(source, header);
    if (!starts_like_table_file(header)) {
        throw Error(ErrorKind::malformed, name + " is not a search table, or its start is damaged")
            .with(Remedy::build_table);
    }
    if (size < header.size()) throw damaged_table(name, "it ends within its header");
    const auto fields = std::bit_cast<HeaderFields>(header);
    if (fields.version != kTableFileVersion) {
        throw Error(ErrorKind::unsupported, name + " is damaged, or is from a newer edhs: its version is " +
                                                std::to_string(fields.version) + ", not " +
                                                std::to_string(kTableFileVersion))
            .with(Remedy::build_table);
    }
    if (fields.entries_log2 < kMinTableEntriesLog2 || fields.entries_log2 > kMaxTableEntriesLog2) {
        throw damaged_table(name, "its header gives an impossible size");
    }
    return fields;
}

}  // namespace

Error damaged_table(const std::string& name, const std::string& sign) {
    return Error(ErrorKind::malformed, "the table " + name + " is damaged: " + sign)
        .with(Remedy::build_table);
}

ByteView table_file_body(const Table& table) {
    const std::span<const Word> words = table.filter.words();
    return {reinterpret_cast<const std::uint8_t*>(words.data()), words.size_bytes()};
}

TableFileHeader table_file_header(const Table& table) {
    HeaderFields fields{.version = kTableFileVersion, .entries_log2 = table.entries_log2};
    kTableFileMagic.copy(fields.magic, sizeof fields.magic);
    const ByteView body = table_file_body(table);
    XXH128_canonicalFromHash(&fields.checksum, XXH3_128bits(body.data(), body.size()));
    return std::bit_cast<TableFileHeader>(fields);
}

Table read_table_file(Source& source, const std::string& name) {
    const HeaderFields fields = read_header(source, name);
    const FilterMemory memory(table_bytes_log2(fields.entries_log2));
    const std::span body(reinterpret_cast<std::uint8_t*>(memory.words().data()), memory.words().size_bytes());
    std::uint8_t more[1];
    if (read_fully(source, body) < body.size()) throw damaged_table(name, "it is cut short");
    if (source.read(more) != 0) throw damaged_table(name, "it goes on past its end");
    Table table{memory.filter(), fields.entries_log2, memory.owner()};
    if (table_file_header(table) != std::bit_cast<TableFileHeader>(fields)) {
        throw damaged_table(name, "its checksum is wrong");
    }
    return table;
}

}  // namespace edhs
