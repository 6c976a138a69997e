// `untruncate` for those who have several keys or depths to try.
#pragma once

#include <span>

#include "edhs/truncate.hpp"

namespace edhs {

/// How Ed25519 is searched.
enum class Strategy : std::uint8_t {
    whole,       ///< Precomputed walks where they are quicker; then, if need be, the exhaustive search.
    quick,       ///< The same, but there is no answer if the walks find none.
    exhaustive,  ///< What `quick` leaves out.
    x_only,      ///< Exhaustive, by Montgomery's stepping, on the compiled-in table and one thread.
};

/// Only `Strategy::quick` may give no answer.
std::optional<Recovery> untruncate(const PublicKey& key, ByteView truncated, Message message,
                                   const UntruncateOptions& options, Strategy strategy);

/// Whether this is an Ed25519 key of large order. No signature is valid under two such keys, or for two
/// messages, whatever its last 64 bits are (payload/unpack.cpp shows why), so they may be tried in any order.
bool has_large_order(const PublicKey& key);

struct KeyedRecovery : Recovery {
    std::size_t key = 0;  ///< If it is valid, the place of its key.
};

/// `untruncate` under the first of `keys` that makes the signature valid. A valid one does not wait for
/// exhaustive searches under the wrong keys. `message` gives the message from its start, each time.
/// `options.fold` is for the Ed25519 keys alone. With several keys, the only other verdict is `mismatch`.
KeyedRecovery untruncate_among(std::span<const PublicKey* const> keys, ByteView truncated,
                               const std::function<Message()>& message, UntruncateOptions options);

}  // namespace edhs
