#include "bench/fermat_kernels.hpp"

#include "backend/isa.hpp"
#include "field/power.hpp"

namespace edhs::bench {
namespace {

// p − 2 = 8·(p − 5)/8 + 3.
U256 power_p2(const U256& value) {
    const Chains<NarrowField, 1> x{{broadcast<NarrowField>(value)}};
    return to_words(square_then_multiply(power_p58(x), 3, square_then_multiply(x, 1, x)).v[0]).lane(0);
}

}  // namespace

constinit const FermatKernels FermatKernels::EDHS_ISA = {power_p2};

}  // namespace edhs::bench
