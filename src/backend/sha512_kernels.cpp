// FIPS 180-4, section 6.4, with a vector in place of each word.
#include "backend/sha512_kernels.hpp"

#include "backend/isa.hpp"
#include "tables/tables.hpp"

namespace edhs {
namespace {

constexpr unsigned kLanes = WideField::kLanes;
using Lanes = Word __attribute__((vector_size(8 * kLanes)));

EDHS_INLINE Lanes rotate(Lanes x, unsigned count) { return x >> count | x << (64 - count); }

void compress(Lanes (&state)[8], Lanes (&w)[16]) {
    Lanes v[8];
    EDHS_UNROLL
    for (unsigned i = 0; i < 8; ++i) v[i] = state[i];
    for (unsigned first = 0; first < 80; first += 16) {
        EDHS_UNROLL
        for (unsigned t = 0; t < 16; ++t) {
            if (first > 0) {
                const Lanes x = w[(t + 1) % 16], y = w[(t + 14) % 16];
                w[t] += (rotate(x, 1) ^ rotate(x, 8) ^ x >> 7) + w[(t + 9) % 16] +
                        (rotate(y, 19) ^ rotate(y, 61) ^ y >> 6);
            }
            // The working variables stay where they are, and their names move instead.
            Lanes &a = v[(16 - t) % 8], &b = v[(17 - t) % 8], &c = v[(18 - t) % 8], &d = v[(19 - t) % 8];
            Lanes &e = v[(20 - t) % 8], &f = v[(21 - t) % 8], &g = v[(22 - t) % 8], &h = v[(23 - t) % 8];
            h += (rotate(e, 14) ^ rotate(e, 18) ^ rotate(e, 41)) + (((f ^ g) & e) ^ g) +
                 edhs_table_sha512[8 + first + t] + w[t];
            d += h;
            h += (rotate(a, 28) ^ rotate(a, 34) ^ rotate(a, 39)) + (((a ^ b) & (b ^ c)) ^ b);
        }
    }
    EDHS_UNROLL
    for (unsigned i = 0; i < 8; ++i) state[i] += v[i];
}

void hash_lanes(const std::uint8_t* inputs, std::size_t blocks, UInt<8>* digests) {
    Lanes state[8], w[16];
    for (unsigned i = 0; i < 8; ++i) state[i] = Lanes{} + edhs_table_sha512[i];
    for (std::size_t block = 0; block < blocks; ++block) {
        Word words[16][kLanes];
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            const auto input = UInt<16>::load(inputs + 128 * (lane * blocks + block));
            EDHS_UNROLL
            for (unsigned i = 0; i < 16; ++i) words[i][lane] = __builtin_bswap64(input.w[i]);
        }
        EDHS_UNROLL
        for (unsigned i = 0; i < 16; ++i) std::memcpy(&w[i], words[i], sizeof(Lanes));
        compress(state, w);
    }
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        EDHS_UNROLL
        for (unsigned i = 0; i < 8; ++i) digests[lane].w[i] = __builtin_bswap64(state[i][lane]);
    }
}

}  // namespace

constinit const Sha512Kernels Sha512Kernels::EDHS_ISA = {kLanes, hash_lanes};

}  // namespace edhs
