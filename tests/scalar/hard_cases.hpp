// Inputs that take a Euclidean algorithm off its usual path, and what a halving must make of them.
#pragma once

#include <vector>

#include "scalar/half_pair.hpp"
#include "support/numbers.hpp"

namespace edhs::test {

inline mpz_class power_of_two(std::size_t exponent) { return mpz_class(1) << exponent; }

/// The x for which modulus / x begins with the quotients that `next(i)` gives.
template <class Next>
mpz_class with_quotients(const mpz_class& modulus, Next next) {
    mpz_class p0 = 0, p1 = 1, q0 = 1, q1 = 0;
    for (std::size_t i = 0; p1 < modulus; ++i) {
        const mpz_class quotient = next(i);
        p0 += quotient * p1;
        q0 += quotient * q1;
        swap(p0, p1);
        swap(q0, q1);
    }
    return modulus * q1 / p1;
}

/// Numbers below `modulus`: the ends of the range, powers of two, fractions of the modulus (huge quotients),
/// constant quotients (all ones is the longest run), one huge quotient at each depth, and `draws` each of two
/// random kinds.
template <std::size_t N>
std::vector<UInt<N>> hard_cases(const mpz_class& modulus, std::size_t draws) {
    std::vector<UInt<N>> cases;
    const auto around = [&](const mpz_class& x) {
        for (const int offset : {-1, 0, 1}) cases.push_back(from_mpz<N>(mod(x + offset, modulus)));
    };
    around(0);
    for (std::size_t k = 1; power_of_two(k) < modulus; ++k) {
        around(power_of_two(k));
        around(modulus - power_of_two(k));
        around(modulus >> k);
        around(modulus / (k + 1));
        around(with_quotients(modulus, [&](std::size_t) { return mpz_class(k); }));
        for (const std::size_t bits : {31U, 32U, 63U, 64U, 100U}) {
            around(with_quotients(modulus, [&](std::size_t i) { return power_of_two(i == k ? bits : 0); }));
        }
    }
    Random random(N);
    for (std::size_t i = 0; i < draws; ++i) {
        cases.push_back(from_mpz<N>(to_mpz(random.uniform<N>()) % modulus));
        cases.push_back(from_mpz<N>(to_mpz(random.extreme<N>()) % modulus));
    }
    return cases;
}

/// Whether tau·h ≡ ±rho, with tau > 0 and neither longer than `bits`.
template <std::size_t N>
bool is_halving(const HalfPair<N>& pair, const UInt<N>& h, const mpz_class& modulus, unsigned bits) {
    const mpz_class rho = pair.negative ? -to_mpz(pair.rho) : to_mpz(pair.rho);
    return (to_mpz(pair.tau) * to_mpz(h) - rho) % modulus == 0 && !pair.tau.is_zero() &&
           pair.rho.bit_length() <= bits && pair.tau.bit_length() <= bits;
}

}  // namespace edhs::test
