#include "verify/batch_equation.hpp"

#include <algorithm>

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

/// x or ℓ − x, without a branch that could not be predicted.
EDHS_INLINE U256 negated_if(bool negative, U256 x) {
    const U256 opposite = kOrder - x;
    for (unsigned k = 0; k < 4; ++k) x.w[k] ^= (x.w[k] ^ opposite.w[k]) & (0 - Word{negative});
    return x;
}

/// Field by field: a whole `Term` would be copied by loads that must wait for the stores that made it.
EDHS_INLINE void append(std::vector<Term>& terms, const Affine* point, const U256& scalar, bool negative) {
    Term& term = terms.emplace_back();
    term.point = point;
    for (unsigned k = 0; k < 4; ++k) term.scalar.w[k] = scalar.w[k];
    term.negative = negative;
}

/// The same for a scalar below ℓ, with scalar − ℓ where that is shorter.
EDHS_INLINE void append_shortest(std::vector<Term>& terms, const Affine* point, const U256& scalar,
                                 bool negative) {
    const bool is_long = scalar.w[3] >> 59 != 0;
    append(terms, point, negated_if(is_long, scalar), negative != is_long);
}

/// Random bytes that also depend on all of the claims, since h is a hash of the key, R and the message.
void draw_for(std::span<const DecodedClaim> claims, std::span<std::uint8_t> random) {
    Bytes subject(64 * claims.size());
    for (std::size_t i = 0; i < claims.size(); ++i) {
        claims[i].claim->h.store(&subject[64 * i]);
        claims[i].claim->s.store(&subject[64 * i + 32]);
    }
    draw_randomisers(subject, random);
}

/// ±z·x, unreduced.
EDHS_INLINE UInt<7> product(const UInt<3>& z, bool negative, const U256& x) {
    return multiply(z, negated_if(negative, x));
}

}  // namespace

double fastest_sum_cost(const Costs& costs, const Costs::Sum& sum) {
    return std::min({costs.straus(sum), costs.lane_straus(sum), costs.pippenger(sum)});
}

Extended fastest_sum(std::span<const Term> terms, const U256& base_scalar) {
    const auto& kernels = active_kernels<Kernels>();
    std::size_t bits = 0, longest = 0;
    for (const Term& term : terms) {
        bits += term.scalar.bit_length();
        longest = std::max<std::size_t>(longest, term.scalar.bit_length());
    }
    const Costs::Sum sum{static_cast<double>(terms.size()), static_cast<double>(bits),
                         static_cast<double>(longest)};
    const double in_lanes = kernels.costs.lane_straus(sum), in_buckets = kernels.costs.pippenger(sum);
    if (kernels.costs.straus(sum) <= std::min(in_lanes, in_buckets)) {
        const BaseTerms base = split_base_terms(base_scalar);
        return kernels.straus(terms, std::span(base.halves));
    }
    return add((in_lanes < in_buckets ? kernels.lane_straus : kernels.pippenger)(terms),
               kernels.comb({{base_comb_term(base_scalar)}}));
}

void run_sums(std::span<const RunSum> sums, std::size_t pairs, Extended* results) {
    active_kernels<Kernels>().run_sums(sums, pairs, results);
}

BatchEquation::BatchEquation(Kind kind, std::span<const DecodedClaim> claims, std::size_t keys,
                             Summation summation)
    : kind_(kind), claims_(claims), summation_(summation), term_of_key_(keys) {
    weights_.reserve(claims.size());
    kind == classic ? draw_classic() : draw_heea();
}

void BatchEquation::draw_classic() {
    Bytes random(16 * claims_.size());
    draw_for(claims_, random);
    for (std::size_t i = 0; i < claims_.size(); ++i) {
        // Read with a sign, 128 bits need no further window for the carry of signed digits.
        const auto z = UInt<2>::load(&random[16 * i]);
        const Word sign = 0 - (z.w[1] >> 63);
        weights_.push_back({UInt<2>{{z.w[0] ^ sign, z.w[1] ^ sign}} + UInt<2>{{sign & 1}}, sign != 0});
    }
}

