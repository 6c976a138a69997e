#include "list/read_list.hpp"

namespace edhs::list {

void read_list(const ListInput& input,
               const std::function<void(std::uint64_t line, const Record&, const RecordSignature&,
                                        const Fields&)>& use) {
    const RecordRules rules{.max_bits = 64};
    RowReader rows(input, {}, Needs::signature_and_key);
    Fields fields(rows);
    Arena arena(4096);
    for (Row row;; arena.clear()) {
        const Got got = rows.next(row, Clock::now() + std::chrono::seconds(1));
        if (got == Got::end) return;
        if (got == Got::nothing_yet) continue;
        Record record;
        RecordSignature signature;
        try {
            fields.load(row);
            record = read_record(fields, rules, arena);
            signature = read_signature(fields, *record.scheme, rules, arena);
        } catch (const Error& error) {
            throw at_line(input, row.number, error);
        }
        use(row.number, record, signature, fields);
    }
}

}  // namespace edhs::list
