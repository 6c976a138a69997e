#include "field_kernels.hpp"

#include "backend/isa.hpp"

namespace edhs::test {
namespace {

using R = Group448::Field;
using Words = Field448::Words;

R::Limbs in(const Words& words) {
    R::Limbs limbs;
    std::memcpy(limbs.v, &words, sizeof limbs);
    return limbs;
}

Words out(const R::Limbs& limbs) {
    Words words{};
    std::memcpy(&words, limbs.v, sizeof limbs);
    return words;
}

}  // namespace

constinit const Field448 Field448::EDHS_ISA = {
    R::kLimbs,
    R::kLanes,
    R::kLargestMagnitude,
    [](unsigned limb) { return R::start(limb); },
    R::bound,
    R::can_multiply,
    [](const Words& a, const Words& b) { return out(R::multiply(in(a), in(b))); },
    [](const Words& a) { return out(R::square(in(a))); },
    [](const Words& a) { return out(R::carry(in(a))); },
    [](const Words& a, const Words& b) { return out(R::subtract<3>(in(a), in(b))); },
    [](const Words& a) { return out(R::from_words(R::to_words(in(a)))); },
};

}  // namespace edhs::test
