// Elements of P-256's field side by side in vectors, over a representation R that has:
//
//   Limb, Words, kLanes    a vector of signed 64-bit lanes, and of unsigned ones
//   kLimbs, kBits          an element x is held as a number congruent to x·2^(kLimbs·kBits)
//   product, square        the columns of a product of carried limbs
//   reduce<Signed>         Montgomery's reduction of columns; kReduceCarries says whether it gives carried
//   limbs any(limb)              whether any lane is not zero
#pragma once

#include "field/p256.hpp"
#include "field/transpose.hpp"

namespace edhs::p256::inline EDHS_ISA {

/// Multiples of p up to this one fit carried limbs.
template <class R>
inline constexpr unsigned kRoom = 1U << (R::kLimbs * R::kBits - 256);

/// The number held is from 0 to M·p. Carried limbs are from 0 to 2^kBits − 1. Others have either sign, and
/// are below M·2^(kBits + 4) in size: every operation here keeps that, as must `reduce`.
template <class R, unsigned M, bool Carried = false>
struct Lanes {
    static_assert(M <= (Carried ? kRoom<R> : 64));
    typename R::Limb v[R::kLimbs];

    // Left to itself, GCC copies so many bytes with `rep movs`, which takes as long as a product.
    Lanes() = default;
    EDHS_INLINE Lanes(const Lanes& other) { *this = other; }
    EDHS_INLINE Lanes& operator=(const Lanes& other) {  // NOLINT(bugprone-unhandled-self-assignment)
        EDHS_UNROLL
        for (unsigned i = 0; i < R::kLimbs; ++i) v[i] = other.v[i];
        return *this;
    }
    ~Lanes() = default;
};

/// Adds q·p, term by term, for q of either sign and at most 64 in size.
template <class R>
EDHS_INLINE void add_primes(typename R::Limb* v, typename R::Limb q) {
    const auto term = [q](unsigned bit) { return typename R::Limb(typename R::Words(q) << bit % R::kBits); };
    v[0] -= q;
    v[96 / R::kBits] += term(96);
    v[192 / R::kBits] += term(192);
    v[224 / R::kBits] -= term(224);
    v[256 / R::kBits] += term(256);
}

/// The top limb keeps the sign.
template <class R>
EDHS_INLINE void carry_limbs(const typename R::Limb* from, typename R::Limb* to) {
    auto sum = from[0];
    EDHS_UNROLL
    for (unsigned i = 0; i + 1 < R::kLimbs; ++i) {
        const auto next = from[i + 1] + (sum >> R::kBits);
        to[i] = sum & ((std::int64_t{1} << R::kBits) - 1);
        sum = next;
    }
    to[R::kLimbs - 1] = sum;
}

/// The same number, carried.
template <class R, unsigned M, bool C>
EDHS_INLINE Lanes<R, M, true> carried(const Lanes<R, M, C>& a) {
    Lanes<R, M, true> r;
    carry_limbs<R>(a.v, r.v);
    return r;
}
template <class R, unsigned M>
EDHS_INLINE const Lanes<R, M, true>& carried(const Lanes<R, M, true>& a) {
    return a;
}

/// The same element, below 2p and carried. The bits from 2^256 up tell how many times p can be taken away.
/// The lower limbs have yet to carry less than 2^11 into the top one, so it is first lowered by that.
template <class R, unsigned M, bool C>
EDHS_INLINE Lanes<R, 2, true> folded(Lanes<R, M, C> a) {
    add_primes<R>(a.v, -((a.v[R::kLimbs - 1] - 2048) >> 256 % R::kBits));
    Lanes<R, 2, true> r;
    carry_limbs<R>(a.v, r.v);
    return r;
}

/// The same element, below p.
template <class R, unsigned M, bool C>
EDHS_NOINLINE Lanes<R, 1, true> canonical(const Lanes<R, M, C>& a) {
    auto less = folded(a);
    add_primes<R>(less.v, typename R::Limb{} - 1);
    carry_limbs<R>(less.v, less.v);
    add_primes<R>(less.v, (less.v[R::kLimbs - 1] < 0) & 1);
    Lanes<R, 1, true> r;
    carry_limbs<R>(less.v, r.v);
    return r;
}

template <class R, unsigned A, bool CA, unsigned B, bool CB>
EDHS_INLINE Lanes<R, A + B> operator+(const Lanes<R, A, CA>& a, const Lanes<R, B, CB>& b) {
    Lanes<R, A + B> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i) r.v[i] = a.v[i] + b.v[i];
    return r;
}

