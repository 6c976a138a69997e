#include "verify/batch_hashing.hpp"

#include <algorithm>

#include "backend/sha512_kernels.hpp"
#include "scalar/ed25519_scalar.hpp"

namespace edhs::ed25519 {
namespace {

constexpr std::size_t kBlockSize = 128;
constexpr std::size_t kMostBlocks = 8;

/// R and A come before the message; a one bit and a 16-byte length come after it.
std::size_t blocks_for(ByteView message) { return (64 + message.size() + 17 + kBlockSize - 1) / kBlockSize; }

void write_padded(const BatchEntry& entry, const Claim& claim, std::span<std::uint8_t> out) {
    claim.r.store(out.data());
    claim.key.store(out.data() + 32);
    const auto end = std::copy(entry.message.begin(), entry.message.end(), out.begin() + 64);
    std::fill(end, out.end(), 0);
    *end = 0x80;
    UInt<1>{{__builtin_bswap64(8 * (64 + entry.message.size()))}}.store(out.last(8).data());
}

}  // namespace

std::vector<Claim> make_claims(std::span<const BatchEntry> entries, std::span<const std::size_t> places) {
    std::vector<Claim> claims(places.size());
    const auto hash_alone = [&](std::size_t i) {
        const BatchEntry& entry = entries[places[i]];
        claims[i] = make_claim(entry.key.bytes(), entry.signature, entry.message, entry.domain);
    };

    // Lanes move in step, so messages wait for others with as many blocks.
    const auto& kernels = active_kernels<Sha512Kernels>();
    struct Queue {
        std::size_t size = 0;
        std::size_t members[Sha512Kernels::kMostLanes];
    } queues[kMostBlocks + 1];
    const auto hash_together = [&](std::size_t blocks) {
        Queue& queue = queues[blocks];
        std::uint8_t inputs[Sha512Kernels::kMostLanes * kMostBlocks * kBlockSize];
        for (std::size_t lane = 0; lane < kernels.lanes; ++lane) {
            const std::size_t i = queue.members[lane < queue.size ? lane : 0];
            write_padded(entries[places[i]], claims[i],
                         {inputs + lane * blocks * kBlockSize, blocks * kBlockSize});
        }
        UInt<8> digests[Sha512Kernels::kMostLanes];
        kernels.hash(inputs, blocks, digests);
        for (std::size_t lane = 0; lane < queue.size; ++lane)
            claims[queue.members[lane]].h = scalar_reduce(digests[lane]);
        queue.size = 0;
    };

    for (std::size_t i = 0; i < places.size(); ++i) {
        const BatchEntry& entry = entries[places[i]];
        const std::size_t blocks = blocks_for(entry.message);
        if (kernels.lanes == 1 || blocks > kMostBlocks || entry.domain.variant != Variant::pure) {
            hash_alone(i);
            continue;
        }
        claims[i] = unhashed_claim(entry.key.bytes(), entry.signature, entry.domain);
        Queue& queue = queues[blocks];
        queue.members[queue.size++] = i;
        if (queue.size == kernels.lanes) hash_together(blocks);
    }
    for (std::size_t blocks = 1; blocks <= kMostBlocks; ++blocks) {
        if (queues[blocks].size >= 3) hash_together(blocks);
        for (std::size_t k = 0; k < queues[blocks].size; ++k) hash_alone(queues[blocks].members[k]);
    }
    return claims;
}

}  // namespace edhs::ed25519
