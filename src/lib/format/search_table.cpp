#include "edhs/table_file.hpp"

#include <algorithm>

#include "edhs/files.hpp"
#include "format/table_file.hpp"

namespace edhs {

SearchTable open_table_file(const std::string& path, std::size_t memory_limit) {
    InputFile file(path);
    return SearchTableAccess::holding(read_table_file(file, file.name()), memory_limit);
}

void build_table_file(const std::string& path, unsigned entries_log2, unsigned threads,
                      const ProgressCallback& progress) {
    if (entries_log2 < kMinTableEntriesLog2 || entries_log2 > kMaxTableEntriesLog2) {
        throw Error(ErrorKind::bad_argument,
                    "a table cannot have 2^" + std::to_string(entries_log2) + " entries",
                    "choose a power from " + std::to_string(kMinTableEntriesLog2) + " to " +
                        std::to_string(kMaxTableEntriesLog2));
    }
    OutputFile file(path);  // A bad path is reported before the work, not after it.
    Effort effort(threads, progress);
    effort.expect(std::uint64_t{1} << entries_log2);
    const Table table = build_table(entries_log2, effort);
    file.write(table_file_header(table));
    file.write(table_file_body(table));
    file.commit();
}

unsigned check_table_file(const std::string& path, unsigned threads, const ProgressCallback& progress) {
    InputFile file(path);
    const Table stored = read_table_file(file, file.name());
    Effort effort(threads, progress);
    effort.expect(std::uint64_t{1} << stored.entries_log2);
    if (!std::ranges::equal(stored.filter.words(), build_table(stored.entries_log2, effort).filter.words())) {
        throw damaged_table(file.name(), "its checksum is right, but its entries are not");
    }
    return stored.entries_log2;
}

bool starts_like_table_file(ByteView start) noexcept {
    return start.size() >= kTableFileMagic.size() &&
           std::ranges::equal(start.first(kTableFileMagic.size()), bytes_of(kTableFileMagic));
}

}  // namespace edhs
