// The members of `SearchTable` that use files.
#include <algorithm>

#include "edhs/files.hpp"
#include "table_file/table_file.hpp"

namespace edhs {

SearchTable SearchTable::open(const std::string& path, std::size_t memory_limit) {
    InputFile file(path);
    SearchTable table(0);
    table.state_ = std::make_shared<State>(memory_limit, read_table_file(file, file.name()));
    return table;
}

void SearchTable::build_file(const std::string& path, unsigned entries_log2, unsigned threads,
                             const ProgressCallback& progress) {
    if (entries_log2 < kMinEntriesLog2 || entries_log2 > kMaxEntriesLog2) {
        throw Error(ErrorKind::bad_argument,
                    "a table cannot have 2^" + std::to_string(entries_log2) + " entries",
                    "choose a power from " + std::to_string(kMinEntriesLog2) + " to " +
                        std::to_string(kMaxEntriesLog2));
    }
    OutputFile file(path);  // A bad path is reported before the work, not after it.
    Effort effort(threads, progress);
    effort.expect(std::uint64_t{1} << entries_log2);
    const Table table = build_table(entries_log2, effort);
    file.write(table_file_header(table));
    file.write(table_file_body(table));
    file.commit();
}

unsigned SearchTable::check_file(const std::string& path, unsigned threads,
                                 const ProgressCallback& progress) {
    InputFile file(path);
    const Table stored = read_table_file(file, file.name());
    Effort effort(threads, progress);
    effort.expect(std::uint64_t{1} << stored.entries_log2);
    if (!std::ranges::equal(stored.filter.words(), build_table(stored.entries_log2, effort).filter.words())) {
        throw damaged_table(file.name(), "its checksum is right, but its entries are not");
    }
    return stored.entries_log2;
}

bool SearchTable::starts_like_file(ByteView start) noexcept {
    return start.size() >= kTableFileMagic.size() &&
           std::ranges::equal(start.first(kTableFileMagic.size()), bytes_of(kTableFileMagic));
}

}  // namespace edhs
