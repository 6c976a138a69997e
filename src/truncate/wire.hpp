// The rules of the wire form that writer and reader share.
#pragma once

#include "edhs/truncate.hpp"

namespace edhs {

/// Throws `Error` unless `bits` can be dropped from a signature of `scheme`, with or without `fold`.
void check_truncation(Scheme scheme, unsigned bits, bool fold);
/// The same for a writer, who drops whole bytes only.
void check_writable_truncation(Scheme scheme, unsigned bits, bool fold);

/// The bits that are missing from `truncated`, checked against its length and the options.
unsigned dropped_bits(Scheme scheme, ByteView truncated, const UntruncateOptions& options);

}  // namespace edhs
