// Checks of what phones send.
#pragma once

#include "edhs/admissions.hpp"

namespace edhs::ticket {

/// Throws `Error` if a gate's name or a scan's id is too long.
void check_source(std::string_view gate, std::string_view id);

/// Puts the times in UTC, in which they compare as text. Throws `Error` if the entry cannot be stored.
void normalise(Admission& entry);

}  // namespace edhs::ticket
