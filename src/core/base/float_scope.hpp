// Keeping the library's floating-point work and its caller's apart.
#pragma once

#include "base/compiler.hpp"

#ifndef __x86_64__
#include <cfenv>
#endif

namespace edhs {

/// While one exists, this thread rounds to nearest and no exception traps, whatever its program has set. It
/// then puts everything back, the flags included. Scopes nest, at a few cycles each.
class FloatScope {
public:
    FloatScope(const FloatScope&) = delete;
    FloatScope& operator=(const FloatScope&) = delete;

#ifdef __x86_64__
    EDHS_INLINE FloatScope() : callers_(read()) {
        if (!is_default(callers_)) write(kDefault);
    }
    EDHS_INLINE ~FloatScope() {
        if (read() != callers_) write(callers_);
    }

private:
    // Values of the register MXCSR.
    static constexpr unsigned kDefault = 0x1f80, kFlags = 0x3f;
    EDHS_INLINE static bool is_default(unsigned state) { return (state & ~kFlags) == kDefault; }

    // Unlike the intrinsics, these keep loads and stores, and the arithmetic between them, within the scope.
    EDHS_INLINE static unsigned read() {
        unsigned state = 0;
        asm volatile("stmxcsr %0" : "=m"(state) : : "memory");
        return state;
    }
    EDHS_INLINE static void write(unsigned state) { asm volatile("ldmxcsr %0" : : "m"(state) : "memory"); }

    unsigned callers_;
#else
    FloatScope() {
        std::feholdexcept(&callers_);
        std::fesetround(FE_TONEAREST);
    }
    ~FloatScope() { std::fesetenv(&callers_); }

private:
    std::fenv_t callers_;
#endif
};

}  // namespace edhs
