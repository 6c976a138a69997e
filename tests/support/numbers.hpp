// Seeded inputs, and conversions to and from GMP, the oracle for all arithmetic.
#pragma once

#include <gmpxx.h>

#include <random>

#include "base/uint.hpp"
#include "edhs/types.hpp"

namespace edhs::test {

class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    Word word() { return engine_(); }
    std::size_t below(std::size_t bound) { return engine_() % bound; }

    Bytes bytes(std::size_t size) {
        Bytes out(size);
        for (std::uint8_t& byte : out) byte = static_cast<std::uint8_t>(word());
        return out;
    }

    template <std::size_t N>
    UInt<N> uniform() {
        return UInt<N>::load(bytes(8 * N).data());
    }

    /// Long runs of ones and zeros, which find the carry bugs that uniform values miss.
    template <std::size_t N>
    UInt<N> extreme() {
        UInt<N> x{};
        Word bit = word() & 1;
        for (std::size_t at = 0; at < 64 * N; bit ^= 1) {
            const std::size_t end = at + 1 + below(std::size_t{2} << below(8));
            for (; at < end && at < 64 * N; ++at) x.w[at / 64] |= bit << (at % 64);
        }
        return x;
    }

private:
    std::mt19937_64 engine_;
};

template <std::size_t N>
mpz_class to_mpz(const UInt<N>& x) {
    mpz_class z;
    mpz_import(z.get_mpz_t(), N, -1, sizeof(Word), 0, 0, x.w);
    return z;
}

/// `z` modulo 2^(64·N).
template <std::size_t N>
UInt<N> from_mpz(mpz_class z) {
    UInt<N> x{};
    mpz_fdiv_r_2exp(z.get_mpz_t(), z.get_mpz_t(), 64 * N);
    mpz_export(x.w, nullptr, -1, sizeof(Word), 0, 0, z.get_mpz_t());
    return x;
}

/// The remainder that is not negative.
inline mpz_class mod(mpz_class a, const mpz_class& modulus) {
    mpz_mod(a.get_mpz_t(), a.get_mpz_t(), modulus.get_mpz_t());
    return a;
}

}  // namespace edhs::test
