#include "truncate/ed25519_steps.hpp"

#include "backend/ed25519_kernels.hpp"
#include "backend/search_kernels.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/ed25519_ops.hpp"

namespace edhs::ed25519 {
namespace {

Extended base_multiple(Units amount) {
    return active_kernels<Kernels>().comb({{base_multiple_term(amount)}});
}

}  // namespace

CombTerm base_multiple_term(Units amount) {
    CombTerm term = base_comb_term({{0, 0, 0, static_cast<Word>(amount < 0 ? -amount : amount)}});
    term.negative = amount < 0;
    return term;
}

Extended shifted(const Extended& point, Units amount) {
    return amount == 0 ? point : add(point, base_multiple(amount));
}

void fill_steps(const Extended& point, Units first, Units step, std::span<AffinePoint> out) {
    active_kernels<SearchKernels>().ed25519_progression(
        shifted(point, first), out.size() > 1 ? base_multiple(step) : kIdentity, out.size(), out.data());
}

}  // namespace edhs::ed25519
