#pragma once

#include <cstdint>
#include <string>

namespace edhs::bench {

/// Table 3 of the paper in bench/halving.hpp, as text: steps and lengths, over `draws` uniform scalars.
std::string halving_statistics(std::uint64_t draws);

}  // namespace edhs::bench
