// Lists that are read on one thread, and of which one malformed record spoils the whole.
#include "list/read_list.hpp"

namespace edhs {
namespace list {
namespace {

bool wait_for_row(RowReader& rows, Row& row) {
    for (;;) {
        const stream::Got got = rows.next(row, stream::Clock::now() + std::chrono::seconds(1));
        if (got != stream::Got::nothing_yet) return got == stream::Got::one;
    }
}

}  // namespace

void read_list(const ListInput& input,
               const std::function<void(std::uint64_t line, const Record&, const RecordSignature&,
                                        const Fields&)>& use) {
    const RecordRules rules{.any_key = true, .max_bits = 64};
    RowReader rows(input, {}, Needs::signature_and_key);
    Fields fields(rows);
    Arena arena(4096);
    for (Row row; wait_for_row(rows, row); arena.clear()) {
        Record record;
        RecordSignature signature;
        try {
            fields.load(row);
            record = read_record(fields, rules, arena);
            signature = read_signature(fields, *record.scheme, rules, arena);
        } catch (const Error& error) {
            throw stream::at_line(input, row.number, error);
        }
        use(row.number, record, signature, fields);
    }
}

}  // namespace list

ListSummary read_messages(const ListInput& input, const ListShape& shape,
                          const std::function<void(ByteView message)>& take) {
    list::RowReader rows(input, shape, list::Needs::message);
    rows.allow_empty();
    list::MessageParser parser(rows);
    std::optional<Error> fault;
    for (stream::Row row; list::wait_for_row(rows, row);) {
        ByteView message;
        try {
            message = parser.parse(row);
        } catch (const Error& error) {
            if (!fault) fault = stream::at_line(input, row.number, error);
            continue;
        }
        take(message);
    }
    if (fault) throw Error(*fault);
    return rows.summary();
}

}  // namespace edhs
