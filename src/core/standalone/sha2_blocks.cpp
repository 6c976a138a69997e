// The side of hash/sha2_blocks.hpp for the core without the library.
#include "hash/sha2_blocks.hpp"

namespace edhs {

void compress_blocks(std::uint32_t (&state)[8], const std::uint8_t* blocks, std::size_t count) {
    sha2_functions<std::uint32_t>().compress(state, blocks, count);
}

void compress_blocks(std::uint64_t (&state)[8], const std::uint8_t* blocks, std::size_t count) {
    sha2_functions<std::uint64_t>().compress(state, blocks, count);
}

}  // namespace edhs
