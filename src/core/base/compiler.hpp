// What the arithmetic asks of the compiler.
#pragma once

#include <cstdio>
#include <cstdlib>

/// Also what makes a function safe to share between instruction sets: it leaves no copy for the linker to
/// pick.
#define EDHS_INLINE [[gnu::always_inline]] inline
#define EDHS_NOINLINE [[gnu::noinline]]
#define EDHS_UNROLL _Pragma("GCC unroll 32")

/// Code under src/core/math/field, src/core/math/curve and src/core/backend is compiled once for each
/// instruction set, inside an inline namespace of this name, so that one set's copy of a function can never
/// stand in for another's.
#ifndef EDHS_ISA
#define EDHS_ISA portable
#endif

/// An internal invariant, tested in checked builds (-DEDHS_CHECKED=ON) alone.
#ifdef EDHS_CHECKED
#define EDHS_ASSERT(condition) \
    ((condition) ? void() : ::edhs::assertion_failed(#condition, __FILE__, __LINE__))
#else
#define EDHS_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#endif

namespace edhs {

__extension__ using uint128 = unsigned __int128;
__extension__ using int128 = __int128;

[[noreturn]] EDHS_INLINE void assertion_failed(const char* condition, const char* file, int line) {
    static_cast<void>(std::fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition));
    std::abort();
}

}  // namespace edhs
