// P-256's formulas, over a field F of any number of lanes.
//
// They are not complete, but they fail in one way: a lane that meets a special case gets Z = 0, and every
// formula keeps Z = 0. So a lane whose last Z is not zero holds the right point. docs/p256.md has the
// argument.
#pragma once

#include "curve/p256_points.hpp"
#include "field/batch_inverse.hpp"

namespace edhs::p256::inline EDHS_ISA {

template <class F>
using Point = JacobianOf<typename F::Value>;

/// Out of line, for work that is done too seldom to be worth its size.
template <class F>
EDHS_NOINLINE typename F::Value times(const typename F::Value& a, const typename F::Value& b) {
    return F::keep(a * b);
}
template <class F>
EDHS_NOINLINE typename F::Value squared(const typename F::Value& a) {
    return F::keep(square(a));
}

/// The tangent's slope is 3(x² − 1)/2y, or `rise` over the new Z = YZ. No point has y = 0. Here and below,
/// neighbouring products do not depend on each other, so that a CPU can overlap them.
template <class F>
EDHS_NOINLINE void double_point(Point<F>& p) {
    const auto zz = square(p.z);
    const auto yy = carried(square(p.y));
    const auto slope = (p.x - zz) * (p.x + zz);
    const auto scaled_x = p.x * yy;
    const auto rise = carried(slope + half(slope));
    p.z = F::keep(p.y * p.z);
    p.x = F::keep(square(rise) - (scaled_x + scaled_x));
    p.y = F::keep(product_less_square(rise, scaled_x - p.x, yy));
}

/// An affine point for each lane, to be added or subtracted.
template <unsigned Lanes>
struct Addends {
    const Element* x[Lanes];
    const Element* y[Lanes];
    Signs<Lanes> signs;

    EDHS_INLINE void set(unsigned lane, const Affine& point, bool negative) {
        x[lane] = &point.x;
        y[lane] = &point.y;
        signs.negative[lane] = Word{0} - negative;
    }
};

template <class F>
EDHS_NOINLINE Point<F> first_point(const Addends<F::kLanes>& q) {
    return {F::keep(F::gather(q.x)), F::keep(with_signs(F::gather(q.y), q.signs)), splat<F>({{1}})};
}

/// The chord's slope is `rise` over the new Z = Z·run. If the points have one x, then Z becomes 0 and X
/// becomes rise², which is 0 only if they are equal. The formula holds for any coefficients of the curve.
template <class F>
EDHS_NOINLINE void add_points(Point<F>& p, const Addends<F::kLanes>& q) {
    const auto zz = carried(square(p.z));
    const auto other_x = F::gather(q.x);
    const auto zzz = zz * p.z;
    const auto run = carried(other_x * zz - p.x);
    const auto rise = carried(with_signs(F::gather(q.y) * zzz, q.signs) - p.y);
    const auto run2 = carried(square(run));
    p.z = F::keep(p.z * run);
    const auto run3 = carried(run2 * run);
    const auto scaled_x = p.x * run2;
    p.x = F::keep(square(rise) - (run3 + scaled_x + scaled_x));
    p.y = F::keep(product_less_product(rise, scaled_x - p.x, p.y, run3));
}

/// X·u² and Y·u³, with Z left as it is.
template <class F>
EDHS_NOINLINE Point<F> scaled(const Point<F>& p, const typename F::Value& u) {
    const auto uu = squared<F>(u), uuu = times<F>(uu, u);
    return {times<F>(p.x, uu), times<F>(p.y, uuu), p.z};
}

/// Calls `emit(i, x, y)` with the affine first + i·step, for each i below `count`, from the last down. It
/// emits nothing and returns false if any lane meets a special case.
///
/// Two points with one Z are cheap to add, and the sum's Z then comes free to one of them (Meloni). Each Z is
/// the one before times a run, so one inversion serves all.
template <class F, std::size_t Most, class Emit>
bool for_each_in_progression(const Point<F>& first, const Point<F>& step, std::size_t count, Emit emit) {
    using Value = typename F::Value;
    EDHS_ASSERT(count >= 1 && count <= Most);
    Point<F> points[Most];  // In place of Z, its ratio to the one before.
    points[0] = scaled<F>(first, step.z);
    Point<F> addend = scaled<F>(step, first.z);
    Value z = times<F>(first.z, step.z);
    for (std::size_t i = 1; i < count; ++i) {
        const Point<F>& last = points[i - 1];
        const Value run = F::keep(last.x - addend.x), rise = F::keep(last.y - addend.y);
        const Value run2 = squared<F>(run), rise2 = squared<F>(rise);
        const Value scaled_x = times<F>(last.x, run2);
        addend.x = times<F>(addend.x, run2);
        z = times<F>(z, run);
        addend.y = times<F>(addend.y, F::keep(scaled_x - addend.x));
        const Value x = F::keep(rise2 - (scaled_x + addend.x));
        points[i] = {x, F::keep(times<F>(rise, F::keep(addend.x - x)) - addend.y), run};
    }
    Value inverses[2] = {z, splat<F>({{1}})};
    if (!invert_pair<F>(inverses)) return false;
    for (std::size_t i = count; i-- > 0;) {
        const Point<F> point = scaled<F>(points[i], inverses[0]);
        if (i > 0) inverses[0] = times<F>(inverses[0], points[i].z);
        emit(i, point.x, point.y);
    }
    return true;
}

/// Q, 3Q, 5Q and so on, in a row of `out` for each lane. As the order is prime, there is no special case.
template <class F, std::size_t Count>
void odd_multiples(const Point<F>& q, Affine (*out)[Count]) {
    Point<F> step = q;
    double_point<F>(step);
    const auto store = [out](std::size_t i, const auto& x, const auto& y) {
        Element xs[F::kLanes], ys[F::kLanes];
        F::scatter(x, xs);
        F::scatter(y, ys);
        for (unsigned lane = 0; lane < F::kLanes; ++lane) out[lane][i] = {xs[lane], ys[lane]};
    };
    if (!for_each_in_progression<F, Count>(q, step, Count, store)) std::abort();
}

/// x³ − 3x + b.
template <class F>
typename F::Value y_squared(const typename F::Value& x) {
    return F::keep(times<F>(squared<F>(x), x) - (x + x + x) + splat<F>(kB));
}

/// A root of `a`, if it has one. As p ≡ 3 mod 4, that is its power (p + 1)/4, which is
/// (((2^32 − 1)·2^32 + 1)·2^96 + 1)·2^94.
template <class F>
typename F::Value square_root(const typename F::Value& a) {
    const auto shifted = [](typename F::Value x, unsigned count) {
        for (; count > 0; --count) x = squared<F>(x);
        return x;
    };
    auto ones = a;
    for (unsigned length = 1; length < 32; length *= 2) ones = times<F>(shifted(ones, length), ones);
    return shifted(times<F>(shifted(times<F>(shifted(ones, 32), a), 96), a), 94);
}

}  // namespace edhs::p256::inline EDHS_ISA
