// The instruction set that the arithmetic runs on. It changes speed, never a result.
#pragma once

#include <cstdint>
#include <string_view>

namespace edhs {

/// `adx` needs BMI2 and ADX; `avx2` needs AVX2 and FMA as well, and `ifma` also AVX-512 with IFMA.
enum class Backend : std::uint8_t { portable, adx, avx2, ifma };

std::string_view name(Backend backend) noexcept;

/// Whether this build has the back end and this CPU can run it.
bool is_supported(Backend backend) noexcept;

/// The back end in use: the best one supported, unless `EDHS_BACKEND` or `use_backend` names another.
/// Throws `Error` if `EDHS_BACKEND` is unknown or unsupported.
Backend active_backend();

/// Switches the whole process to `backend`; throws `Error` if it is unsupported.
void use_backend(Backend backend);

}  // namespace edhs
