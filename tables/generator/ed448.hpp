// Ed448 in the model of edwards.hpp.
#pragma once

#include "tables/generator/edwards.hpp"

namespace edhs::model {

inline const Curve& ed448() {
    static const Curve curve = [] {
        const mpz_class c("13818066809895115352007386748515426880336692474882178609894547503885");
        const mpz_class base_y(
            "298819210078481492676017930443930673437544040154080242095928241372331506189835876003536878655418"
            "7847"
            "33982303233503462500531545062832660");
        Curve made{power_of_two(448) - power_of_two(224) - 1, 1, -39081, power_of_two(446) - c, {}};
        made.base = made.lift(base_y, false).value();
        return made;
    }();
    return curve;
}

/// The 4-isogeny to the curve with a = −1 and d − 1.
inline Point ed448_isogeny(const Point& q) {
    const mpz_class xx = q.x * q.x, yy = q.y * q.y;
    return {ed448().divide(2 * q.x * q.y, yy - xx), ed448().divide(yy + xx, 2 - yy - xx)};
}

}  // namespace edhs::model
