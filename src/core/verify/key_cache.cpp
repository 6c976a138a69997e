#include "verify/key_cache.hpp"

#include <algorithm>
#include <utility>

#include "backend/ed25519_kernels.hpp"

namespace edhs {
namespace {

using Tables = PreparedKey::Tables;

constexpr unsigned kWideWindow = 9;
/// A key is idle after so many signatures by others.
constexpr std::uint64_t kIdleAfter = 1 << 16;
/// Taking the room of a key that is not idle costs so many times as much, or keys in rotation would spend
/// their time evicting each other.
constexpr double kPriceWhenFull = 16;

std::size_t usual_bytes(const PublicKey& key) { return Tables::bytes(key.scheme(), Tables::kUsualWindow); }

}  // namespace

void KeyCache::begin(std::size_t signatures) {
    batch_start_ = now_;
    now_ += signatures;
    for (const PublicKey& key : std::exchange(waiting_, {})) {
        if (entries_.contains(key)) continue;
        while (!make_room(usual_bytes(key))) {
            const Word draw = KeyHash{}(U256{{KeyHash{}(key), now_, entries_.size()}});
            const auto victim =
                std::next(entries_.begin(), static_cast<std::ptrdiff_t>(draw % entries_.size()));
            memory_ -= victim->second.bytes;
            entries_.erase(victim);
        }
        reserve(key);
    }
}

const Tables* KeyCache::tables_for(const PublicKey& key, std::size_t uses, double otherwise) {
    using ed25519::Costs;
    const Costs& costs = active_kernels<ed25519::Kernels>().costs;
    const bool is_p256 = key.scheme() == Scheme::p256;
    const auto saving_at = [&](unsigned window) { return is_p256 ? 1 : otherwise - Costs::comb(window); };

    const auto found = entries_.find(key);
    if (found == entries_.end()) {
        const double saving = saving_at(Tables::kUsualWindow);
        const double price = is_p256 ? p256::kSignaturesToPrepare : costs.fill_comb(Tables::kUsualWindow);
        if (saving <= 0 || !admit(key, saving * static_cast<double>(uses), price)) return nullptr;
    }
    Entry& entry = found == entries_.end() ? reserve(key) : found->second;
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

float& KeyCache::saving_of(const PublicKey& key) {
    if (sightings_.empty()) sightings_.resize(std::size_t{1} << kPlacesLog2);
    const Word hash = KeyHash{}(key);
    const auto tag = static_cast<std::uint32_t>(hash >> 16);
    Sightings& recent = sightings_[place_of(hash)];
    Sighting moved{tag, 0};
    for (Sighting& sighting : recent) {
        std::swap(sighting, moved);
        if (moved.tag != tag) continue;
        recent[0] = moved;
        break;
    }
    return recent[0].saving;
}

/// Counts a saving towards the price of a key's tables, and says whether they are to be made now.
bool KeyCache::admit(const PublicKey& key, double saving, double price) {
    if (!remembers_) return saving >= price && make_room(usual_bytes(key));
    float& saved = saving_of(key);
    saved += static_cast<float>(saving);
    if (saved < price || usual_bytes(key) > memory_limit_) return false;
    const bool has_room = make_room(usual_bytes(key));
    if (!has_room && saved < kPriceWhenFull * price) return false;
    saved = 0;
    if (!has_room) waiting_.push_back(key);
    return has_room;
}

KeyCache::Entry& KeyCache::reserve(const PublicKey& key) {
    Entry& entry = entries_[key] = {.bytes = usual_bytes(key), .last_used = batch_start_};
    memory_ += entry.bytes;
    return entry;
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
