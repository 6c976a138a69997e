// Our words as GMP's limbs. On macOS they are two types of one size.
#pragma once

#include <gmp.h>

#include "base/uint.hpp"

namespace edhs::bench {

static_assert(sizeof(mp_limb_t) == sizeof(Word));

inline mp_ptr limbs(Word* words) { return reinterpret_cast<mp_ptr>(words); }
inline mp_srcptr limbs(const Word* words) { return reinterpret_cast<mp_srcptr>(words); }

}  // namespace edhs::bench
