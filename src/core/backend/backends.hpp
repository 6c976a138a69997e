// The back ends of this build. Each is a header in isa/ and a line here; it also needs a value of `Backend`,
// and its compiler flags, if it has any, in cmake/targets.cmake.
#pragma once

/// X(name, the CPU features that it needs), with the preferred ones first. select.cpp defines the features.
#if defined(__x86_64__)
#define EDHS_BACKENDS(X)          \
    X(ifma, kAdx | kAvx2 | kIfma) \
    X(avx2, kAdx | kAvx2)         \
    X(adx, kAdx)                  \
    X(portable, 0)
#else
#define EDHS_BACKENDS(X) X(portable, 0)
#endif
