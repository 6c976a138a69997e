// Moving elements between the four lanes of a vector representation, which are called A, B, C and D.
#pragma once

#include <algorithm>

#include "field/element.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace edhs::inline EDHS_ISA {

/// A shuffle is named by the lanes that it gives, in order.
struct Shuffle {
    int from[4];

    consteval explicit Shuffle(const char (&lanes)[5])
        : from{lanes[0] - 'A', lanes[1] - 'A', lanes[2] - 'A', lanes[3] - 'A'} {}
};

inline constexpr Shuffle kABAD("ABAD"), kABCD("ABCD"), kACAD("ACAD"), kACBD("ACBD"), kADAC("ADAC"),
    kBACD("BACD"), kBADC("BADC"), kCBBD("CBBD"), kCBCB("CBCB"), kDBBC("DBBC"), kDCAB("DCAB");

/// A set of lanes is a sum of these.
inline constexpr int kLaneA = 1, kLaneB = 2, kLaneC = 4, kLaneD = 8;

template <const Shuffle& S, class R, unsigned M>
EDHS_INLINE Fe<R, M> permute(const Fe<R, M>& a) {
    constexpr int kA = S.from[0], kB = S.from[1], kC = S.from[2], kD = S.from[3];
    Fe<R, M> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i) {
        if constexpr (kA == 1 && kB == 0 && kC == 3 && kD == 2) {
            // Spelt in 32-bit halves, or GCC would use the slower shuffle that can cross 128-bit boundaries.
            using Halves = std::uint32_t __attribute__((vector_size(32)));
            const auto v = Halves(a.limbs.v[i]);
            r.limbs.v[i] = Words4(__builtin_shufflevector(v, v, 2, 3, 0, 1, 6, 7, 4, 5));
        } else {
            r.limbs.v[i] = __builtin_shufflevector(a.limbs.v[i], a.limbs.v[i], kA, kB, kC, kD);
        }
    }
    return r;
}

#ifdef __AVX2__
/// The shuffle `Other` if `other` is set, and S if not. There is no branch, which a sign would mislead.
template <const Shuffle& S, const Shuffle& Other, class R, unsigned M>
EDHS_INLINE Fe<R, M> permute(const Fe<R, M>& a, bool other) {
    // AVX2 numbers the 32-bit halves of lanes.
    constexpr auto kHalves = [](const Shuffle& s) {
        const auto pair = [&](unsigned lane) {
            return static_cast<Word>(s.from[lane]) * 0x200000002 + 0x100000000;
        };
        return Words4{pair(0), pair(1), pair(2), pair(3)};
    };
    static constexpr Words4 kChoices[] = {kHalves(S), kHalves(Other)};
    const auto choice = __m256i(kChoices[other ? 1 : 0]);
    Fe<R, M> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i)
        r.limbs.v[i] = Words4(_mm256_permutevar8x32_epi32(__m256i(a.limbs.v[i]), choice));
    return r;
}
#endif

/// `a`, but with the lanes of `b` that are in the set.
template <int Set, class R, unsigned A, unsigned B>
EDHS_INLINE auto blend(const Fe<R, A>& a, const Fe<R, B>& b) {
    static_assert((A == kFactorOnly) == (B == kFactorOnly));
    Fe<R, std::max(A, B)> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i)
        r.limbs.v[i] = R::template blend<Set>(a.limbs.v[i], b.limbs.v[i]);
    return r;
}

/// `a` with zero outside the set.
template <int Set, class R, unsigned M>
EDHS_INLINE Fe<R, M> only(const Fe<R, M>& a) {
    return blend<Set>(Fe<R>{}, a);
}

/// `a` with its sign changed in the set.
template <int Set, class R, unsigned M>
EDHS_INLINE auto negate(const Fe<R, M>& a) {
    return blend<Set>(a, -a);
}

}  // namespace edhs::inline EDHS_ISA
