// ECDSA over P-256 with SHA-256. Every verdict is exact; see docs/p256.md. A high s is as good as a low one.
#pragma once

#include "hash/sha2.hpp"
#include "verify/verifier_state.hpp"

namespace edhs::p256 {

/// Multiples of a key, which make each signature under it about four times as quick. They serve every back
/// end, and any number of threads.
struct KeyTables;
inline constexpr std::size_t kTableBytes = 32 << 10;
/// From so many signatures under one key, preparing it pays.
inline constexpr std::size_t kSignaturesToPrepare = 16;

/// Null if the key is no point of the curve.
std::shared_ptr<const KeyTables> prepare(const PublicKey& key);

struct Item {
    const PublicKey* key;
    const KeyTables* tables;  ///< The key's, or null.
    ByteView signature;       ///< Of 64 bytes, which the caller has checked.
    Sha256::Digest digest;
};

/// Sets the digest of each item to that of the message at its place.
void hash_all(std::span<const ByteView> messages, std::span<Item> items);

/// A verdict for each item. Those with tables and those without may come in any order.
void verify_all(std::span<const Item> items, std::span<Verdict> verdicts);

class VerifierState final : public Verifier::State {
public:
    /// `signature` has 64 bytes.
    VerifierState(const PublicKey& key, ByteView signature);

    void update(ByteView piece) override { hash_.update(piece); }
    Verdict finish() override;

    /// Ends the message, in place of `finish`. The item refers to this object.
    Item take_item() { return {&key_, nullptr, signature_, hash_.finish()}; }

private:
    PublicKey key_;
    std::array<std::uint8_t, 64> signature_{};
    Sha256 hash_;
};

}  // namespace edhs::p256
