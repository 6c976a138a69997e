// Base64 between BEGIN and END lines, as PEM and OpenSSH write it.
#pragma once

#include <optional>

#include "format/encoding.hpp"

namespace edhs {

inline constexpr std::string_view kArmorBegin = "-----BEGIN ";

struct Armored {
    std::string_view label;
    std::string_view body;

    /// Throws `Error` if the body is not base64.
    template <class Buffer>
    [[nodiscard]] Buffer decode() const;
};

/// Where the next block begins. What stands in a JWK, a # comment or an SSH key's line is no block: whoever
/// supplies a comment or a `kid` must not supply a key with it.
std::size_t find_armor(std::string_view text);

/// Removes and returns the next block, and any text before it. Line ends do not matter.
std::optional<Armored> take_armored(std::string_view& text);

template <class Buffer>
Buffer armor(std::string_view label, ByteView bytes, std::size_t line_length);

}  // namespace edhs
