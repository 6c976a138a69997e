// Rows for functions that take less time than a full check of their results.
#pragma once

#include "bench/gmp_limbs.hpp"
#include "bench/inputs.hpp"
#include "bench/row.hpp"

namespace edhs::bench {

/// A branch predictor can learn the paths that a thousand inputs take through a short loop, but not this
/// many.
inline constexpr std::size_t kNumberCount = 8192;

/// Calls `function` on numbers below `bound`. Each result must equal the one that passed `is_right(x,
/// result)` during set-up.
template <std::size_t N, class Result, class Check>
Workload checked_calls(Result (*function)(const UInt<N>&), const UInt<N>& bound, Check is_right) {
    std::vector<std::pair<UInt<N>, Result>> cases;
    bool right = true;
    for (const UInt<N>& x : seeded_numbers(kNumberCount, bound)) {
        cases.emplace_back(x, function(x));
        right = right && is_right(x, cases.back().second);
    }
    return {[=](std::size_t i) { return right && function(cases[i].first) == cases[i].second; },
            kNumberCount};
}

/// a·b mod m, by GMP.
template <std::size_t N>
UInt<N> product_modulo(const UInt<N>& a, const UInt<N>& b, const UInt<N>& m) {
    UInt<N + 1> quotient;
    UInt<N> rest;
    mpn_tdiv_qr(limbs(quotient.w), limbs(rest.w), 0, limbs(multiply(a, b).w), 2 * N, limbs(m.w), N);
    return rest;
}

}  // namespace edhs::bench
