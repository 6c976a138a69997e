// Keeping a point in registers from one step to the next.
#pragma once

#include "base/compiler.hpp"

namespace edhs::inline EDHS_ISA {

/// The `twice` and `add` for a long chain of steps in the group G. Where G says that a point stays in
/// registers they are inlined, which saves each step a trip through memory: a tenth of its time.
template <class G>
struct InnerLoop : G {};

template <class G>
requires(G::kInlines) struct InnerLoop<G> : G::Inline {
};

}  // namespace edhs::inline EDHS_ISA
