// One line of JSON Lines. It reads the outer object, only checks what is nested, and is fuzzed against
// nlohmann's parser.
//
// simdjson 3.0 would not do: its DOM refuses a record for an integer past 64 bits in any member, rewrites the
// numbers that an id or a template takes as written (1.50 becomes 1.5), and gives no id for a broken record.
// Nor is it faster: 177 ns against 132 for a record of 400 bytes, on a Zen 4.
#pragma once

#include "edhs/error.hpp"
#include "stream/members.hpp"

namespace edhs::stream {

/// The deepest nesting, counting the record itself.
inline constexpr unsigned kMaxJsonDepth = 64;

Error json_array_error();

/// Reads one object, strictly as in RFC 8259. Throws `Error` otherwise, leaving the members before the fault.
void parse_json_object(std::string_view text, ParsedRow& out);

/// Reads the text of a member that is a container. An array's members have no names.
void parse_json_container(std::string_view text, ParsedRow& out);

}  // namespace edhs::stream
