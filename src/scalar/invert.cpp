#include "scalar/invert.hpp"

#include "scalar/euclid.hpp"

namespace edhs {

U256 invert_vartime(const U256& x, const U256& odd_modulus) {
    Euclid<4> rows(odd_modulus, x);
    rows.reduce_vartime(1);
    if (rows.r1.is_zero()) return {};
    return rows.negative ? odd_modulus - rows.t1 : rows.t1;
}

U256 invert_p25519_vartime(const U256& x) {
    constexpr U256 kPrime = (U256{{1}} << 255) - U256{{19}};
    return invert_vartime(x, kPrime);
}

}  // namespace edhs
