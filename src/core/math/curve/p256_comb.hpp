// Multiples of a P-256 point from its comb. Every digit is +1 or −1, so no addition is ever skipped, and
// lanes keep in step.
#pragma once

#include "curve/p256_group.hpp"
#include "scalar/p256_scalar.hpp"

namespace edhs::p256::inline EDHS_ISA {

/// The bits b_i for which k ≡ Σ (2b_i − 1)·2^i mod n, for k below n. That sum is 2b − 2^256 + 1, which
/// settles an odd k; an even one takes the opposite signs of n − k.
EDHS_INLINE U256 sign_bits(const U256& k) {
    const Word even = k.w[0] % 2 - 1;
    const U256 choices[2] = {k, kOrder - k};
    U256 bits = choices[even & 1] >> 1;
    bits.w[3] |= Word{1} << 63;
    for (Word& word : bits.w) word ^= even;
    return bits;
}

/// Sets a lane to the sum that `width` sign bits stand for. A table has only the sums whose top sign is plus.
template <unsigned Lanes>
EDHS_INLINE void choose(Addends<Lanes>& addends, unsigned lane, const Affine* table, Word bits,
                        unsigned width) {
    const Word flip = (bits >> (width - 1) & 1) - 1;
    addends.set(lane, table[(bits ^ flip) & ((Word{1} << (width - 1)) - 1)], flip != 0);
}

/// A comb and a scalar for each lane. The multiple is the sum of 2^column·addends(block, column).
template <unsigned Lanes>
struct CombTerms {
    const Comb* combs[Lanes];
    U256 bits[Lanes];

    EDHS_INLINE void set(unsigned lane, const Comb& comb, const U256& scalar) {
        combs[lane] = &comb;
        bits[lane] = sign_bits(scalar);
    }

    [[nodiscard]] EDHS_INLINE Addends<Lanes> addends(unsigned block, unsigned column) const {
        Addends<Lanes> chosen;
        for (unsigned lane = 0; lane < Lanes; ++lane) {
            // The product moves the lowest bit of each byte into the top byte.
            const Word teeth =
                (bits[lane].w[block] >> column & 0x0101010101010101) * 0x0102040810204080 >> 56;
            choose(chosen, lane, combs[lane]->blocks[block], teeth, Comb::kTeeth);
        }
        return chosen;
    }
};

/// Starts each block from its top tooth, and turns every entry E into E − T and E + T for each lower tooth T.
/// The two share a denominator. It is never zero: E ± T is 2^(64i)·Q times a number from 1 to 2^57.
inline void make_comb(const Affine& q, Comb& comb) {
    using F = OneLane;
    constexpr std::size_t kTeeth = Comb::kBlocks * Comb::kTeeth, kEntries = std::size(Comb{}.blocks[0]);
    Jacobian teeth[kTeeth] = {jacobian(q)};
    for (std::size_t i = 1; i < kTeeth; ++i) teeth[i] = small_multiple(1U << Comb::kSpacing, teeth[i - 1]);
    Element products[Comb::kBlocks * kEntries / 2 + 2];
    bool whole = for_each_inverse<F>(
        kTeeth, products, [&](std::size_t i) { return teeth[i].z; },
        [&](std::size_t i, const Element& inverse) { teeth[i] = scaled<F>(teeth[i], inverse); });

    for (std::size_t block = 0; block < Comb::kBlocks; ++block) {
        const Jacobian& top = teeth[(block + 1) * Comb::kTeeth - 1];
        comb.blocks[block][0] = {top.x, top.y};
    }
    for (std::size_t level = 0, size = 1; size < kEntries; ++level, size *= 2) {
        const auto entry = [&](std::size_t i) { return &comb.blocks[i % Comb::kBlocks][i / Comb::kBlocks]; };
        const auto tooth = [&](std::size_t i) { return &teeth[i % Comb::kBlocks * Comb::kTeeth + level]; };
        const auto split = [&](std::size_t i, const Element& inverse) {
            const Affine e = *entry(i);
            const Element both = e.x + tooth(i)->x;
            const Element slopes[2] = {times<F>(e.y + tooth(i)->y, inverse),
                                       times<F>(e.y - tooth(i)->y, inverse)};
            const Element x[2] = {squared<F>(slopes[0]) - both, squared<F>(slopes[1]) - both};
            for (std::size_t plus = 0; plus < 2; ++plus) {
                entry(i)[plus * size] = {x[plus], times<F>(slopes[plus], e.x - x[plus]) - e.y};
            }
        };
        const auto run = [&](std::size_t i) { return entry(i)->x - tooth(i)->x; };
        whole = whole && for_each_inverse<F>(Comb::kBlocks * size, products, run, split);
    }
    if (!whole) std::abort();
}

inline void add_column(Jacobian& sum, const CombTerms<1>& terms, unsigned column) {
    for (unsigned block = 0; block < Comb::kBlocks; ++block) add_in_place(sum, terms.addends(block, column));
}

/// For k below n.
inline Jacobian comb_multiple(const Comb& comb, const U256& k) {
    CombTerms<1> terms;
    terms.set(0, comb, k);
    Jacobian sum{};
    for (unsigned column = Comb::kSpacing; column-- > 0;) {
        double_in_place(sum);
        add_column(sum, terms, column);
    }
    return sum;
}

}  // namespace edhs::p256::inline EDHS_ISA
