// What the JSON of answers and of admissions has in common.
#pragma once

#include "base/json_line.hpp"
#include "edhs/gate.hpp"

namespace edhs::ticket {

/// As `message`, or as `message_base64` if it is not UTF-8.
void add_message(JsonLine& line, ByteView message);

/// Appends `to_json(answer)`, with the reason in the words of `spell`.
void append_json(std::string& out, const ScanAnswer& answer, std::string (*spell)(const Error&));

}  // namespace edhs::ticket
