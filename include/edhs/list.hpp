// Lists of records, of any length: JSON Lines, CSV or TSV. See docs/lists.md.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "edhs/error.hpp"
#include "edhs/message.hpp"

namespace edhs {

class InputFile;

/// Where a list comes from. It refers to its source, and does not own it.
struct ListInput {
    ListInput(Source& bytes, std::string label) : source(bytes), name(std::move(label)) {}
    ListInput(InputFile& file);

    Source& source;
    std::string name;  ///< For errors.
    /// The length of a regular file when it was opened. To end before that is an error of the kind `changed`.
    std::optional<std::uint64_t> size;
    int descriptor = -1;  ///< To wait on, if reading may block.
};

/// Where a record's fields are, in a list that was not written for edhs. A source is the name of a column or
/// a member, or a JSON Pointer if it starts with '/'.
struct ListShape {
    struct Mapping {
        std::string field;
        std::string source;
    };

    std::vector<Mapping> fields{};
    /// The message is this text, with each {SOURCE} replaced by its value. {{ and }} are braces.
    std::optional<std::string> message_template{};
};

/// What a record calls itself.
struct RecordId {
    std::string text;
    bool is_number = false;  ///< A JSON number, as it was written.
};

/// Share `index` of `count`, from 1: the records that begin in that one of so many equal parts of a file.
struct Shard {
    std::uint32_t index = 1;
    std::uint32_t count = 1;
    /// The parts are cut from this many bytes at the start, so that they meet even if the file grows. By
    /// default, from the file as it is.
    std::optional<std::uint64_t> size{};
};

/// What is known of a list once all its records are answered.
struct ListSummary {
    std::size_t title_lines = 0;  ///< Skipped above the header.
    /// What made every record malformed, such as a column that the header lacks.
    std::optional<Error> fault{};
    /// For a shard: its records begin from byte `begin` up to, but not at, byte `end`.
    std::uint64_t begin = 0, end = 0;
    std::uint64_t bytes_beyond = 0;  ///< For a shard: what the file holds past the size that was cut.
};

/// Calls `take` with each record's message, as `pack_list` would sign it. A list may have no records. The
/// first malformed one is an `Error` that names its line, which is thrown once all the others are taken.
ListSummary read_messages(const ListInput& input, const ListShape& shape,
                          const std::function<void(ByteView message)>& take);

}  // namespace edhs
