#include "bench/inversion.hpp"

#include <utility>

#include "bench/approx_euclid.hpp"
#include "bench/fermat_kernels.hpp"
#include "scalar/invert.hpp"

namespace edhs::bench {
namespace {

/// Signed, with room for a small multiple of p times a factor of 60 bits.
using Wide = UInt<5>;
constexpr Wide kWideP = kP25519.words<5>();

/// x mod p, for x within a few multiples of p.
U256 canonical(Wide x) {
    while (sign_mask(x) != 0) x.add(kWideP);
    while (x >= kWideP) x.subtract(kWideP);
    return x.words<4>();
}

/// x·a + y·b for signed words a and b with |a| + |b| <= 2^62. The sum of a column then fits 128 bits.
EDHS_INLINE Wide combine(const Wide& x, Word a, const Wide& y, Word b) {
    Wide sum;
    int128 column = 0;
    EDHS_UNROLL
    for (std::size_t i = 0; i < 5; ++i) {
        column +=
            int128{x.w[i]} * static_cast<std::int64_t>(a) + int128{y.w[i]} * static_cast<std::int64_t>(b);
        sum.w[i] = static_cast<Word>(column);
        column >>= 64;
    }
    return sum;
}

/// x / 2^Steps, where that is exact.
template <unsigned Steps>
EDHS_INLINE Wide divided(const Wide& x) {
    return (resized<6>(x) >> Steps).words<5>();
}

/// x / 2^Steps modulo p. Adding k·p = k·2^255 − 19k for k ≡ x/19 clears the low bits; and with |k| <=
/// 2^(Steps − 1) a round moves a cofactor by at most p/2.
template <unsigned Steps>
EDHS_INLINE Wide divided_modulo_p(const Wide& x) {
    constexpr Word kInverseOf19 = 0x86bca1af286bca1b;
    const std::int64_t k = static_cast<std::int64_t>(x.w[0] * kInverseOf19 << (64 - Steps)) >> (64 - Steps);
    const Wide high{{0, 0, 0, static_cast<Word>(k) << 63, static_cast<Word>(k >> 1)}};
    const int128 low = int128{k} * 19;
    return divided<Steps>(x + high -
                          resized<5>(UInt<2>{{static_cast<Word>(low), static_cast<Word>(low >> 64)}}));
}

/// What both binary algorithms keep: an odd f and a g with d·x ≡ f and e·x ≡ g. They end at g = 0 and f = ±1.
struct BinaryRows {
    Wide f, g, d, e;

    explicit BinaryRows(const U256& x) : f(kWideP), g(x.words<5>()), d{}, e{{1}} {}

    /// (f, g) becomes (u·f + v·g, q·f + r·g) / 2^Steps.
    template <unsigned Steps>
    EDHS_INLINE void apply(Word u, Word v, Word q, Word r) {
        const Wide next_f = divided<Steps>(combine(f, u, g, v));
        const Wide next_d = divided_modulo_p<Steps>(combine(d, u, e, v));
        g = divided<Steps>(combine(f, q, g, r));
        e = divided_modulo_p<Steps>(combine(d, q, e, r));
        f = next_f;
        d = next_d;
    }

