// Elements modulo p = 2^255 − 19, one in each lane of a representation R, with their limb bounds in their
// type.
//
// No limb of an Fe<R, M> exceeds M times its unit, which is a little over the limb's nominal size; M is the
// element's magnitude. Sums have larger magnitudes than their terms, and each R says which magnitudes it can
// multiply. The operators work all of this out at compile time and carry exactly where they have to, so a
// formula is written once, with `auto` for its intermediate values, and no input can overflow it. Checked
// builds also assert the bound of every value that is made.
#pragma once

#include <concepts>

#include "field/packed.hpp"

namespace edhs::inline EDHS_ISA {

using Words4 = Word __attribute__((vector_size(32)));
using Words8 = Word __attribute__((vector_size(64)));

/// What Fe asks of a representation, of this field or of Ed448's. `Lanes` has a word for each lane, and
/// `Limbs` is a struct around one array of them.
template <class R>
concept Representation = requires(const typename R::Limbs& a, unsigned m) {
    requires sizeof(typename R::Lanes) == R::kLanes * sizeof(Word);
    requires R::kProductMagnitude <= R::kLargestMagnitude;
    { R::is_within(a, m) } -> std::same_as<bool>;
    // The magnitude of a sum, and of what is added for a subtrahend of magnitude m.
    { R::sum_magnitude(m, m) } -> std::same_as<unsigned>;
    { R::negated_magnitude(m) } -> std::same_as<unsigned>;
    { R::add(a, a) } -> std::same_as<typename R::Limbs>;
    { R::template subtract<1>(a, a) } -> std::same_as<typename R::Limbs>;
    // Factors whose magnitudes `can_multiply` takes give a product of kProductMagnitude.
    requires R::can_multiply(1, 1);
    { R::multiply(a, a) } -> std::same_as<typename R::Limbs>;
    { R::square(a) } -> std::same_as<typename R::Limbs>;
    // Any magnitude to 1.
    requires R::kLargestMagnitude == 1 || requires { R::carry(a); };
};

/// One modulo 2^255 − 19 also converts between magnitude 1 and the shared forms: four words, or five limbs of
/// 51 bits. It takes any value below 2^255, and gives the one below p.
template <class R>
concept Representation25519 = Representation<R> &&
    requires(const typename R::Limbs& a, const Packed<R::kLanes>& words, typename R::Lanes (&limbs)[5]) {
    { R::from_words(words) } -> std::same_as<typename R::Limbs>;
    { R::to_words(a) } -> std::same_as<Packed<R::kLanes>>;
    { R::from_radix51(limbs) } -> std::same_as<typename R::Limbs>;
    R::to_radix51(a, limbs);
};

/// A representation may multiply another form of its limbs than it adds, to which `to_factor` brings those of
/// magnitude 1. An element in that form has the magnitude kFactorOnly: it can be moved and multiplied, no
/// more.
template <class R>
concept HasFactorForm = requires(const typename R::Limbs& a) {
    R::to_factor(a);
};
inline constexpr unsigned kFactorOnly = 0;

template <class R, unsigned M = 1>
struct Fe {
    static_assert(Representation<R> && M <= R::kLargestMagnitude);
    typename R::Limbs limbs;

