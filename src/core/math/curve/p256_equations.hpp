// ECDSA's equations: one in each lane, and one at a time for what the lanes leave undecided.
#pragma once

#include "curve/p256_comb.hpp"
#include "edhs/types.hpp"

namespace edhs::p256::inline EDHS_ISA {

/// Whether X/Z² is r modulo n: it may be r, or r + n if that is below p.
inline Verdict compare_x(const Element& x, const Element& z, const U256& r) {
    if (z.is_zero()) return Verdict::mismatch;
    const Element zz = squared<OneLane>(z);
    const auto is = [&](const U256& candidate) {
        return times<OneLane>(OneLane::element(candidate), zz).residue == x.residue;
    };
    return is(r) || (r < kLeastUnambiguousR && is(r + kOrder)) ? Verdict::valid : Verdict::mismatch;
}

/// G's comb shares the last of the key's doublings.
inline Verdict check_alone(const Comb& base, const Equation& equation) {
    CombTerms<1> base_terms, key_terms;
    base_terms.set(0, base, equation.u1);
    Jacobian sum{};
    if (equation.comb != nullptr) {
        key_terms.set(0, *equation.comb, equation.u2);
        for (unsigned column = Comb::kSpacing; column-- > 0;) {
            double_in_place(sum);
            for (unsigned block = 0; block < Comb::kBlocks; ++block) {
                add_in_place(sum, base_terms.addends(block, column));
                add_in_place(sum, key_terms.addends(block, column));
            }
        }
    } else {
        Affine multiples[NafDigits::kOddMultiples];
        odd_multiples<OneLane>(jacobian(equation.key), &multiples);
        const NafDigits digits(equation.u2);
        for (unsigned position = NafDigits::kPositions; position-- > 0;) {
            if (!sum.z.is_zero()) double_in_place(sum);
            if (const int digit = digits.at[position]; digit != 0) {  // NOLINT(bugprone-signed-char-misuse)
                Addends<1> addend;
                addend.set(0, multiples[digit_size(digit) / 2], digit < 0);
                add_in_place(sum, addend);
            }
            if (position < Comb::kSpacing) add_column(sum, base_terms, position);
        }
    }
    return compare_x(sum.x, sum.z, equation.r);
}

template <class F>
using LaneEquations = const Equation* const[F::kLanes];

/// u1·G + u2·Q from two combs: 7 doublings and 63 additions.
template <class F>
Point<F> sum_by_combs(const CombTerms<F::kLanes>& base_terms, LaneEquations<F>& equations) {
    CombTerms<F::kLanes> key_terms;
    for (unsigned lane = 0; lane < F::kLanes; ++lane) {
        key_terms.set(lane, *equations[lane]->comb, equations[lane]->u2);
    }
    constexpr unsigned kTop = Comb::kSpacing - 1;
    Point<F> sum = first_point<F>(base_terms.addends(0, kTop));
    for (unsigned column = Comb::kSpacing; column-- > 0;) {
        if (column != kTop) double_point<F>(sum);
        for (unsigned block = 0; block < Comb::kBlocks; ++block) {
            // The combs of many keys do not fit the caches, so their entries are sent for one addition early.
            const Addends<F::kLanes> of_keys = key_terms.addends(block, column);
            for (const Element* x : of_keys.x) __builtin_prefetch(x);
            if (column != kTop || block != 0) add_points<F>(sum, base_terms.addends(block, column));
            add_points<F>(sum, of_keys);
        }
    }
    return sum;
}

/// The same from the keys themselves: the top sign of u2, then 51 windows of five, each an odd digit.
template <class F>
Point<F> sum_by_windows(const CombTerms<F::kLanes>& base_terms, LaneEquations<F>& equations) {
    constexpr unsigned kWidth = 5;
    static_assert(255 % kWidth == 0);
    Addends<F::kLanes> keys;
    U256 bits[F::kLanes];
    for (unsigned lane = 0; lane < F::kLanes; ++lane) {
        keys.set(lane, equations[lane]->key, false);
        bits[lane] = sign_bits(equations[lane]->u2);
    }
    alignas(64) Affine multiples[F::kLanes][1U << (kWidth - 1)];
    odd_multiples<F>(first_point<F>(keys), multiples);
    const auto window = [&](unsigned position, unsigned width) {
        Addends<F::kLanes> chosen;
        for (unsigned lane = 0; lane < F::kLanes; ++lane) {
            choose(chosen, lane, multiples[lane], bits[lane].bits_at(position), width);
        }
        return chosen;
    };

    Point<F> sum = first_point<F>(window(255, 1));
    for (unsigned position = 255; position-- > 0;) {
        double_point<F>(sum);
        if (position % kWidth == 0) add_points<F>(sum, window(position, kWidth));
        for (unsigned block = 0; position < Comb::kSpacing && block < Comb::kBlocks; ++block) {
            add_points<F>(sum, base_terms.addends(block, position));
        }
    }
    return sum;
}

/// Fewer things than this are quicker one at a time than in lanes.
inline constexpr std::size_t kLeastForLanes = 3;

/// See `P256Kernels::check`.
template <class F>
std::size_t check_equations(const Comb& base, const Equation* equations, std::size_t count,
                            Verdict* verdicts) {
    std::size_t done = 0, undecided = 0;
    if constexpr (F::kLanes > 1) {
        while (count - done >= kLeastForLanes) {
            const std::size_t size = count - done < F::kLanes ? count - done : F::kLanes;
            const Equation* lanes[F::kLanes];
            CombTerms<F::kLanes> base_terms;
            for (unsigned lane = 0; lane < F::kLanes; ++lane) {
                lanes[lane] = &equations[done + (lane < size ? lane : 0)];
                base_terms.set(lane, base, lanes[lane]->u1);
            }
            const Point<F> sum = lanes[0]->comb != nullptr ? sum_by_combs<F>(base_terms, lanes)
                                                           : sum_by_windows<F>(base_terms, lanes);
            Element x[F::kLanes], z[F::kLanes];
            F::scatter(sum.x, x);
            F::scatter(sum.z, z);
            for (std::size_t lane = 0; lane < size; ++lane, ++done) {
                const bool special = z[lane].is_zero();
                verdicts[done] =
                    special ? check_alone(base, *lanes[lane]) : compare_x(x[lane], z[lane], lanes[lane]->r);
                undecided += special;
            }
        }
    }
    for (; done < count; ++done) verdicts[done] = check_alone(base, equations[done]);
    return undecided;
}

/// See `P256Kernels::lift`.
template <class F>
void lift_points(AffinePoint* points, std::size_t count) {
    for (std::size_t done = 0; done < count; done += F::kLanes) {
        const std::size_t size = count - done < F::kLanes ? count - done : F::kLanes;
        if constexpr (F::kLanes > 1) {
            if (size < kLeastForLanes) return lift_points<OneLane>(points + done, size);
        }
        Packed<F::kLanes> packed{};
        for (unsigned lane = 0; lane < size; ++lane) {
            if (points[done + lane].x < kPrime) packed.set_lane(lane, points[done + lane].x);
        }
        packed = F::store(square_root<F>(y_squared<F>(F::load(packed))));
        for (unsigned lane = 0; lane < size; ++lane) {
            U256& y = points[done + lane].y;
            y = (y.w[0] ^ packed.lane(lane).w[0]) % 2 == 0 ? packed.lane(lane) : kPrime - packed.lane(lane);
        }
    }
}

}  // namespace edhs::p256::inline EDHS_ISA
