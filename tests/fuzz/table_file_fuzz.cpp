// A file that is accepted is exactly what would be written for its table, and any key can be looked up in it.
#include <algorithm>
#include <cstdlib>

#include "edhs/table_file.hpp"
#include "format/table_file.hpp"

namespace {

using namespace edhs;

/// Gives its bytes in short pieces, as a pipe may.
class Trickle final : public Source {
public:
    explicit Trickle(ByteView bytes) : left_(bytes) {}

    std::size_t read(std::span<std::uint8_t> buffer) override {
        const std::size_t size = std::min({buffer.size(), left_.size(), 1 + left_.size() % 997});
        std::copy_n(left_.begin(), size, buffer.begin());
        left_ = left_.subspan(size);
        return size;
    }

private:
    ByteView left_;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const ByteView file(data, size);
    // The reader reserves what the header announces. That is free until it is written, but the fuzzer counts
    // it.
    if (size > 12 && file[12] > 20 && file[12] <= kMaxTableEntriesLog2) return 0;
    try {
        Trickle source(file);
        const Table table = read_table_file(source, "the input");
        const TableFileHeader header = table_file_header(table);
        if (!std::ranges::equal(header, file.first(header.size())) ||
            !std::ranges::equal(table_file_body(table), file.subspan(header.size())) ||
            table.filter.block(~Word{0}) + Filter::kBlockWords != table.filter.words().size()) {
            std::abort();
        }
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
