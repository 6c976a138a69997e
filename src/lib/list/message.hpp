// A record's message, from whichever field has it, or from a template.
#pragma once

#include "list/arena.hpp"
#include "list/fields.hpp"

namespace edhs::list {

struct RecordMessage {
    ByteView bytes;                  ///< For `Field::file`, the path.
    Field field = Field::message;    ///< Where it was. A template gives a `message`.
    bool has_leading_space = false;  ///< In a cell, where it is easily meant as padding.
};

/// Throws `Error` unless the record has one message.
RecordMessage read_message(const Fields& fields, Arena& arena);

/// The bytes of a field in hex.
ByteView read_hex(const Fields& fields, Field field, Arena& arena);

/// Reads a list of messages, for one thread.
class MessageParser {
public:
    explicit MessageParser(const RowReader& reader) : fields_(reader) {}

    /// Valid until the next call. Throws `Error` for a malformed record.
    RecordMessage parse_or_file(const Row& row);
    /// The same for a ticket, whose message must be in the record, and cannot be an empty cell.
    ByteView parse(const Row& row);

    /// Of the last row, even if it was malformed.
    [[nodiscard]] std::optional<RecordId> id() const { return fields_.id(); }

private:
    Fields fields_;
    Arena arena_{4096};
};

}  // namespace edhs::list
