// Four doubles in a vector, for arithmetic that is exact because each rounding is accounted for.
#pragma once

#include <immintrin.h>

#include <bit>

#include "field/element.hpp"

// cmake/targets.cmake turns these off for the kernels, whatever a parent project asks for.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
#error "edhs's arithmetic is wrong if the compiler reorders it: compile with -fno-fast-math"
#endif

namespace edhs::inline EDHS_ISA {

using Reals4 = double __attribute__((vector_size(32)));

/// a·b + c, rounded once.
EDHS_INLINE Reals4 fma(Reals4 a, Reals4 b, Reals4 c) { return _mm256_fmadd_pd(a, b, c); }

/// Makes the compiler work `x` out as it was written, and in turn.
EDHS_INLINE void settle(auto& x) { asm volatile("" : "+x"(x)); }

/// Makes the compiler read constants from memory, where GCC would build each with three instructions.
template <class T>
EDHS_INLINE const T* in_memory(const T* constants) {
    asm("" : "+r"(constants));
    return constants;
}

}  // namespace edhs::inline EDHS_ISA