    /// A bound may always be loosened.
    template <unsigned Looser>
    EDHS_INLINE operator Fe<R, Looser>() const requires(Looser > M && M != kFactorOnly) {
        return {limbs};
    }
};

/// What multiplying gives. Fe<R> itself, of magnitude 1, is what any R multiplies without a carry.
template <class R>
using Product = Fe<R, R::kProductMagnitude>;

template <class R, unsigned M>
EDHS_INLINE Fe<R, M> bounded(const typename R::Limbs& limbs) {
    EDHS_ASSERT(R::is_within(limbs, M));
    return {limbs};
}

/// The same value at magnitude 1; free if it is there already.
template <class R, unsigned M>
EDHS_INLINE Fe<R> carried(const Fe<R, M>& a) {
    static_assert(M != kFactorOnly);
    if constexpr (M == 1) {
        return a;
    } else {
        return bounded<R, 1>(R::carry(a.limbs));
    }
}

/// `a` in a form that R multiplies by another such at once: for a value that is a factor twice.
template <class R, unsigned M>
EDHS_INLINE auto as_factor(const Fe<R, M>& a) {
    if constexpr (HasFactorForm<R> && M != kFactorOnly) {
        return Fe<R, kFactorOnly>{R::to_factor(carried(a).limbs)};
    } else if constexpr (R::can_multiply(M, M)) {
        return a;
    } else {
        return carried(a);
    }
}

template <class R, unsigned A, unsigned B>
EDHS_INLINE auto operator+(const Fe<R, A>& a, const Fe<R, B>& b) {
    static_assert(A != kFactorOnly && B != kFactorOnly);
    return bounded<R, R::sum_magnitude(A, B)>(R::add(a.limbs, b.limbs));
}

template <class R, unsigned A, unsigned B>
EDHS_INLINE auto operator-(const Fe<R, A>& a, const Fe<R, B>& b) {
    static_assert(A != kFactorOnly && B != kFactorOnly);
    return bounded<R, R::sum_magnitude(A, R::negated_magnitude(B))>(
        R::template subtract<B>(a.limbs, b.limbs));
}

template <class R, unsigned M>
EDHS_INLINE auto operator-(const Fe<R, M>& a) {
    static_assert(M != kFactorOnly);
    return bounded<R, R::negated_magnitude(M)>(R::template subtract<M>({}, a.limbs));
}

template <class R, unsigned A, unsigned B>
EDHS_INLINE Product<R> operator*(const Fe<R, A>& a, const Fe<R, B>& b) {
    if constexpr (HasFactorForm<R>) {
        return bounded<R, R::kProductMagnitude>(R::multiply(as_factor(a).limbs, as_factor(b).limbs));
    } else if constexpr (R::can_multiply(A, B)) {
        return bounded<R, R::kProductMagnitude>(R::multiply(a.limbs, b.limbs));
    } else if constexpr (R::can_multiply(B, A)) {
        return b * a;
    } else if constexpr (A > B) {
        return carried(a) * b;
    } else {
        return a * carried(b);
    }
}

template <class R, unsigned M>
EDHS_INLINE Product<R> square(const Fe<R, M>& a) {
    return bounded<R, R::kProductMagnitude>(R::square(as_factor(a).limbs));
}

/// The product as a call, for work outside the inner loops: each inline one is hundreds of instructions.
template <class R, unsigned A, unsigned B>
EDHS_NOINLINE Fe<R> times(const Fe<R, A>& a, const Fe<R, B>& b) {
    return carried(a * b);
}

/// Exchanges `a` and `b` in the lanes where `mask` is all ones. Elsewhere it must be zero.
template <class R, unsigned M>
EDHS_INLINE void swap_where(const typename R::Lanes& mask, Fe<R, M>& a, Fe<R, M>& b) {
    auto& [x] = a.limbs;
    auto& [y] = b.limbs;
    EDHS_UNROLL
    for (unsigned i = 0; i < sizeof x / sizeof mask; ++i) {
#ifdef __AVX512F__
        if constexpr (R::kLanes > 1) {  // A blend is one instruction there.
            const auto first = x[i], second = y[i];
            x[i] = mask != 0 ? second : first;
            y[i] = mask != 0 ? first : second;
            continue;
        }
#endif
        const typename R::Lanes difference = (x[i] ^ y[i]) & mask;
        x[i] ^= difference;
        y[i] ^= difference;
    }
}

/// All ones in the lanes where `a` is zero modulo p, and zero in the others.
template <Representation25519 R>
EDHS_NOINLINE typename R::Lanes where_zero(const Fe<R>& a) {
    typename R::Lanes limbs[5];
    R::to_radix51(a.limbs, limbs);
    return 0 - (((limbs[0] | limbs[1] | limbs[2] | limbs[3] | limbs[4]) - 1) >> 63);
}

template <Representation25519 R>
EDHS_INLINE Fe<R> from_words(const Packed<R::kLanes>& packed) {
    return bounded<R, 1>(R::from_words(packed));
}

/// The canonical values, below p.
template <class R, unsigned M>
EDHS_INLINE Packed<R::kLanes> to_words(const Fe<R, M>& a) {
    return R::to_words(carried(a).limbs);
}

/// `value`, below 2^255, in every lane.
template <class R>
EDHS_INLINE Fe<R> broadcast(const U256& value) {
    Packed<R::kLanes> packed;
    EDHS_UNROLL
    for (unsigned lane = 0; lane < R::kLanes; ++lane) packed.set_lane(lane, value);
    return from_words<R>(packed);
}

}  // namespace edhs::inline EDHS_ISA