template <class R, unsigned A, bool CA, unsigned B, bool CB>
EDHS_INLINE Lanes<R, A + B> operator-(const Lanes<R, A, CA>& a, const Lanes<R, B, CB>& b) {
    Lanes<R, A + B> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i) r.v[i] = a.v[i] - b.v[i];
    add_primes<R>(r.v, typename R::Limb{} + B);
    return r;
}

template <class R, unsigned M, bool C>
EDHS_INLINE Lanes<R, M> with_signs(const Lanes<R, M, C>& a, const Signs<R::kLanes>& signs) {
    typename R::Limb mask;
    std::memcpy(&mask, signs.negative, sizeof mask);
    Lanes<R, M> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i) r.v[i] = (a.v[i] ^ mask) - mask;
    add_primes<R>(r.v, mask & M);
    return r;
}

template <class R, unsigned M, bool C>
EDHS_INLINE Lanes<R, M / 2 + 1> half(Lanes<R, M, C> a) {
    add_primes<R>(a.v, a.v[0] & 1);
    Lanes<R, M / 2 + 1> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i) {
        r.v[i] = a.v[i] >> 1;
        if (i + 1 < R::kLimbs) r.v[i] += (a.v[i + 1] & 1) << (R::kBits - 1);
    }
    return r;
}

/// Reduction divides a product of at most N·p² by kRoom·2^256, which leaves at most so many times p; and it
/// adds less than p.
template <class R>
consteval unsigned share(unsigned n) {
    return (n + kRoom<R> - 1) / kRoom<R>;
}

template <class R, unsigned A, bool CA, unsigned B, bool CB>
EDHS_INLINE auto operator*(const Lanes<R, A, CA>& a, const Lanes<R, B, CB>& b) {
    Lanes<R, share<R>(A * B) + 1, R::kReduceCarries> r;
    R::template reduce<false>(R::product(carried(a).v, carried(b).v), r.v);
    return r;
}

template <class R, unsigned M, bool C>
EDHS_INLINE auto square(const Lanes<R, M, C>& a) {
    Lanes<R, share<R>(M * M) + 1, R::kReduceCarries> r;
    R::template reduce<false>(R::square(carried(a).v), r.v);
    return r;
}

/// The difference of two products, of at most Plus·p² and Minus·p², with one reduction.
template <class R, unsigned Plus, unsigned Minus>
EDHS_INLINE auto reduce_difference(typename R::Columns&& plus, const typename R::Columns& minus) {
    EDHS_UNROLL
    for (unsigned k = 0; k < 2 * R::kLimbs; ++k) plus.v[k] -= minus.v[k];
    Lanes<R, share<R>(Plus) + 1 + share<R>(Minus)> r;
    R::template reduce<true>(plus, r.v);
    add_primes<R>(r.v, typename R::Limb{} + share<R>(Minus));
    return r;
}

/// a·b − c·d.
template <class R, unsigned A, bool CA, unsigned B, bool CB, unsigned C, bool CC, unsigned D, bool CD>
EDHS_INLINE auto product_less_product(const Lanes<R, A, CA>& a, const Lanes<R, B, CB>& b,
                                      const Lanes<R, C, CC>& c, const Lanes<R, D, CD>& d) {
    const auto minus = R::product(carried(c).v, carried(d).v);
    return reduce_difference<R, A * B, C * D>(R::product(carried(a).v, carried(b).v), minus);
}

/// a·b − c².
template <class R, unsigned A, bool CA, unsigned B, bool CB, unsigned C, bool CC>
EDHS_INLINE auto product_less_square(const Lanes<R, A, CA>& a, const Lanes<R, B, CB>& b,
                                     const Lanes<R, C, CC>& c) {
    const auto minus = R::square(carried(c).v);
    return reduce_difference<R, A * B, C * C>(R::product(carried(a).v, carried(b).v), minus);
}

/// The field of R's lanes; see `OneLane`.
template <class R>
struct ManyLanes {
    static constexpr unsigned kLanes = R::kLanes;
    using Value = Lanes<R, 2, true>;
    using Narrow = OneLane;

