#include "verify/batch_equation.hpp"

#include "backend/ed25519_kernels.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/ed25519_ops.hpp"
#include "hash/randomisers.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "scalar/halve.hpp"
#include "scalar/invert.hpp"
#include "verify/single.hpp"

namespace edhs::ed25519 {
namespace {

/// scalar·point, with whichever of scalar and scalar − ℓ is shorter.
Term shortest_term(const Affine* point, const U256& scalar, bool negative) {
    const U256 opposite = kOrder - scalar;
    return opposite < scalar ? Term{point, opposite, !negative} : Term{point, scalar, negative};
}

}  // namespace

Extended fastest_sum(std::span<const Term> terms, const U256& base_scalar) {
    const auto& kernels = active_kernels<Kernels>();
    if (terms.size() < kPippengerFrom) {
        const BaseTerms base = split_base_terms(base_scalar);
        return kernels.straus(terms, std::span(base.halves));
    }
    const CombTerm base = base_comb_term(base_scalar);
    return add(kernels.pippenger(terms), kernels.comb({&base, 1}));
}

BatchEquation::BatchEquation(Kind kind, std::span<const Record> records, Summation summation)
    : kind_(kind), records_(records), summation_(summation) {
    weights_.reserve(records.size());
    kind == classic ? draw_classic() : draw_heea();
}

void BatchEquation::draw_classic() {
    Bytes random(16 * records_.size());
    draw_randomisers(random);
    for (std::size_t i = 0; i < records_.size(); ++i) {
        const U256 z = UInt<2>::load(&random[16 * i]).words<4>();
        weights_.push_back({z, scalar_multiply(z, records_[i].claim->h)});
    }
}

void BatchEquation::draw_heea() {
    while (u_.is_zero()) {
        std::uint8_t random[64];
        draw_randomisers(random);
        u_ = scalar_reduce(UInt<8>::load(random));
    }
    const U256 inverse = invert_vartime(u_, kOrder);
    for (const Record& record : records_) {
        const HalfPair<4> pair = halve_vartime(scalar_multiply(record.claim->h, inverse));
        const U256 rho = scalar_reduce(pair.rho.words<8>());
        weights_.push_back({pair.tau, pair.negative ? scalar_negate(rho) : rho});
    }
}

Extended BatchEquation::sum(std::size_t begin, std::size_t end) const {
    // The classic equation subtracts these terms itself; the other hands their two sums to halved_equation.
    const bool negative = kind_ == classic;
    std::vector<Term> terms;
    terms.reserve(2 * (end - begin));
    U256 s{};
    for (std::size_t i = begin; i < end; ++i) {
        terms.push_back({records_[i].r, weights_[i].z, negative});
        s = scalar_add(s, scalar_multiply(weights_[i].z, records_[i].claim->s));
    }
    U256 on_key{};
    for (std::size_t i = begin; i < end; ++i) {
        on_key = scalar_add(on_key, weights_[i].on_key);
        if (i + 1 < end && records_[i + 1].key == records_[i].key) continue;
        terms.push_back(shortest_term(records_[i].key, on_key, negative));
        on_key = {};
    }
    if (kind_ == classic) return summation_(terms, s);

    // What is left, s·B − ΣτR − U·ΣρA, has the shape of one signature's equation, and is halved like one.
    const std::span<const Term> all = terms;
    const Extended sums[] = {summation_(all.first(end - begin), {}),
                             summation_(all.subspan(end - begin), {})};
    Affine points[2];
    normalise(sums, points);
    const ShortSum last = halved_equation(s, halve_vartime(u_), points[1], points[0]);
    return fastest_sum(last.terms, last.base_scalar);
}

}  // namespace edhs::ed25519
