// Whole lists: the rows depend neither on how the input arrives nor on how it is cut into shards, and
// whatever passes as a record can be handed to a verifier.
#include <cstdlib>
#include <tuple>

#include "../list/text_source.hpp"
#include "base/domain.hpp"
#include "base/text.hpp"
#include "format/encoding.hpp"
#include "list/plain_bytes.hpp"
#include "list/record.hpp"
#include "list/rows.hpp"

namespace {

using namespace edhs;
using Rows = std::vector<std::tuple<std::uint64_t, list::RowKind, std::string>>;

void check_record(const list::RowReader& reader, const list::Row& row) {
    list::Record record;
    try {
        list::ParsedRow parsed;
        reader.parse(row, parsed);
        record = list::parse_record(parsed.members, {.max_bits = 32});
    } catch (const Error&) {
        return;
    }
    if (!record.conflict.empty() || !record.key || record.bits > 32) std::abort();
    check_domain(record.key->scheme(), record.domain());
    if (record.bits == 0) check_signature_size(record.key->scheme(), record.signature);
}

void append_rows(std::string_view text, std::size_t piece, list::Shard shard, Rows& rows) {
    test::TextSource source(text, piece);
    list::Input input(source, "list");
    input.size = text.size();
    list::RowReader reader(input, shard);
    for (list::Row row;;) {
        try {
            if (reader.next(row, {}) != list::Got::one) return;
        } catch (const Error&) {
            return;
        }
        if (!rows.empty() && row.number <= std::get<0>(rows.back())) std::abort();
        rows.emplace_back(row.number, row.kind, row.text);
        if (shard.count == 1) check_record(reader, row);
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text = text_of({data, size});
    const std::optional<Bytes> plain = list::from_plain_base64(text);
    if (plain && plain != decode_base64<Bytes>(text)) std::abort();

    Rows whole;
    append_rows(text, SIZE_MAX, {}, whole);
    Rows shards;
    for (std::uint32_t index = 1; index <= 3; ++index)
        append_rows(text, 1 + (size + index) % 7, {index, 3}, shards);
    if (shards != whole) std::abort();
    return 0;
}
