#include "verify/batch_hashing.hpp"

#include "hash/sha2_many.hpp"
#include "scalar/ed25519_scalar.hpp"

namespace edhs::ed25519 {

std::vector<Claim> make_claims(std::span<const BatchEntry> entries, std::span<const std::size_t> places) {
    std::vector<Claim> claims(places.size());
    auto queue = sha2_queue<64>([&](std::size_t i, const Sha512::Digest& digest) {
        claims[i].h = scalar_reduce(UInt<8>::load(digest.data()));
    });
    for (std::size_t i = 0; i < places.size(); ++i) {
        const BatchEntry& entry = entries[places[i]];
        if (entry.domain.variant == Variant::pure) {
            claims[i] = unhashed_claim(entry.key.bytes(), entry.signature, entry.domain);
            queue.add(i, {entry.signature.first(32), entry.key.bytes(), entry.message});
        } else {
            claims[i] = make_claim(entry.key.bytes(), entry.signature, entry.message, entry.domain);
        }
    }
    queue.flush();
    return claims;
}

}  // namespace edhs::ed25519
