// A record's message, from whichever field has it, or from a template.
#pragma once

#include <memory>
#include <memory_resource>

#include "list/fields.hpp"

namespace edhs::list {

/// Room for what is decoded from many rows, all of which is given up at once.
class Arena {
public:
    explicit Arena(std::size_t kept) : kept_(new std::uint8_t[kept]), resource_(kept_.get(), kept) {}

    std::span<std::uint8_t> take(std::size_t size) {
        return {static_cast<std::uint8_t*>(resource_.allocate(size, 1)), size};
    }
    ByteView copy(ByteView bytes);
    void clear() { resource_.release(); }

private:
    std::unique_ptr<std::uint8_t[]> kept_;
    std::pmr::monotonic_buffer_resource resource_;
};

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
