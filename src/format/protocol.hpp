// How the text of a key or a signature declares its format.
#pragma once

#include "edhs/protocol.hpp"

namespace edhs {

inline constexpr std::string_view kUntrustedComment = "untrusted comment:";

/// The format that UTF-8 `text` declares itself to be in, unless it is a bare signature.
std::optional<SignatureFormat> wrapped_signature_format(std::string_view text);

}  // namespace edhs
