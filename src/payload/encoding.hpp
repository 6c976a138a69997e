#pragma once

#include "edhs/payload.hpp"

namespace edhs {

inline constexpr std::string_view kPayloadEncodingNames[] = {"base45", "base10", "base64url", "binary"};
inline constexpr std::string_view kQrLevelNames[] = {"L", "M", "Q", "H"};

/// Room for the longest payload in base10, saved as UTF-16.
inline constexpr std::size_t kMaxEncodedPayload = 5 * kMaxPackedMessage;

}  // namespace edhs
