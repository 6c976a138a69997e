// The keys that a stream has found worth preparing.
#pragma once

#include <map>

#include "verify/prepared_key.hpp"

namespace edhs {

/// A key is prepared once its signatures, those at hand included, would have saved what that costs; and it
/// gets a wider table by the same rule. So whatever comes next, preparing at most doubles the time.
class KeyCache {
public:
    /// Without `remembers`, it serves one batch alone.
    KeyCache(std::size_t memory_limit, bool remembers) : memory_limit_(memory_limit), remembers_(remembers) {}

    /// Announces a batch. Tables that are handed out stay until the next call.
    void begin(std::size_t signatures) {
        batch_start_ = now_;
        now_ += signatures;
    }

    /// The tables for `uses` signatures of this batch under `key`, or null if they would not pay. For
    /// Ed25519, `otherwise` is what one costs without them, in the unit of `Costs`.
    const PreparedKey::Tables* tables_for(const PublicKey& key, std::size_t uses, double otherwise);

    /// Says that `tables_for` will soon be asked about the key of which `word` is the `word_of`.
    EDHS_INLINE void expect(Word word) const {
        if (!sightings_.empty()) __builtin_prefetch(&sightings_[place_of(hash_of(word))]);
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

    /// What a key that is not prepared would have saved so far. Keys with one hash displace each other.
    struct Sighting {
        std::uint32_t tag;
        float saving;
    };

    struct KeyOrder {
        bool operator()(const PublicKey& a, const PublicKey& b) const;
    };

    static constexpr unsigned kSightingsLog2 = 14;
    static Word hash_of(Word word) { return word * 0x9e3779b97f4a7c15; }
    static std::size_t place_of(Word hash) { return static_cast<std::size_t>(hash >> (64 - kSightingsLog2)); }

    double add_saving(const PublicKey& key, double saving);
    bool make_room(std::size_t bytes);
    void fill(Entry& entry, const PublicKey& key, unsigned window);

    std::size_t memory_limit_, memory_ = 0;
    bool remembers_;
    std::uint64_t now_ = 0, batch_start_ = 0;  // In signatures.
    std::uint64_t full_until_ = 0;
    std::map<PublicKey, Entry, KeyOrder> entries_;
    std::vector<Sighting> sightings_;
};

}  // namespace edhs
