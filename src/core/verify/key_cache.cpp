#include "verify/key_cache.hpp"

#include <algorithm>

#include "backend/ed25519_kernels.hpp"
#include "verify/key_groups.hpp"

namespace edhs {
namespace {

using Tables = PreparedKey::Tables;

constexpr unsigned kWideWindow = 9;
/// A key gives up its room only after so many signatures by others, or keys in rotation would evict each
/// other.
constexpr std::uint64_t kIdleAfter = 1 << 16;

}  // namespace

bool KeyCache::KeyOrder::operator()(const PublicKey& a, const PublicKey& b) const {
    if (word_of(a) != word_of(b)) return word_of(a) < word_of(b);
    if (a.bytes().size() != b.bytes().size())
        return a.bytes().size() < b.bytes().size();  // It tells the scheme.
    return std::memcmp(a.bytes().data(), b.bytes().data(), a.bytes().size()) < 0;
}

const Tables* KeyCache::tables_for(const PublicKey& key, std::size_t uses, double otherwise) {
    using ed25519::Costs;
    const Costs& costs = active_kernels<ed25519::Kernels>().costs;
    const bool is_p256 = key.scheme() == Scheme::p256;
    const auto saving_at = [&](unsigned window) { return is_p256 ? 1 : otherwise - Costs::comb(window); };

    auto found = entries_.find(key);
    if (found == entries_.end()) {
        const double saving = saving_at(Tables::kUsualWindow);
        const double price = is_p256 ? p256::kSignaturesToPrepare : costs.fill_comb(Tables::kUsualWindow);
        if (saving <= 0 || add_saving(key, saving * static_cast<double>(uses)) < price) return nullptr;
        if (!make_room(Tables::bytes(key.scheme(), Tables::kUsualWindow))) return nullptr;
        found = entries_.emplace(key, Entry{}).first;
    }
    Entry& entry = found->second;
    if (entry.tables && saving_at(entry.tables->window) <= 0) return nullptr;

    // Tables that this batch holds already must stay as they are.
    const bool in_use = entry.tables && entry.last_used > batch_start_;
    entry.last_used = now_;
    entry.uses += uses;
    const double wide_saving = Costs::comb(Tables::kUsualWindow) - Costs::comb(kWideWindow);
    if (!is_p256 && !in_use && (!entry.tables || entry.tables->window < kWideWindow) &&
        wide_saving * static_cast<double>(entry.uses) >= costs.fill_comb(kWideWindow) &&
        memory_ + Tables::bytes(Scheme::ed25519, kWideWindow) <= memory_limit_ / 4) {
        fill(entry, key, kWideWindow);
    }
    if (!entry.tables) fill(entry, key, Tables::kUsualWindow);
    return entry.tables.get();
}

double KeyCache::add_saving(const PublicKey& key, double saving) {
    if (!remembers_) return saving;
    if (sightings_.empty()) sightings_.resize(std::size_t{1} << kSightingsLog2);
    const Word hash = hash_of(word_of(key));
    Sighting& sighting = sightings_[place_of(hash)];
    const auto tag = static_cast<std::uint32_t>(hash >> 16);
    sighting = {tag, static_cast<float>(saving) + (sighting.tag == tag ? sighting.saving : 0)};
    return sighting.saving;
}

bool KeyCache::make_room(std::size_t bytes) {
    if (memory_ + bytes > memory_limit_ && batch_start_ >= full_until_) {
        std::erase_if(entries_, [&](const auto& item) {
            const bool idle = item.second.last_used + kIdleAfter <= batch_start_;
            if (idle) memory_ -= item.second.bytes;
            return idle;
        });
        full_until_ = batch_start_ + kIdleAfter / 8;
    }
    return memory_ + bytes <= memory_limit_;
}

void KeyCache::fill(Entry& entry, const PublicKey& key, unsigned window) {
    entry.tables = std::make_unique<Tables>(key, window);
    memory_ -= entry.bytes;
    entry.bytes = Tables::bytes(key.scheme(), window);
    memory_ += entry.bytes;
}

}  // namespace edhs
