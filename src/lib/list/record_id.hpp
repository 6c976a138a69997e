// A record's id in an answer.
#pragma once

#include "base/json_line.hpp"
#include "edhs/list.hpp"

namespace edhs {

/// Adds the member `id`, if there is one.
inline JsonLine& add_id(JsonLine& line, const std::optional<RecordId>& id) {
    if (!id) return line;
    return id->is_number ? line.add_json("id", id->text) : line.add("id", id->text);
}

}  // namespace edhs
