// What a JWT's claims must say (RFC 7519).
#pragma once

#include "edhs/verify_list.hpp"
#include "stream/members.hpp"

namespace edhs::list {

/// Why a token with these claims is not valid at the time `at`, whoever signed it; empty if nothing is in the
/// way. Throws `Error` for a date that is no number.
std::string objection_to(stream::Members claims, std::span<const RequiredClaim> required, Time at);

/// The time at which a record says its token was used: RFC 3339, or seconds since 1970.
Time parse_time_of_use(std::string_view text);

}  // namespace edhs::list
