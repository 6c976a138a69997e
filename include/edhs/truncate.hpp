// Shorter signatures: the writer drops the last bits, and the reader searches for them. See
// docs/truncation.md. Everything here may be called from many threads at once.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "edhs/verify.hpp"

namespace edhs {

/// The most bits that can be dropped; 0 for a scheme that has no truncation.
constexpr unsigned max_truncation(Scheme scheme) noexcept {
    return scheme == Scheme::ed25519 ? 64 : scheme == Scheme::p256 ? 48 : 0;
}

/// Whether a key of `scheme` can check a signature that lacks `bits` and is bound to `domain`. Among several
/// keys, one that cannot is passed over.
constexpr bool can_recover(Scheme scheme, unsigned bits, const Domain& domain) noexcept {
    const bool plain = domain.variant == Variant::pure && domain.context.empty();
    return bits <= max_truncation(scheme) && (scheme == Scheme::ed25519 || (scheme == Scheme::p256 && plain));
}

/// The first 64 − bits/8 bytes of a whole signature, for `bits` a multiple of 8 up to `max_truncation`.
///
/// P-256 is put in its prepared form first (low s, little-endian), even for 0 bits. `fold` carries three of
/// the dropped bits in R, which makes the search range eight times smaller; it is for Ed25519, does nothing
/// for 0 bits, and must be given to the reader too. Throws `Error` for a signature that could not be
/// recovered. It does not verify.
[[nodiscard]] Bytes truncate(Scheme scheme, ByteView signature, unsigned bits, bool fold = false);

/// For a caller that takes a signature for Ed25519's without having been told. Throws `Error` if no signer of
/// that scheme would make it. A raw P-256 signature that passes both this and `truncate` is recovered too.
void check_looks_like_ed25519(ByteView signature);

/// Throws `Error` unless `bits` can be dropped from a signature of `scheme`, with or without `fold`.
void check_truncation(Scheme scheme, unsigned bits, bool fold);
/// The same for a writer, who drops whole bytes only.
void check_writable_truncation(Scheme scheme, unsigned bits, bool fold);

/// Whether the R that `truncated` starts with carries bits, which explains a failure without `fold`.
[[nodiscard]] bool looks_folded(Scheme scheme, ByteView truncated);

/// Told the fraction of the work that is done, now and then, on the calling thread. It may throw to stop it.
using ProgressCallback = std::function<void(double fraction)>;

/// The sizes of a table, as powers of two.
inline constexpr unsigned kMinTableEntriesLog2 = 10;
inline constexpr unsigned kMaxTableEntriesLog2 = 30;

/// What searches may use besides the tables that are compiled in. Copies share their contents.
class SearchTable {
public:
    static constexpr std::size_t kDefaultMemoryLimit = std::size_t{256} << 20;

    /// A table in memory. It is empty until a search is deep enough to need it, and is kept for later
    /// searches. `memory_limit` is a total, for it and for the tables that P-256's searches build for
    /// themselves; those wait for each other where they must.
    explicit SearchTable(std::size_t memory_limit = kDefaultMemoryLimit);

    class State;

private:
    friend struct SearchTableAccess;
    std::shared_ptr<State> state_;
};

struct UntruncateOptions {
    /// How many bits were dropped. By default the length tells. If this is given it need not be a multiple of
    /// 8, and whatever stands in the dropped bits is ignored.
    std::optional<unsigned> bits{};
    /// A deeper search is an `Error`, because an invalid signature costs all of it.
    unsigned max_bits = 48;
    bool fold = false;
    Domain domain{};
    Policy policy = Policy::standard;  ///< Ed25519 only.
    /// The most threads to use, the calling one included. Short searches use that one alone, and so does
    /// edhs::core.
    unsigned threads = 1;
    /// Without one, a deep search makes a `SearchTable` of its own and then discards it.
    const SearchTable* table = nullptr;
    ProgressCallback progress{};
    /// P-256: saves the second search, for a signature that `truncate` took for Ed25519's. Payloads set it.
    bool prepared_only = false;
};

/// The bits that `truncated` lacks. Throws `Error` where `untruncate` would for its length or its depth.
unsigned dropped_bits(Scheme scheme, ByteView truncated, const UntruncateOptions& options);

struct Recovery {
    /// `mismatch` if no value of the dropped bits makes a valid signature.
    Verdict verdict = Verdict::mismatch;
    /// If valid, the whole signature, which `verify` accepts; otherwise zeros.
    std::array<std::uint8_t, 64> signature{};
};

/// Verifies what `truncate` wrote, by finding the dropped bits. Throws `Error` for a wrong length, a depth
/// past `max_bits` or the scheme's limit, or options that the scheme lacks.
[[nodiscard]] Recovery untruncate(const PublicKey& key, ByteView truncated, Message message,
                                  const UntruncateOptions& options = {});

}  // namespace edhs
