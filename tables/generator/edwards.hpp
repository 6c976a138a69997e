// Edwards curves in affine coordinates on GMP: slow, short, and independent of the library's arithmetic.
// The tests use it as their model too.
#pragma once

#include <gmpxx.h>

#include <optional>

namespace edhs::model {

struct Point {
    mpz_class x = 0, y = 1;

    friend bool operator==(const Point& a, const Point& b) { return a.x == b.x && a.y == b.y; }
};

inline mpz_class power_of_two(unsigned exponent) { return mpz_class(1) << exponent; }

/// a·x² + y² = 1 + d·x²·y² modulo p, with a base point of the given order.
struct Curve {
    mpz_class p, a, d, order;
    Point base;

    [[nodiscard]] mpz_class reduce(mpz_class x) const {
        mpz_mod(x.get_mpz_t(), x.get_mpz_t(), p.get_mpz_t());
        return x;
    }

    [[nodiscard]] mpz_class divide(const mpz_class& x, mpz_class y) const {
        mpz_invert(y.get_mpz_t(), y.get_mpz_t(), p.get_mpz_t());
        return reduce(x * y);
    }

    [[nodiscard]] mpz_class power(mpz_class x, const mpz_class& exponent) const {
        mpz_powm(x.get_mpz_t(), x.get_mpz_t(), exponent.get_mpz_t(), p.get_mpz_t());
        return x;
    }

    [[nodiscard]] Point negate(const Point& q) const { return {reduce(-q.x), q.y}; }

    [[nodiscard]] Point add(const Point& q, const Point& r) const {
        const mpz_class cross = reduce(d * q.x * r.x * q.y * r.y);
        const mpz_class scale = divide(1, 1 - cross * cross);
        return {reduce((q.x * r.y + q.y * r.x) * (1 - cross) * scale),
                reduce((q.y * r.y - a * q.x * r.x) * (1 + cross) * scale)};
    }

    /// For k ≥ 0.
    [[nodiscard]] Point multiply(const mpz_class& k, const Point& q) const {
        Point sum;
        for (std::size_t bit = mpz_sizeinbase(k.get_mpz_t(), 2); bit-- > 0;) {
            sum = add(sum, sum);
            if (mpz_tstbit(k.get_mpz_t(), bit) != 0) sum = add(sum, q);
        }
        return sum;
    }

    /// The point with this y whose x is odd or even (or 0), if there is one. For p ≡ 3 mod 4 or 5 mod 8.
    [[nodiscard]] std::optional<Point> lift(const mpz_class& y, bool odd) const {
        const mpz_class xx = divide(y * y - 1, d * y * y - a);
        mpz_class x = power(xx, p % 4 == 3 ? mpz_class((p + 1) / 4) : mpz_class((p + 3) / 8));
        if (reduce(x * x) != xx) x = reduce(x * power(2, (p - 1) / 4));
        if (reduce(x * x) != xx) return std::nullopt;
        return Point{(x % 2 == 1) == odd ? x : reduce(-x), reduce(y)};
    }
};

inline const Curve& ed25519() {
    static const Curve curve = [] {
        Curve c{power_of_two(255) - 19,
                -1,
                0,
                power_of_two(252) + mpz_class("27742317777372353535851937790883648493"),
                {}};
        c.d = c.divide(-121665, 121666);
        c.base = c.lift(c.divide(4, 5), false).value();
        return c;
    }();
    return curve;
}

}  // namespace edhs::model
