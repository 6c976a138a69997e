// The tables that the generator knows. Their layouts are described in ../tables.hpp.
#pragma once

#include <cstdint>
#include <vector>

namespace edhs::generator {

using Words = std::vector<std::uint64_t>;

Words ed25519_odd();
Words ed25519_comb();
Words search_filter();
Words search_index();
Words search_offsets();
Words ed448_odd();

}  // namespace edhs::generator
