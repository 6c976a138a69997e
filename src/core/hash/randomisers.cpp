#include "hash/randomisers.hpp"

#include <vector>

#include "base/random.hpp"
#include "hash/sha2_many.hpp"

namespace edhs {
namespace {

constexpr std::size_t kDigestSize = sizeof(Sha512::Digest);

ByteView bytes_in(const std::uint64_t& number) {
    return {reinterpret_cast<const std::uint8_t*>(&number), sizeof number};
}

/// SHA-512 of a fresh seed, the subject's size and the subject. A long one is stood for by the digests of its
/// pieces, since those are hashed side by side in lanes.
Sha512::Digest seeded_digest(ByteView subject) {
    constexpr std::size_t kPiece = 4 * Sha512::kBlockSize - 32, kLongFrom = 3 * kPiece;
    std::array<std::uint8_t, 32> seed;
    fill_random(seed);
    const std::uint64_t size = subject.size();
    Sha512 hash;
    hash.update(seed).update(bytes_in(size));
    if (size < kLongFrom) return hash.update(subject).finish();

    std::vector<Sha512::Digest> digests(subject.size() / kPiece);
    auto queue = sha2_queue<kDigestSize>([&](std::size_t i, const auto& digest) { digests[i] = digest; });
    for (std::size_t i = 0; i < digests.size(); ++i) queue.add(i, {subject.subspan(i * kPiece, kPiece)});
    queue.flush();
    for (const Sha512::Digest& digest : digests) hash.update(digest);
    return hash.update(subject.last(subject.size() % kPiece)).finish();
}

}  // namespace

void draw_randomisers(ByteView subject, std::span<std::uint8_t> bytes) {
    const Sha512::Digest key = seeded_digest(subject);
    auto queue = sha2_queue<kDigestSize>([&](std::size_t at, const Sha512::Digest& digest) {
        std::copy_n(digest.begin(), std::min(kDigestSize, bytes.size() - at), &bytes[at]);
    });
    for (std::size_t at = 0; at < bytes.size();) {
        std::uint64_t counters[Sha2Functions<Sha512::Word>::kMostLanes];
        for (std::uint64_t& counter : counters) {
            if (at >= bytes.size()) break;
            counter = at;
            queue.add(at, {key, bytes_in(counter)});
            at += kDigestSize;
        }
        queue.flush();
    }
}

}  // namespace edhs
