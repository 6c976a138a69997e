#include "scalar/invert.hpp"

#include "scalar/euclid.hpp"

namespace edhs {

U256 invert_vartime(const U256& x, const U256& odd_modulus) {
    const Euclid<4, 4> rows = euclid_vartime<4>(odd_modulus, x, 1);
    if (rows.r1.is_zero()) return {};
    return rows.negative ? odd_modulus - rows.t1 : rows.t1;
}

U256 invert_p25519_vartime(const U256& x) { return invert_vartime(x, kP25519); }

}  // namespace edhs
