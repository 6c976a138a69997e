// Verification of many signatures at once, with a verdict for each. See docs/batches.md.
#pragma once

#include "edhs/truncate.hpp"
#include "edhs/verify.hpp"

namespace edhs {

enum class BatchMethod : std::uint8_t {
    automatic,  ///< Whatever is cheapest for the size, the keys and the back end; never `heea`.
    classic,    ///< Always try the classic equation, with independent 128-bit randomisers.
    heea,       ///< The half-size equation, whose soundness bound is heuristic.
    single,     ///< One `verify` after another.
};

struct BatchOptions {
    /// Under a cofactorless policy no equation can combine signatures, so every method verifies them exactly.
    Policy policy = Policy::standard;
    BatchMethod method = BatchMethod::automatic;
};

struct BatchEntry {
    PublicKey key;
    ByteView signature;
    ByteView message;
    Domain domain{};
};

/// The verdict of `verify` for each entry, on the calling thread. Schemes may be mixed.
/// Throws `Error` where `verify` would.
[[nodiscard]] std::vector<Verdict> verify_batch(std::span<const BatchEntry> entries,
                                                const BatchOptions& options = {});

struct PreparedEntry {
    const PreparedKey* key;
    ByteView signature;
    ByteView message;
    Domain domain{};
};

/// The verdict of `verify` for each entry, from its own equation: nothing here is random.
[[nodiscard]] std::vector<Verdict> verify_prepared_batch(std::span<const PreparedEntry> entries,
                                                         Policy policy = Policy::standard);

/// The result of `untruncate` for each entry, whose own domain takes the place of `options.domain`. Whole
/// signatures may be among them. Throws `Error` where `untruncate` would.
[[nodiscard]] std::vector<Recovery> untruncate_batch(std::span<const BatchEntry> entries,
                                                     const UntruncateOptions& options = {});

/// The batch calls for a stream, with a memory: it prepares a key once that has recurred often enough to pay,
/// and stops combining signatures while many are bad. That changes speed, never a verdict. One thread at a
/// time may use it.
class BatchVerifier {
public:
    static constexpr std::size_t kDefaultMemoryLimit = std::size_t{32} << 20;

    /// `memory_limit` bounds the bytes that are kept for prepared keys.
    explicit BatchVerifier(const BatchOptions& options = {}, std::size_t memory_limit = kDefaultMemoryLimit);
    BatchVerifier(BatchVerifier&&) noexcept;
    BatchVerifier& operator=(BatchVerifier&&) noexcept;
    ~BatchVerifier();

    /// As `verify_batch`.
    [[nodiscard]] std::vector<Verdict> verify(std::span<const BatchEntry> entries);

    /// As `untruncate_batch`. Throws `Error` if `options.policy` is not the verifier's.
    [[nodiscard]] std::vector<Recovery> untruncate(std::span<const BatchEntry> entries,
                                                   const UntruncateOptions& options = {});

    struct State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace edhs
