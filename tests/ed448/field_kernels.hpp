// The representation of Ed448's field that each instruction set uses, on bare limbs: limb i of lane j is word
// i·lanes + j.
#pragma once

#include <array>

#include "backend/dispatch.hpp"
#include "base/uint.hpp"

namespace edhs::test {

struct Field448 {
    using Words = std::array<Word, 64>;

    unsigned limbs, lanes, largest_magnitude;
    unsigned (*start)(unsigned limb);
    Word (*bound)(unsigned limb, unsigned magnitude);
    bool (*can_multiply)(unsigned a, unsigned b);

    Words (*multiply)(const Words& a, const Words& b);
    Words (*square)(const Words& a);
    Words (*carry)(const Words& a);
    /// For b of magnitude 3.
    Words (*subtract)(const Words& a, const Words& b);
    /// Packs and unpacks again.
    Words (*canonical)(const Words& a);

    static const Field448 EDHS_EACH_BACKEND;
};

}  // namespace edhs::test