    template <unsigned M, bool C>
    EDHS_INLINE static Value keep(const Lanes<R, M, C>& x) {
        if constexpr (M == 2) {
            return carried(x);
        } else {
            return folded(x);
        }
    }

    /// An `Element` lacks only a factor kRoom, which costs nothing while words are being cut into limbs.
    EDHS_INLINE static Lanes<R, kRoom<R>, true> gather(const Element* const (&sources)[kLanes]) {
        Words rows[4];
        const Word* words[kLanes];
        EDHS_UNROLL
        for (unsigned lane = 0; lane < kLanes; ++lane) words[lane] = sources[lane]->residue.w;
        load_columns(words, 0, rows);
        return limbs_of<kRoom<R>>(rows);
    }
    static void scatter(const Value& x, Element* out) {
        const Packed<kLanes> packed = scaled_words(x, kOne.residue);
        for (unsigned lane = 0; lane < kLanes; ++lane) out[lane] = {packed.lane(lane)};
    }

    EDHS_NOINLINE static Value load(const Packed<kLanes>& integers) {
        constexpr U256 kScale = power_of_two(2 * R::kLimbs * R::kBits);
        Words rows[4];
        std::memcpy(rows, integers.rows, sizeof rows);
        return carried(limbs_of<1>(rows) * repeated(kScale));
    }
    EDHS_INLINE static Packed<kLanes> store(const auto& x) { return scaled_words(keep(x), {{1}}); }

    /// Bits 32 to 95 of the least number that holds the element. As p ≡ −1 mod 2^96, the number at hand has
    /// the same ones unless adding up to M to its low 32 bits would carry.
    template <unsigned M, bool C>
    EDHS_INLINE static void keys(const Lanes<R, M, C>& x, Word* out) {
        Words low = word_of(carried(x), 0), high = word_of(carried(x), 1);
        if (R::any(((low & 0xffffffff) + M) >> 32)) [[unlikely]] {
            const auto least = canonical(Lanes<R, M, C>(x));
            low = word_of(least, 0);
            high = word_of(least, 1);
        }
        const Words bits = low >> 32 | high << 32;
        std::memcpy(out, &bits, sizeof bits);
    }

private:
    using Words = typename R::Words;

    /// M, a power of two, times numbers below p.
    template <unsigned M>
    EDHS_INLINE static Lanes<R, M, true> limbs_of(const Words (&rows)[4]) {
        constexpr unsigned kShift = __builtin_ctz(M);
        Lanes<R, M, true> r;
        EDHS_UNROLL
        for (unsigned i = 0; i < R::kLimbs; ++i) {
            const unsigned first = i == 0 ? 0 : i * R::kBits - kShift, row = first / 64, at = first % 64;
            Words bits = i == 0 ? rows[0] << kShift : rows[row] >> at;
            if (at + R::kBits > 64 && row < 3) bits |= rows[row + 1] << (64 - at);
            r.v[i] = typename R::Limb(bits & ((Word{1} << R::kBits) - 1));
        }
        return r;
    }

    EDHS_INLINE static Lanes<R, 1, true> repeated(const U256& x) {
        return limbs_of<1>({Words{} + x.w[0], Words{} + x.w[1], Words{} + x.w[2], Words{} + x.w[3]});
    }

    template <unsigned M>
    EDHS_INLINE static Words word_of(const Lanes<R, M, true>& x, unsigned row) {
        Words word{};
        EDHS_UNROLL
        for (unsigned i = 0; i < R::kLimbs; ++i) {
            const unsigned first = i * R::kBits;
            if (first + R::kBits <= 64 * row || first >= 64 * row + 64) continue;
            word |=
                first < 64 * row ? Words(x.v[i]) >> (64 * row - first) : Words(x.v[i]) << (first - 64 * row);
        }
        return word;
    }

    /// x·scale mod p.
    EDHS_NOINLINE static Packed<kLanes> scaled_words(const Value& x, const U256& scale) {
        const auto least = canonical(x * repeated(scale));
        const Words rows[4] = {word_of(least, 0), word_of(least, 1), word_of(least, 2), word_of(least, 3)};
        Packed<kLanes> packed;
        std::memcpy(packed.rows, rows, sizeof rows);
        return packed;
    }
};

}  // namespace edhs::p256::inline EDHS_ISA
