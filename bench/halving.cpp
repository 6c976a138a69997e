#include "bench/halving.hpp"

#include "bench/approx_euclid.hpp"
#include "bench/gmp_limbs.hpp"
#include "scalar/euclid.hpp"

namespace edhs::bench {
namespace {

template <std::size_t N>
constexpr unsigned kHalfBits = (kGroupOrder<N>.bit_length() + 1) / 2;
template <std::size_t N>
constexpr std::size_t kHalfWords = (N + 1) / 2;

template <std::size_t N>
ApproxEuclid<N, kHalfWords<N>> run_heea(const UInt<N>& h) {
    ApproxEuclid<N, kHalfWords<N>> rows{kGroupOrder<N>, h};
    rows.template reduce<kHalfBits<N>>();
    return rows;
}

/// Two vectors (r, t) of the lattice t·h ≡ r. Only the last one is short, and only it is read, so H words of
/// them are enough; the steps go by their squared lengths and their inner product alone.
template <std::size_t H>
struct Basis {
    UInt<H> r0, r1, t0, t1;
    unsigned steps;
};

/// Reduces until norm1 has at most `Bits` bits, dropping words as they empty; norm1 <= norm0 and |inner| <=
/// norm0. Taking ±2^d·v1 from v0 makes inner' = inner ∓ 2^d·norm1, and norm0' = norm0 ∓ 2^d·(inner + inner').
template <unsigned Bits, std::size_t W, std::size_t H>
EDHS_INLINE Basis<H> reduce_basis(Basis<H> basis, UInt<W> norm0, UInt<W> norm1, UInt<W> inner) {
    while (true) {
        const unsigned length = signed_length(norm1);
        if (length <= Bits) return basis;
        if constexpr (64 * (W - 1) > Bits + 1) {
            if (norm0.w[W - 1] == 0 && norm0.w[W - 2] >> 63 == 0) {
                return reduce_basis<Bits>(basis, resized<W - 1>(norm0), resized<W - 1>(norm1),
                                          resized<W - 1>(inner));
            }
        }
        const unsigned d = std::max(signed_length(inner), length) - length;
        const Word positive = ~sign_mask(inner);
        basis.r0 = add_or_subtract(basis.r0, shifted(basis.r1, d), positive);
        basis.t0 = add_or_subtract(basis.t0, shifted(basis.t1, d), positive);
        const UInt<W> next = add_or_subtract(inner, shifted(norm1, d), positive);
        norm0 = add_or_subtract(norm0, shifted(inner + next, d), positive);
        inner = next;

        const Word shorter = Word{0} - Word{norm0 < norm1};
        swap_if(norm0, norm1, shorter);
        swap_if(basis.r0, basis.r1, shorter);
        swap_if(basis.t0, basis.t1, shorter);
        ++basis.steps;
    }
}

template <std::size_t N>
Basis<kHalfWords<N>> run_lagrange(const UInt<N>& h) {
    constexpr UInt<N> kL = kGroupOrder<N>;
    constexpr std::size_t kH = kHalfWords<N>;
    const Basis<kH> basis{kL.template words<kH>(), h.template words<kH>(), {}, {{1}}, 0};
    return reduce_basis<kL.bit_length() + 1>(basis, multiply(kL, kL), multiply(h, h) + UInt<2 * N>{{1}},
                                             multiply(kL, h));
}

template <std::size_t N>
mp_size_t limbs_in(const UInt<N>& x) {
    return (x.bit_length() + 63) / 64;
}

template <std::size_t N>
HalfPair<N> finish_by_division(Euclid<N, kHalfWords<N>> rows) {
    while (rows.r1.bit_length() > kHalfBits<N>) {
        UInt<N> quotient{};
        UInt<N> rest{};
        mpn_tdiv_qr(limbs(quotient.w), limbs(rest.w), 0, limbs(rows.r0.w), limbs_in(rows.r0),
                    limbs(rows.r1.w), limbs_in(rows.r1));
        for (mp_size_t i = 0; i < limbs_in(quotient); ++i) {
            mpn_addmul_1(limbs(rows.t0.w + i), limbs(rows.t1.w), mp_size_t{kHalfWords<N>} - i, quotient.w[i]);
        }
        rows.r0 = rest;
        rows.swap_rows();
    }
    return rows.last_row();
}

/// GMP's half GCD is no public interface, so this one runs on our own Lehmer steps. GMP's stops one
/// subtraction earlier, at α and β that differ by less than `words` words; here r1 is |α − β| already.
template <std::size_t N>
Euclid<N, kHalfWords<N>> half_gcd(const UInt<N>& h, unsigned words) {
    return euclid_vartime<kHalfWords<N>>(kGroupOrder<N>, h, 64 * words);
}

}  // namespace

template <std::size_t N>
HalfPair<N> halve_heea(const UInt<N>& h) {
    const auto rows = run_heea(h);
    return signed_pair<N>(rows.r1, rows.t1);
}

template <std::size_t N>
HalfPair<N> halve_lagrange(const UInt<N>& h) {
    const auto basis = run_lagrange(h);
    return signed_pair<N>(basis.r1, basis.t1);
}

template <std::size_t N>
HalfPair<N> halve_division(const UInt<N>& h) {
    return finish_by_division<N>({kGroupOrder<N>, h});
}

template <std::size_t N>
HalfPair<N> halve_hgcd(const UInt<N>& h) {
    return finish_by_division(half_gcd(h, N / 2 + 1));
}

HalfPair<4> halve_hgcd_1(const U256& h) { return finish_by_division(half_gcd(h, 2)); }

HalfPair<4> halve_hgcd_2(const U256& h) { return half_gcd(h, 2).last_row(); }

template <std::size_t N>
unsigned heea_steps(const UInt<N>& h) {
    return run_heea(h).steps;
}

template <std::size_t N>
unsigned lagrange_steps(const UInt<N>& h) {
    return run_lagrange(h).steps;
}

template HalfPair<4> halve_heea(const UInt<4>&);
template HalfPair<7> halve_heea(const UInt<7>&);
template HalfPair<4> halve_lagrange(const UInt<4>&);
template HalfPair<7> halve_lagrange(const UInt<7>&);
template HalfPair<4> halve_division(const UInt<4>&);
template HalfPair<7> halve_division(const UInt<7>&);
template HalfPair<4> halve_hgcd(const UInt<4>&);
template HalfPair<7> halve_hgcd(const UInt<7>&);
template unsigned heea_steps(const UInt<4>&);
template unsigned heea_steps(const UInt<7>&);
template unsigned lagrange_steps(const UInt<4>&);
template unsigned lagrange_steps(const UInt<7>&);

}  // namespace edhs::bench
