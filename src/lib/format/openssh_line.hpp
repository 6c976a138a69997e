// A line of a .pub file, of authorized_keys, of known_hosts or of allowed signers:
//
//     [@marker] [principals] [options] type base64 [comment]
#pragma once

#include <optional>

#include "edhs/keys.hpp"

namespace edhs {

/// The views are into the line. Options that are only about logging in are checked and dropped.
struct SshLine {
    std::string_view principals{};
    bool is_authority = false;  ///< The key signs certificates, and nothing else.
    bool is_revoked = false;
    std::optional<std::string> namespaces{};
    std::optional<Time> valid_after{}, valid_before{};
    std::optional<Time> expiry{};  ///< authorized_keys' name for `valid_before`.
    std::string_view type{};
    Bytes blob{};  ///< It starts with `type`.
    std::string_view comment{};
};

/// Throws `Error` for a line without a key, and for an option that OpenSSH does not take there.
SshLine parse_ssh_line(std::string_view text);

/// Removes known_hosts' marker @revoked from the start of a line, if it is there in any case.
bool take_revoked_marker(std::string_view& line);

}  // namespace edhs
