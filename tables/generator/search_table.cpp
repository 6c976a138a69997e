#include "tables/search_table.hpp"

#include <cstring>

#include "tables/generator/edwards.hpp"
#include "tables/generator/generator.hpp"

namespace edhs::generator {
namespace {

struct MontgomeryPoint {
    mpz_class u, v;
};

/// On v² = u³ + 486662·u² + u, for points that are not opposite.
MontgomeryPoint add(const MontgomeryPoint& p, const MontgomeryPoint& q) {
    const model::Curve& field = model::ed25519();
    const mpz_class slope = p.u == q.u ? field.divide((3 * p.u + 2 * 486662) * p.u + 1, 2 * p.v)
                                       : field.divide(q.v - p.v, q.u - p.u);
    const mpz_class u = field.reduce(slope * slope - 486662 - p.u - q.u);
    return {u, field.reduce(slope * (p.u - u) - p.v)};
}

/// U_1/2^halvings.
MontgomeryPoint first_entry(unsigned halvings) {
    MontgomeryPoint point{
        9, mpz_class("14781619447589544791020593568409986887264606134616475288964881837755586237401")};
    for (unsigned i = 0; i < 254 - tables::kSearchEntriesLog2 - halvings; ++i) point = add(point, point);
    return point;
}

/// Those of U_1, U_2 and so on.
const Words& search_keys() {
    static const Words keys = [] {
        Words all(std::size_t{1} << tables::kSearchEntriesLog2);
        const MontgomeryPoint first = first_entry(0);
        MontgomeryPoint point = first;
        for (std::uint64_t& key : all) {
            key = mpz_getlimbn(point.u.get_mpz_t(), 0);
            point = add(point, first);
        }
        return all;
    }();
    return keys;
}

Words as_words(const std::vector<std::uint32_t>& halves) {
    Words words(halves.size() / 2);
    std::memcpy(words.data(), halves.data(), 8 * words.size());
    return words;
}

}  // namespace

Words search_filter() {
    constexpr unsigned kBlocksLog2 = tables::kSearchEntriesLog2 - 4;
    std::vector<std::uint32_t> halves(2 * tables::kSearchFilterWords);
    for (const std::uint64_t key : search_keys()) {
        std::uint64_t bits = key * 0x9e3779b97f4a7c15 >> 24;
        for (unsigned i = 0; i < 8; ++i, bits /= 32)
            halves[8 * (key >> (64 - kBlocksLog2)) + i] |= 1U << bits % 32;
    }
    return as_words(halves);
}

Words search_index() {
    std::vector<std::uint32_t> slots(tables::kSearchSlots);
    std::uint32_t number = 0;
    for (const std::uint64_t key : search_keys()) {
        std::size_t slot = tables::search_home(key);
        while (slots[slot] != 0) slot = (slot + 1) % slots.size();
        slots[slot] = tables::search_tag(key) << tables::kSearchEntriesLog2 | number++;
    }
    return as_words(slots);
}

Words search_offsets() {
    Words words;
    for (unsigned width_log2 = 3; width_log2 <= 7; ++width_log2) {
        MontgomeryPoint point = first_entry(width_log2 + 2);
        const MontgomeryPoint step = add(point, point);
        for (unsigned m = 0; m < 1U << width_log2; ++m, point = add(point, step)) {
            for (const mpz_class& coordinate : {point.u, point.v}) {
                for (mp_size_t i = 0; i < 4; ++i) words.push_back(mpz_getlimbn(coordinate.get_mpz_t(), i));
            }
        }
    }
    return words;
}

}  // namespace edhs::generator
