// The representation for code that may assume no instruction set.
#pragma once

#include "field/portable26.hpp"
#include "field/portable51.hpp"

namespace edhs::inline EDHS_ISA {

/// WebAssembly has no product of 128 bits, and imitating one makes five limbs take three times as long as
/// ten.
#ifdef __wasm__
using PortableField = Portable26;
#else
using PortableField = Portable51;
#endif

}  // namespace edhs::inline EDHS_ISA
