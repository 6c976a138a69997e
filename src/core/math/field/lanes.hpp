// Moving elements between the four lanes of a vector representation, which are called A, B, C and D.
#pragma once

#include <algorithm>

#include "field/element.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace edhs::inline EDHS_ISA {

/// A shuffle is named by the lanes that it gives, in order, with 0 for a zero.
struct Shuffle {
    static constexpr int kZero = 4;
    int from[4]{};

    consteval explicit Shuffle(const char (&lanes)[5]) {
        for (unsigned i = 0; i < 4; ++i) from[i] = lanes[i] == '0' ? kZero : lanes[i] - 'A';
    }

    /// Whether nothing crosses between the halves of a vector, which takes several times as long.
    [[nodiscard]] constexpr bool stays_in_halves() const {
        for (int i = 0; i < 4; ++i) {
            if (from[i] != kZero && from[i] / 2 != i / 2) return false;
        }
        return true;
    }
};

inline constexpr Shuffle k00AB("00AB"), kABAB("ABAB"), kABCD("ABCD"), kACAD("ACAD"), kADAC("ADAC"),
    kBA00("BA00"), kBA0D("BA0D"), kBACD("BACD"), kBADC("BADC"), kCBBD("CBBD"), kCBCD("CBCD"), kDAAB("DAAB"),
    kDBBC("DBBC");

/// A set of lanes is a sum of these.
inline constexpr int kLaneA = 1, kLaneB = 2, kLaneC = 4, kLaneD = 8;

#ifdef __AVX2__
/// A shuffle for VPSHUFB, which numbers the bytes of a half, and for VPERMD, which numbers the 32-bit parts
/// of all.
constexpr Words4 control_of(const Shuffle& s, bool in_halves) {
    const auto lane = [&](unsigned i) {
        const auto source = static_cast<Word>(s.from[i]);
        if (!in_halves) return source * 0x200000002 + 0x100000000;
        return source == Shuffle::kZero ? ~Word{0} : source % 2 * 0x0808080808080808 + 0x0706050403020100;
    };
    return Words4{lane(0), lane(1), lane(2), lane(3)};
}

template <const Shuffle& S, class R, unsigned M>
EDHS_INLINE Fe<R, M> permute(const Fe<R, M>& a) {
    constexpr int kA = S.from[0], kB = S.from[1], kC = S.from[2], kD = S.from[3];
    constexpr Words4 kBytes = control_of(S, true);
    Fe<R, M> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i) {
        const auto v = __m256i(a.limbs.v[i]);
        // GCC would use VPERMQ for all, which is the slowest on AMD's cores.
        if constexpr (&S == &kBADC) {
            r.limbs.v[i] = Words4(_mm256_shuffle_epi32(v, 0x4e));
        } else if constexpr (&S == &kABAB) {
            r.limbs.v[i] = Words4(_mm256_inserti128_si256(v, _mm256_castsi256_si128(v), 1));
        } else if constexpr (&S == &k00AB) {
            r.limbs.v[i] = Words4(_mm256_permute2x128_si256(v, v, 0x08));
        } else if constexpr (S.stays_in_halves()) {
            r.limbs.v[i] = Words4(_mm256_shuffle_epi8(v, __m256i(kBytes)));
        } else {
            r.limbs.v[i] = __builtin_shufflevector(a.limbs.v[i], Words4{}, kA, kB, kC, kD);
        }
    }
    return r;
}

/// The shuffle `Other` if `other` is set, and S if not. There is no branch, which a sign would mislead.
template <const Shuffle& S, const Shuffle& Other, class R, unsigned M>
EDHS_INLINE Fe<R, M> permute(const Fe<R, M>& a, bool other) {
    constexpr bool kInHalves = S.stays_in_halves() && Other.stays_in_halves();
    static constexpr Words4 kChoices[] = {control_of(S, kInHalves), control_of(Other, kInHalves)};
    const auto choice = __m256i(kChoices[other ? 1 : 0]);
    Fe<R, M> r;
    EDHS_UNROLL
    for (unsigned i = 0; i < R::kLimbs; ++i) {
        const auto v = __m256i(a.limbs.v[i]);
        r.limbs.v[i] =
            Words4(kInHalves ? _mm256_shuffle_epi8(v, choice) : _mm256_permutevar8x32_epi32(v, choice));
    }
    return r;
}

/// Each lane times its own number below 2^18, for limbs of 51 bits. A limb is multiplied in two parts of 26
/// bits. The low one gives less than 2^44 and the limb below less than 2^23, which magnitude 1 has room for.
template <class R>
EDHS_INLINE Fe<R> times_small(const Fe<R>& a, Words4 factors) {
    static_assert(R::kLimbs == 5 && R::bound(0, 1) >> 52 == 0 && R::bound(0, 1) >= (Word{65} << 45));
    const auto times = [](Words4 x, Words4 y) { return Words4(_mm256_mul_epu32(__m256i(x), __m256i(y))); };
    Words4 high[5];
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) high[i] = times(a.limbs.v[i] >> 26, factors);
    typename R::Limbs r;
    EDHS_UNROLL
    for (unsigned i = 0; i < 5; ++i) {
        const Words4 from_below = i == 0 ? times(high[4] >> 25, Words4{} + 19) : high[(i + 4) % 5] >> 25;
        r.v[i] = times(a.limbs.v[i] & 0x3ffffff, factors) + (high[i] << 26 & R::mask(i)) + from_below;
    }
    return bounded<R, 1>(r);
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

/// `a` with its sign changed in the set.
template <int Set, class R, unsigned M>
EDHS_INLINE auto negate(const Fe<R, M>& a) {
    return blend<Set>(a, -a);
}

}  // namespace edhs::inline EDHS_ISA
