#include "bench/inputs.hpp"
#include "bench/row.hpp"
#include "edhs/sign.hpp"

namespace edhs::bench {

void add_sign_rows(Rows& rows) {
    // One key, as a signer has: each secret takes pages of locked memory.
    const auto set_up = [] {
        const std::vector<Signed>& inputs = one_key_inputs();
        const auto call = [&inputs, key = SecretKey(Scheme::ed25519, inputs[0].seed)](std::size_t i) {
            return std::ranges::equal(sign(key, inputs[i].message), inputs[i].signature);
        };
        return Workload{call, kInputCount};
    };
    rows.push_back({"sign/ed25519", set_up});
}

}  // namespace edhs::bench
