// One line of JSON Lines. nlohmann's parser takes nearly as long over a record as the batch equation does, so
// this one reads just the outer object, and only checks what is nested. The two are fuzzed against each
// other.
#pragma once

#include "list/members.hpp"

namespace edhs::list {

/// The deepest nesting, counting the record itself.
inline constexpr unsigned kMaxJsonDepth = 64;

/// Reads one object, strictly as in RFC 8259. Throws `Error` otherwise, leaving the members before the fault.
void parse_json_object(std::string_view text, ParsedRow& out);

/// Reads the text of a member that is a container. An array's members have no names.
void parse_json_container(std::string_view text, ParsedRow& out);

}  // namespace edhs::list