    [[nodiscard]] U256 inverse() const { return canonical(negated_if(d, sign_mask(f))); }
};

/// The zeros at the bottom of x, up to `most`.
EDHS_INLINE unsigned low_zeros(Word x, unsigned most) {
    return static_cast<unsigned>(__builtin_ctzll(x | Word{1} << most));
}

}  // namespace

// The cofactors get a word more whenever their bound, 3p over the size of r1, asks for it.
U256 invert_eea(const U256& x) {
    ApproxEuclid<4, 2> first{kP25519, x};
    first.reduce<130>();
    auto second = first.in_words<4, 3>();
    second.reduce<66>();
    auto third = second.in_words<4, 4>();
    third.reduce<2>();
    auto last = third.in_words<4, 5>();
    last.reduce<0>();
    // r1 is −1; or it is 0, and r0 is 1 (or p, for x = 0).
    return canonical(last.r1.is_zero() ? last.t0 : Wide{} - last.t1);
}

// A step takes the smaller of two odd numbers from the larger, and halves. Thirty of them need only the low
// 30 bits, and the top bits to tell which is larger. Where those mislead, a result comes out small and
// negative, and is negated.
U256 invert_bingcd(const U256& x) {
    constexpr unsigned kSteps = 30;
    constexpr Word kLow = (Word{1} << kSteps) - 1;
    BinaryRows rows(x);
    while (!rows.g.is_zero()) {
        const unsigned shift = std::max({rows.f.bit_length(), rows.g.bit_length(), 63U}) - 63;
        Word f = (rows.f.bits_at(shift) & ~kLow) | (rows.f.w[0] & kLow);
        Word g = (rows.g.bits_at(shift) & ~kLow) | (rows.g.w[0] & kLow);
        // A row of the matrix is two signed halves of one word.
        Word f_row = 1;
        Word g_row = Word{1} << 32;
        for (unsigned left = kSteps, zeros = low_zeros(g, left);;) {
            g >>= zeros;
            f_row <<= zeros;
            left -= zeros;
            if (left == 0) break;
            const Word difference = g - f;
            const Word swap = Word{0} - (difference >> 63);
            zeros = low_zeros(difference, left);
            f += difference & swap;
            g = (difference ^ swap) - swap;
            const Word row_difference = g_row - f_row;
            f_row += row_difference & swap;
            g_row = (row_difference ^ swap) - swap;
        }
        const auto low_half = [](Word row) { return static_cast<Word>(static_cast<std::int32_t>(row)); };
        const auto high_half = [&](Word row) { return low_half((row - low_half(row)) >> 32); };
        rows.apply<kSteps>(low_half(f_row), high_half(f_row), low_half(g_row), high_half(g_row));

        if (sign_mask(rows.f) != 0) {
            rows.f = Wide{} - rows.f;
            rows.d = Wide{} - rows.d;
        }
        if (sign_mask(rows.g) != 0) {
            rows.g = Wide{} - rows.g;
            rows.e = Wide{} - rows.e;
        }
    }
    return rows.inverse();
}

// A division step looks only at the low bits and at a counter δ: for odd g, it swaps (f, g) to (g, −f) if δ >
// 0, adds f to g, and halves. At most 13 rounds of 60 steps are needed. No swap comes for 1 − δ steps, so up
// to six of those are taken at once, by adding the multiple of f that clears as many bits of g; and −1/f ≡
// f·(f² − 2) modulo 64.
U256 invert_safegcd(const U256& x) {
    constexpr unsigned kSteps = 60;
    BinaryRows rows(x);
    for (int delta = 1; !rows.g.is_zero();) {
        Word f = rows.f.w[0], u = 1, v = 0;
        Word g = rows.g.w[0], q = 0, r = 1;
        for (unsigned left = kSteps;;) {
            const unsigned zeros = low_zeros(g, left);
            g >>= zeros;
            u <<= zeros;
            v <<= zeros;
            delta += static_cast<int>(zeros);
            left -= zeros;
            if (left == 0) break;
            if (delta > 0) {
                delta = -delta;
                g = Word{0} - std::exchange(f, g);
                q = Word{0} - std::exchange(u, q);
                r = Word{0} - std::exchange(v, r);
            }
            const unsigned bits = std::min({static_cast<unsigned>(1 - delta), left, 6U});
            const Word k = (f * g * (f * f - 2)) & ((Word{1} << bits) - 1);
            g += k * f;
            q += k * u;
            r += k * v;
        }
        rows.apply<kSteps>(u, v, q, r);
    }
    return rows.inverse();
}

U256 invert_fermat(const U256& x) { return active_kernels<FermatKernels>().invert(x); }

}  // namespace edhs::bench
