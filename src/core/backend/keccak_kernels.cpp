// FIPS 202, section 3.
#include "backend/keccak_kernels.hpp"

#include "base/uint.hpp"

namespace edhs {
namespace {

constexpr unsigned kKeccakRounds = 24;

/// The distances of ρ (algorithm 2) and the constants of ι (algorithms 5 and 6).
constexpr struct KeccakConstants {
    consteval KeccakConstants() {
        for (unsigned t = 0, x = 1, y = 0; t < 24; ++t) {
            distances[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
            const unsigned next = (2 * x + 3 * y) % 5;
            x = y;
            y = next;
        }
        for (unsigned step = 0, lfsr = 1; step < 7 * kKeccakRounds; ++step) {
            iota[step / 7] |= Word{lfsr & 1} << ((1U << step % 7) - 1);
            lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x171;
        }
    }
    unsigned distances[25]{};
    Word iota[kKeccakRounds]{};
} kKeccak;

EDHS_INLINE Word rotate_left(Word x, unsigned count) { return x << count | x >> (-count % 64); }

EDHS_INLINE void keccak_round(const Word (&in)[25], Word (&out)[25], Word iota) {
    Word parity[5], theta[5];
    EDHS_UNROLL
    for (unsigned x = 0; x < 5; ++x) parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    EDHS_UNROLL
    for (unsigned x = 0; x < 5; ++x) theta[x] = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
    EDHS_UNROLL
    for (unsigned y = 0; y < 5; ++y) {
        Word row[5];  // After θ, ρ and π, which brings (x + 3y, x) to (x, y).
        EDHS_UNROLL
        for (unsigned x = 0; x < 5; ++x) {
            const unsigned from = (x + 3 * y) % 5 + 5 * x;
            row[x] = rotate_left(in[from] ^ theta[from % 5], kKeccak.distances[from]);
        }
        EDHS_UNROLL
        for (unsigned x = 0; x < 5; ++x) out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
    out[0] ^= iota;
}

void keccak_permute(Word (&state)[25]) {
    Word other[25];
    for (unsigned round = 0; round < kKeccakRounds; round += 2) {
        keccak_round(state, other, kKeccak.iota[round]);
        keccak_round(other, state, kKeccak.iota[round + 1]);
    }
}

}  // namespace

constinit const KeccakKernels KeccakKernels::EDHS_ISA = {keccak_permute};

}  // namespace edhs
