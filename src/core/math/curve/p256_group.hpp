// One point of P-256 at a time, with every special case handled.
#pragma once

#include "curve/p256_formulas.hpp"
#include "scalar/recode.hpp"

namespace edhs::p256::inline EDHS_ISA {

/// False unless the coordinates are below p and on the curve.
inline bool to_affine(const AffinePoint& integers, Affine& out) {
    if (integers.x >= kPrime || integers.y >= kPrime) return false;
    out = {OneLane::element(integers.x), OneLane::element(integers.y)};
    return squared<OneLane>(out.y).residue == y_squared<OneLane>(out.x).residue;
}

EDHS_INLINE void double_in_place(Jacobian& p) { double_point<OneLane>(p); }

/// Opposite points need no case of their own: Z = 0 is their true sum.
inline void add_in_place(Jacobian& p, const Addends<1>& q) {
    if (p.z.is_zero()) {
        p = first_point<OneLane>(q);
        return;
    }
    add_points<OneLane>(p, q);
    if (p.z.is_zero() && p.x.is_zero()) {
        p = first_point<OneLane>(q);
        double_in_place(p);
    }
}

/// The map (x, y) → (x·Z², y·Z³), with q's Z, leads to a curve on which q is affine.
inline Jacobian add(const Jacobian& p, const Jacobian& q) {
    if (p.z.is_zero()) return q;
    if (q.z.is_zero()) return p;
    Jacobian sum = scaled<OneLane>(p, q.z);
    add_points<OneLane>(sum, {{&q.x}, {&q.y}, {}});
    sum.z = times<OneLane>(sum.z, q.z);
    if (sum.z.is_zero() && sum.x.is_zero()) {
        sum = q;
        double_in_place(sum);
    }
    return sum;
}

inline Jacobian small_multiple(Word k, const Jacobian& p) {
    if (k == 0) return {};
    Jacobian sum = p;
    for (int bit = 63 - __builtin_clzll(k); bit-- > 0;) {
        double_in_place(sum);
        if ((k >> bit & 1) != 0) sum = add(sum, p);
    }
    return sum;
}

/// A scalar's non-adjacent form, with a digit or 0 at each position.
struct NafDigits {
    static constexpr unsigned kWidth = 5, kOddMultiples = 1U << (kWidth - 2), kPositions = 257;
    std::int8_t at[kPositions] = {};

    explicit NafDigits(const U256& scalar) {
        for_each_naf_digit(scalar, kWidth, [this](unsigned position, int digit) {
            at[position] = static_cast<std::int8_t>(digit);
        });
    }
};

/// Two multiples of one point, from one run of doublings (Yao). Each 2^i·P goes to the bucket of digit i's
/// size, and the buckets B_1, B_3, ... are weighted at the end: Σ (2j + 1)·B_(2j+1) is twice the sum of all
/// their tails, less the longest.
inline void two_multiples(const Affine& p, const U256 (&scalars)[2], Jacobian (&out)[2]) {
    const NafDigits digits[2] = {NafDigits(scalars[0]), NafDigits(scalars[1])};
    Jacobian buckets[2][NafDigits::kOddMultiples] = {};
    Jacobian power = jacobian(p);
    for (unsigned position = 0; position < NafDigits::kPositions; ++position, double_in_place(power)) {
        for (unsigned k = 0; k < 2; ++k) {
            const int digit = digits[k].at[position];  // NOLINT(bugprone-signed-char-misuse)
            if (digit == 0) continue;
            Jacobian& bucket = buckets[k][digit_size(digit) / 2];
            bucket = add(bucket, digit < 0 ? negative(power) : power);
        }
    }
    for (unsigned k = 0; k < 2; ++k) {
        Jacobian tail{}, tails{};
        for (unsigned j = NafDigits::kOddMultiples; j-- > 1;) {
            tail = add(tail, buckets[k][j]);
            tails = add(tails, tail);
        }
        double_in_place(tails);
        out[k] = add(tails, add(tail, buckets[k][0]));
    }
}

/// first + i·step, for i below `count`.
inline void progression(const Jacobian& first, const Jacobian& step, std::size_t count, AffinePoint* out) {
    const auto run = [](const Jacobian& from, const Jacobian& by, std::size_t length, AffinePoint* to) {
        return for_each_in_progression<OneLane, kMaxProgression>(
            from, by, length, [to](std::size_t i, const Element& x, const Element& y) {
                to[i] = {OneLane::integer(x), OneLane::integer(y)};
            });
    };
    if (run(first, step, count, out)) return;
    Jacobian point = first;
    for (std::size_t i = 0; i < count; ++i, point = add(point, step)) {
        if (!run(point, point, 1, out + i)) out[i] = {};  // One point fails only by being at infinity.
    }
}

}  // namespace edhs::p256::inline EDHS_ISA
