#include "verify/single.hpp"

#include "backend/ed25519_kernels.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/ed25519_ops.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "scalar/halve.hpp"
#include "verify/policy.hpp"
#include "verify/sums.hpp"

namespace edhs::ed25519 {
namespace {

Verdict verify_dsm(const Claim& claim, Policy policy, const Plan& plan, const Kernels& kernels) {
    Affine key;
    bool on_curve = false;
    kernels.decode({&claim.key, 1}, &key, &on_curve);
    if (!on_curve) return Verdict::key_not_on_curve;

    const Term terms[] = {{&key, claim.h, true}};
    const TableTerm base[] = {base_term(claim.s, plan.base_window)};
    return compare_with_r(kernels.straus(std::span(terms), std::span(base)), claim.r, policy);
}

Verdict verify_qsm(const Claim& claim, Policy policy, const Plan& plan, const Kernels& kernels) {
    const U256 encodings[] = {claim.key, claim.r};
    Affine points[2];
    bool on_curve[2] = {};
    kernels.decode(std::span(encodings), points, on_curve);
    if (!on_curve[0]) return Verdict::key_not_on_curve;
    if (!on_curve[1]) return Verdict::r_not_on_curve;

    const HalfPair<4> pair = plan.halve(claim.h);
    EDHS_ASSERT(is_cofactored(policy) || pair.tau.w[0] % 2 == 1);
    const ShortSum sum = halved_equation(claim.s, pair, points[0], points[1]);
    const BaseTerms base = split_base_terms(sum.base_scalar, plan.base_window);
    const Term with_high[] = {
        sum.terms[0], sum.terms[1], {base.halves[1].odd_multiples, base.halves[1].scalar}};
    const Extended difference = plan.high_table ? kernels.straus(std::span(sum.terms), std::span(base.halves))
                                                : kernels.straus(std::span(with_high), {base.halves, 1});
    return equation_holds(policy, difference) ? Verdict::valid : Verdict::mismatch;
}

}  // namespace

Halving halving_for(Policy policy) { return is_cofactored(policy) ? halve_vartime : halve_odd_vartime; }

ShortSum halved_equation(const U256& s, const HalfPair<4>& h, const Affine& key, const Affine& r) {
    EDHS_ASSERT(!h.tau.is_zero() && h.tau < kOrder);
    return {scalar_multiply(h.tau, s), {{&r, h.tau, true}, {&key, h.rho, !h.negative}}};
}

Verdict verify_claim(const Claim& claim, Policy policy, const Plan& plan) {
    if (const Verdict verdict = screen(claim, policy); verdict != Verdict::valid) return verdict;
    return (plan.halve == nullptr ? verify_dsm : verify_qsm)(claim, policy, plan, active_kernels<Kernels>());
}

Verdict compare_with_r(const Extended& expected_r, const U256& r, Policy policy) {
    // An honest signature ends here, for an inversion instead of the square root that decoding R takes.
    if (encode(expected_r) == r) return Verdict::valid;

    Affine point;
    bool on_curve = false;
    active_kernels<Kernels>().decode({&r, 1}, &point, &on_curve);
    return on_curve ? compare_with_r(expected_r, point, policy) : Verdict::r_not_on_curve;
}

Verdict compare_with_r(const Extended& expected_r, const Affine& r, Policy policy) {
    return equation_holds(policy, add(expected_r, r, true)) ? Verdict::valid : Verdict::mismatch;
}

}  // namespace edhs::ed25519
