// Enumerations as text. `names[i]` spells the enumerator whose value is i.
#pragma once

#include <span>
#include <string_view>

namespace edhs {

using Names = std::span<const std::string_view>;

/// The place of `text` in `names`. Otherwise throws an `Error` that calls it an unknown `what` and lists
/// them.
std::size_t index_of_name(Names names, std::string_view text, std::string_view what);

template <class Enum>
Enum parse_name(Names names, std::string_view text, std::string_view what) {
    return static_cast<Enum>(index_of_name(names, text, what));
}

inline constexpr std::string_view kSchemeNames[] = {"ed25519", "ed448", "p256"};
inline constexpr std::string_view kVariantNames[] = {"pure", "ctx", "ph"};
inline constexpr std::string_view kPolicyNames[] = {"default", "rfc8032", "zip215", "libsodium", "openssl"};

}  // namespace edhs
