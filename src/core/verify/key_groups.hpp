// Finding the entries of a batch that share a key.
#pragma once

#include <bit>
#include <vector>

#include "verify/key_hash.hpp"

namespace edhs {

/// Numbers the distinct keys of a batch, in the order in which they first appear.
struct KeyGroups {
    struct Group {
        std::uint32_t first, size;
    };
    std::vector<Group> groups;
    std::vector<std::uint32_t> group_of;

    /// `key_at(i)` is a PublicKey or an Ed25519 key's encoding.
    KeyGroups(std::size_t count, const auto& key_at) : group_of(count) {
        constexpr std::uint32_t kFree = UINT32_MAX;
        const auto bits = static_cast<unsigned>(std::bit_width(4 * count + 1));
        std::vector<std::uint32_t> slots(std::size_t{1} << bits, kFree);
        groups.reserve(count);
        for (std::uint32_t i = 0; i < count; ++i) {
            auto at = static_cast<std::size_t>(KeyHash{}(key_at(i)) >> (64 - bits));
            while (slots[at] != kFree && key_at(groups[slots[at]].first) != key_at(i))
                at = (at + 1) & (slots.size() - 1);
            if (slots[at] == kFree) {
                slots[at] = static_cast<std::uint32_t>(groups.size());
                groups.push_back({i, 0});
            }
            ++groups[group_of[i] = slots[at]].size;
        }
    }
};

}  // namespace edhs
