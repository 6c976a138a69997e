#include "list/read_list.hpp"

#include "list/rows.hpp"

namespace edhs::list {

void read_list(const Input& input,
               const std::function<void(std::uint64_t line, const Record&, Members)>& use) {
    RowReader rows(input);
    ParsedRow parsed;
    for (Row row;;) {
        const Got got = rows.next(row, Clock::now() + std::chrono::seconds(1));
        if (got == Got::end) return;
        if (got == Got::nothing_yet) continue;
        Record record;
        try {
            rows.parse(row, parsed);
            record = parse_record(parsed.members, {.max_bits = 64});
        } catch (const Error& error) {
            throw input.failure(row.number, error.what(), error.hint());
        }
        use(row.number, record, parsed.members);
    }
}

}  // namespace edhs::list
