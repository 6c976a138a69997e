// Whole lists: the rows depend neither on how the input arrives nor on how it is cut into shards, and
// whatever passes as a record can be handed to a verifier.
#include <cstdlib>
#include <tuple>

#include "../list/text_source.hpp"
#include "list/record.hpp"
#include "stream/plain_lines.hpp"
#include "stream/shard.hpp"

namespace {

using namespace edhs;
using Rows = std::vector<std::tuple<std::uint64_t, stream::RowKind, std::string>>;

void check_record(list::Fields& fields, const stream::Row& row) {
    const RecordRules rules{.any_key = true, .max_bits = 32};
    list::Arena arena(64);
    list::Record record;
    list::RecordSignature signature;
    try {
        fields.load(row);
        if (list::read_token(fields)) return;
        record = list::read_record(fields, rules, arena);
        signature = list::read_signature(fields, record.key.value().scheme(), rules, arena);
    } catch (const Error&) {
        static_cast<void>(fields.is_second_header());
        static_cast<void>(fields.id());
        return;
    }
    if (!record.conflict.empty() || !signature.conflict.empty() || signature.bits > 32) std::abort();
    check_domain(record.key->scheme(), signature.domain);
    if (signature.bits == 0 && signature.bytes.size() != signature_size(record.key->scheme())) std::abort();
}

template <class Check>
void append_rows(stream::RowSource& source, Rows& rows, Check check) {
    for (stream::Row row;;) {
        try {
            if (source.next(row, {}) != stream::Got::one) return;
        } catch (const Error&) {
            return;
        }
        if (!rows.empty() && row.number <= std::get<0>(rows.back())) std::abort();
        rows.emplace_back(row.number, row.kind, row.text);
        check(row);
    }
}

void append_shard(std::string_view text, std::size_t piece, const ListShape& shape, Shard shard, Rows& rows) {
    test::TextSource source(text, piece);
    ListInput input(source, "list");
    input.size = text.size();
    list::RowReader reader(input, shape, list::Needs::signature_and_key, list::OnFault::answer_each_row);
    stream::ShardRows share(reader, reader.text(), shard);
    list::Fields fields(reader);
    append_rows(share, rows, [&](const stream::Row& row) {
        if (shard.count == 1) check_record(fields, row);
    });
}

/// What would be signed, up to the first fault.
std::string messages_of(std::string_view text, std::size_t piece, const ListShape& shape) {
    test::TextSource source(text, piece);
    std::string all;
    try {
        read_messages({source, "list"}, shape,
                      [&](ByteView message) { all.append(text_of(message)) += '\n'; });
    } catch (const Error& error) {
        all += error.what();
    }
    return all;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text = text_of({data, size});
    const ListShape shape = size % 4 != 0 ? ListShape{} : ListShape{{{"id", "/a/0/b"}}, "{message}{/a/1}"};
    Rows whole, shards, lines;
    append_shard(text, SIZE_MAX, shape, {}, whole);
    for (std::uint32_t index = 1; index <= 3; ++index) {
        append_shard(text, 1 + (size + index) % 7, shape, {index, 3}, shards);
    }
    if (shards != whole) std::abort();
    if (messages_of(text, SIZE_MAX, shape) != messages_of(text, 1 + size % 7, shape)) std::abort();

    test::TextSource source(text, 1 + size % 50);
    stream::PlainLines plain({source, "scans"}, 20);
    append_rows(plain, lines, [](const stream::Row& row) {
        if (row.text.size() > 20 || row.text.empty() != (row.kind == stream::RowKind::too_long)) std::abort();
    });
    return 0;
}
