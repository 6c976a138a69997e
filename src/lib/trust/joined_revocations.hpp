// A line that is appended to a file without a last newline joins the comment before it. A revocation must
// hold all the same. What was commented out on purpose stands apart, after a space or the #.
#pragma once

#include <vector>

#include "format/jwk_set.hpp"

namespace edhs {

/// The ends of `comment` that may be such a line. To revoke one that only looks like a key does no harm.
std::vector<std::string_view> joined_revocations(std::string_view comment, ReadTo purpose);

}  // namespace edhs
