// The library's side of hash/sha2_blocks.hpp. The EVP interface that supersedes these calls cannot start from
// a given state, and needs the library initialised.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <algorithm>

#include "hash/sha2_blocks.hpp"

namespace edhs {
namespace {

/// A context with nothing pending passes whole blocks straight to the assembly.
template <class Context, class W>
void compress_with(int (*update)(Context*, const void*, std::size_t), W (&state)[8],
                   const std::uint8_t* blocks, std::size_t count) {
    Context context;
    context.Nl = context.Nh = context.num = 0;
    std::copy_n(state, 8, context.h);
    update(&context, blocks, count * 16 * sizeof(W));
    std::copy_n(context.h, 8, state);
}

}  // namespace

void compress_blocks(std::uint32_t (&state)[8], const std::uint8_t* blocks, std::size_t count) {
    compress_with(SHA256_Update, state, blocks, count);
}

void compress_blocks(std::uint64_t (&state)[8], const std::uint8_t* blocks, std::size_t count) {
    compress_with(SHA512_Update, state, blocks, count);
}

}  // namespace edhs
