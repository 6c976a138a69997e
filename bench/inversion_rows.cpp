#include "bench/checked_calls.hpp"
#include "bench/inversion.hpp"
#include "scalar/invert.hpp"

namespace edhs::bench {

void add_inversion_rows(Rows& rows) {
    const auto add = [&](const std::string& name, U256 (*invert)(const U256&)) {
        const auto is_right = [](const U256& x, const U256& inverse) {
            return inverse < kP25519 && product_modulo(x, inverse, kP25519) == U256{{1}};
        };
        rows.push_back({"invert/p25519/" + name, [=] { return checked_calls(invert, kP25519, is_right); }});
    };
    add("auto", invert_p25519_vartime);
    add("eea", invert_eea);
    add("bingcd", invert_bingcd);
    add("safegcd", invert_safegcd);
    add("fermat", invert_fermat);
}

}  // namespace edhs::bench
