// The keys that a stream has found worth preparing.
#pragma once

#include <unordered_map>
#include <vector>

#include "verify/key_hash.hpp"
#include "verify/prepared_key.hpp"

namespace edhs {

/// A key is prepared once its signatures, those at hand included, would have saved what that costs; and it
/// gets a wider table by the same rule. So whatever comes next, preparing at most doubles the time.
///
/// Senders choose their keys, but not whom those displace. Keys share counters by a secret hash. When memory
/// is full, idle keys give up their room; failing that, a key that would have repaid its table many times
/// takes the room of one drawn at random.
class KeyCache {
public:
    /// Without `remembers`, it serves one batch alone.
    KeyCache(std::size_t memory_limit, bool remembers) : memory_limit_(memory_limit), remembers_(remembers) {}

    /// Announces a batch. Tables that are handed out stay until the next call.
    void begin(std::size_t signatures);

    /// The tables for `uses` signatures of this batch under `key`, or null if they would not pay. For
    /// Ed25519, `otherwise` is what one costs without them, in the unit of `Costs`.
    const PreparedKey::Tables* tables_for(const PublicKey& key, std::size_t uses, double otherwise);

    /// Says that `tables_for` will soon be asked about this Ed25519 key.
    EDHS_INLINE void expect(const U256& key) const {
        if (!sightings_.empty()) __builtin_prefetch(&sightings_[place_of(KeyHash{}(key))]);
    }

    /// Whether `tables_for` could answer with anything but null for a key that has one signature.
    [[nodiscard]] bool remembers() const { return remembers_; }

    [[nodiscard]] std::size_t memory_in_use() const { return memory_; }

private:
    struct Entry {
        std::unique_ptr<const PreparedKey::Tables> tables;
        std::size_t bytes = 0;
        std::uint64_t last_used = 0, uses = 0;
    };

    /// What a key that is not prepared would have saved so far.
    struct Sighting {
        std::uint32_t tag;
        float saving;
    };
    /// The keys that were last seen of those with one place, latest first.
    using Sightings = std::array<Sighting, 4>;

    static constexpr unsigned kPlacesLog2 = 12;
    static std::size_t place_of(Word hash) { return static_cast<std::size_t>(hash >> (64 - kPlacesLog2)); }

    float& saving_of(const PublicKey& key);
    bool admit(const PublicKey& key, double saving, double price);
    Entry& reserve(const PublicKey& key);
    bool make_room(std::size_t bytes);
    void fill(Entry& entry, const PublicKey& key, unsigned window);

    std::size_t memory_limit_, memory_ = 0;
    bool remembers_;
    std::uint64_t now_ = 0, batch_start_ = 0;  // In signatures.
    std::uint64_t full_until_ = 0;
    std::unordered_map<PublicKey, Entry, KeyHash> entries_;
    std::vector<Sightings> sightings_;
    std::vector<PublicKey> waiting_;  // For room that the present batch may be using.
};

}  // namespace edhs
