#include "hash/randomisers.hpp"

#include "base/random.hpp"
#include "hash/sha2_many.hpp"

namespace edhs {

// The system's generator is several times slower than SHA-512(seed, counter) for a fresh seed of its own.
void draw_randomisers(std::span<std::uint8_t> bytes) {
    if (bytes.size() <= kRandomBytesPerCall) return fill_random(bytes);
    std::array<std::uint8_t, 32> seed;
    fill_random(seed);

    constexpr std::size_t kDigestSize = sizeof(Sha512::Digest);
    auto queue = sha2_queue<kDigestSize>([&](std::size_t at, const Sha512::Digest& digest) {
        std::copy_n(digest.begin(), std::min(kDigestSize, bytes.size() - at), &bytes[at]);
    });
    for (std::size_t at = 0; at < bytes.size();) {
        std::uint64_t counters[Sha2Functions<Sha512::Word>::kMostLanes];
        for (std::uint64_t& counter : counters) {
            if (at >= bytes.size()) break;
            counter = at;
            queue.add(at, {seed, ByteView(reinterpret_cast<const std::uint8_t*>(&counter), sizeof counter)});
            at += kDigestSize;
        }
        queue.flush();
    }
}

}  // namespace edhs
