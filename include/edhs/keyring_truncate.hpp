// A truncated signature under any key of a keyring. See docs/truncation.md.
#pragma once

#include "edhs/keyring.hpp"
#include "edhs/truncate.hpp"

namespace edhs {

struct KeyringRecovery : Recovery {
    std::optional<TrustedKey> key{};  ///< If it is valid.
    /// If it is invalid because its key may not vouch for it, the reason.
    std::string refusal{};
};

/// The scheme to hold a truncated signature and its options against: the one of `keys` that allows the most.
[[nodiscard]] Scheme truncating_scheme(const Keyring& keys) noexcept;

/// `untruncate` under each key in turn, with dates judged at the time `at` or at present. `options.fold` is
/// for the Ed25519 keys. A key that takes no bare signature (see `Keyring::keep_bare`), or whose scheme lacks
/// the depth or the domain, is passed over; that none is left is an `Error`.
///
/// Under several keys, a stream that cannot rewind is copied to an unlinked file in TMPDIR if it is long.
[[nodiscard]] KeyringRecovery untruncate(const Keyring& keys, ByteView truncated, Message message,
                                         const UntruncateOptions& options = {}, std::optional<Time> at = {},
                                         bool format_named = false);

}  // namespace edhs
