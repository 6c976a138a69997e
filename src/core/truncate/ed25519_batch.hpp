// Many shallow searches at once.
#pragma once

#include "truncate/problem.hpp"
#include "verify/claim.hpp"
#include "verify/key_cache.hpp"

namespace edhs::ed25519 {

/// With so many bits known, a search is one row of the compiled-in table.
inline constexpr unsigned kShallowFrom = 224;

/// What `search` gives for each claim, of whose `s` the lowest `known` bits count: at least kShallowFrom. A
/// search that meets the point at infinity is left without a solution, for `search` to do.
std::vector<std::optional<Solution>> search_shallow(std::span<const Claim> claims, unsigned known,
                                                    Policy policy, KeyCache& keys);

}  // namespace edhs::ed25519