void BatchEquation::draw_heea() {
    while (u_.is_zero()) {
        std::uint8_t random[64];
        draw_for(claims_, random);
        u_ = scalar_reduce(UInt<8>::load(random));
    }
    const U256 inverse = invert_vartime(u_, kOrder);
    for (const DecodedClaim& own : claims_) {
        const HalfPair<4> pair = halve_vartime(scalar_multiply(own.claim->h, inverse));
        weights_.push_back({pair.tau.words<2>(), false});
        rhos_.push_back(pair.negative ? scalar_negate(pair.rho) : pair.rho);
    }
}

Extended BatchEquation::weighted_sum(std::size_t begin, std::size_t end, bool numbered) {
    EDHS_ASSERT(kind_ == classic || !numbered);
    // The classic equation subtracts these terms itself; the other hands their two sums to halved_equation.
    const bool negative = kind_ == classic;
    std::vector<Term> terms;
    terms.reserve(2 * (end - begin));

    // Scalars are reduced once, at the end. Fewer than 2^32 products of 160 bits by 253 fit seven words.
    struct KeyTerm {
        const Affine* key;
        UInt<7> scalar;
    };
    std::vector<KeyTerm> key_terms;
    key_terms.reserve(std::min(end - begin, term_of_key_.size()));
    UInt<7> s{};
    for (std::size_t i = begin; i < end; ++i) {
        const DecodedClaim& own = claims_[i];
        const UInt<3> z = multiply(weights_[i].size, UInt<1>{{numbered ? i - begin : 1}});
        const auto weighted = [&](const U256& x) { return product(z, weights_[i].negative, x); };
        append(terms, own.r, z.words<4>(), negative != weights_[i].negative);
        s.add(weighted(own.claim->s));

        std::uint32_t& at = term_of_key_[own.key_number];  // It may be left over from another sum.
        if (at >= key_terms.size() || key_terms[at].key != own.key) {
            at = static_cast<std::uint32_t>(key_terms.size());
            key_terms.emplace_back().key = own.key;
        }
        key_terms[at].scalar.add(kind_ == classic ? weighted(own.claim->h) : rhos_[i].words<7>());
    }
    for (const auto& [key, scalar] : key_terms) {
        append_shortest(terms, key, scalar_reduce(scalar), negative);
    }
    const U256 base_scalar = scalar_reduce(s);
    if (kind_ == classic) return summation_.one(terms, base_scalar);

    // What is left, s·B − ΣτR − U·ΣρA, has the shape of one signature's equation, and is halved like one.
    const std::span<const Term> all = terms;
    const Extended sums[] = {summation_.one(all.first(end - begin), {}),
                             summation_.one(all.subspan(end - begin), {})};
    Affine points[2];
    normalise(sums, points);
    const ShortSum last = halved_equation(base_scalar, halve_vartime(u_), points[1], points[0]);
    return fastest_sum(last.terms, last.base_scalar);
}

void BatchEquation::short_run_sums(std::size_t begin, std::size_t length, std::span<Extended> sums) const {
    EDHS_ASSERT(kind_ == classic);
    std::vector<Term> terms;
    std::vector<RunSum> runs;
    terms.reserve(2 * length * sums.size());
    while (runs.size() < sums.size()) {
        UInt<7> s{};
        for (std::size_t place = 0; place < length; ++place) {
            const auto& [size, negative] = weights_[place];
            const DecodedClaim& own = claims_[begin++];
            s.add(product(size.words<3>(), negative, own.claim->s));
            append_shortest(terms, own.key, scalar_reduce(product(size.words<3>(), negative, own.claim->h)),
                            true);
            append(terms, own.r, size.words<4>(), !negative);
        }
        runs.push_back({scalar_reduce(s), &terms[terms.size() - 2 * length]});
    }
    summation_.short_runs(runs, length, sums.data());
}

}  // namespace edhs::ed25519
