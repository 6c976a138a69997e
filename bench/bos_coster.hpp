// Bos and Coster's algorithm, on which the halving paper measured its batches. It is here for comparison.
#pragma once

#include <span>

#include "backend/dispatch.hpp"
#include "curve/ed25519_points.hpp"

namespace edhs::bench {

struct BosCosterKernels {
    ed25519::Extended (*sum)(std::span<const ed25519::Term> terms, const U256& base_scalar);

    static const BosCosterKernels EDHS_EACH_BACKEND;
};

/// For ed25519::Summation.
inline ed25519::Extended bos_coster_sum(std::span<const ed25519::Term> terms, const U256& base_scalar) {
    return active_kernels<BosCosterKernels>().sum(terms, base_scalar);
}

}  // namespace edhs::bench
