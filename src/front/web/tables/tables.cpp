// In place of tables/tables.cpp. Ed25519's tables hold over 4 MB, so the module computes each at its first
// use.
#include "tables/tables.hpp"

#include <vector>

#include "backend/ed25519_kernels.hpp"
#include "curve/ed25519_ops.hpp"
#include "truncate/ed25519_range.hpp"
#include "truncate/table.hpp"

namespace edhs::tables {
namespace {

using namespace ed25519;

template <class Entry>
const std::uint64_t* words_of(const std::vector<Entry>& table) {
    return reinterpret_cast<const std::uint64_t*>(table.data());
}

/// Its y is 4/5, and its x is even.
Affine base_point() {
    const U256 encoding{{0x6666666666666658, 0x6666666666666666, 0x6666666666666666, 0x6666666666666666}};
    Affine point;
    bool on_curve = false;
    active_kernels<Kernels>().decode({&encoding, 1}, &point, &on_curve);
    return point;
}

std::vector<Affine> make_odd_multiples() {
    std::vector<Extended> multiples;
    Extended first = add(kIdentity, base_point());
    for (int half = 0; half < 2; ++half) {
        const Extended step = add(first, first);
        multiples.push_back(first);
        for (unsigned i = 1; i < kBaseOddMultiples; ++i) multiples.push_back(add(multiples.back(), step));
        for (int doublings = 0; doublings < 128; ++doublings) first = add(first, first);
    }
    std::vector<Affine> table(multiples.size());
    normalise(multiples, table.data());
    return table;
}

std::vector<Affine> make_comb() {
    std::vector<Affine> table(Comb::entries(kCombWindow));
    active_kernels<Kernels>().fill_comb(base_point(), kCombWindow, table.data());
    return table;
}

std::vector<AffinePoint> make_offsets() {
    std::vector<AffinePoint> table(2 * kMaxRowWidth - kMinRowWidth);
    for (std::size_t width = kMinRowWidth; width <= kMaxRowWidth; width *= 2) {
        const Units half = half_step(kBuiltInGap, width);
        fill_steps(kIdentity, half, 2 * half, {&table[width - kMinRowWidth], width});
    }
    return table;
}

struct SearchTables {
    FilterMemory filter{kSearchEntriesLog2 + 1};
    std::vector<std::uint32_t> index = std::vector<std::uint32_t>(kSearchSlots);

    SearchTables() {
        const std::vector<Word> keys = table_keys(kSearchEntriesLog2);
        filter.clear();
        filter.insert(keys, false);
        for (std::uint32_t number = 0; number < keys.size(); ++number) {
            std::uint32_t slot = search_home(keys[number]);
            while (index[slot] != 0) slot = (slot + 1) % kSearchSlots;
            index[slot] = search_tag(keys[number]) << kSearchEntriesLog2 | number;
        }
    }
};

const SearchTables& search_tables() {
    static const SearchTables tables;
    return tables;
}

}  // namespace

const std::uint64_t* ed25519_odd() {
    static const std::vector<Affine> table = make_odd_multiples();
    return words_of(table);
}

const std::uint64_t* ed25519_comb() {
    static const std::vector<Affine> table = make_comb();
    return words_of(table);
}

const std::uint64_t* search_offsets() {
    static const std::vector<AffinePoint> table = make_offsets();
    return words_of(table);
}

const std::uint64_t* search_filter() { return search_tables().filter.words().data(); }
const std::uint32_t* search_index() { return search_tables().index.data(); }

// They would multiply the first load by ten. Deep searches are exhaustive without them.
const std::uint64_t* walks_48() { return nullptr; }
const std::uint64_t* walks_56() { return nullptr; }
const std::uint64_t* walks_64() { return nullptr; }

}  // namespace edhs::tables
