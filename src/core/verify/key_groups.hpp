// Finding the entries of a batch that share a key.
#pragma once

#include <bit>
#include <vector>

#include "base/uint.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// 64 bits of a key, past the byte that tells the form of a P-256 one.
inline Word word_of(const PublicKey& key) { return UInt<1>::load(key.bytes().data() + 1).w[0]; }

/// Numbers the distinct keys of a batch, in the order in which they first appear.
///
/// Sharing a key's work only saves time, so a key whose hash is crowded out just gets a new number. Chosen
/// keys therefore cannot make this slow.
struct KeyGroups {
    struct Group {
        std::uint32_t first, size;
    };
    std::vector<Group> groups;
    std::vector<std::uint32_t> group_of;

    /// `key_at(i)` can be compared, and `word_at(i)` is 64 bits of it.
    KeyGroups(std::size_t count, const auto& key_at, const auto& word_at) : group_of(count) {
        constexpr std::uint32_t kFree = UINT32_MAX;
        constexpr unsigned kMostProbes = 8;
        const auto bits = static_cast<unsigned>(std::bit_width(4 * count + 1));
        std::vector<std::uint32_t> slots((std::size_t{1} << bits) + kMostProbes, kFree);
        groups.reserve(count);
        for (std::uint32_t i = 0; i < count; ++i) {
            std::uint32_t* slot =
                &slots[static_cast<std::size_t>(word_at(i) * 0x9e3779b97f4a7c15 >> (64 - bits))];
            const auto is_own = [&] { return *slot != kFree && key_at(groups[*slot].first) == key_at(i); };
            for (unsigned probes = 1; *slot != kFree && !is_own() && probes < kMostProbes; ++probes) ++slot;
            if (!is_own()) {
                *slot = static_cast<std::uint32_t>(groups.size());
                groups.push_back({i, 0});
            }
            ++groups[group_of[i] = *slot].size;
        }
    }
};

}  // namespace edhs
