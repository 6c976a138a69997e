// A key's tables, and verification against them.
#pragma once

#include "curve/ed25519_points.hpp"
#include "verify/claim.hpp"
#include "verify/p256.hpp"

namespace edhs {

/// Both kinds are null for a key that is no curve point.
struct PreparedKey::Tables {
    /// The widest for Ed25519 that fits 256 KB.
    static constexpr unsigned kUsualWindow = 6;

    Tables(const PublicKey& key, unsigned comb_window);

    /// The memory that tables take.
    static std::size_t bytes(Scheme scheme, unsigned comb_window);

    [[nodiscard]] ed25519::Comb comb() const { return {multiples.get(), window}; }

    unsigned window;
    std::unique_ptr<ed25519::Affine[]> multiples;
    std::shared_ptr<const p256::KeyTables> for_p256;
};

struct PreparedKeyAccess {
    static const PreparedKey::Tables& tables(const PreparedKey& key) { return *key.tables_; }
};

namespace ed25519 {

/// A claim, the comb of its key (with a null table if that is no point), and where its verdict goes.
struct PreparedClaim {
    const Claim* claim;
    Comb comb;
    Verdict* verdict;
};

/// s·B − h·A.
CombSum expected_r(const U256& s, const U256& h, const Comb& key);

/// Gives each the verdict of `verify_claim`.
void verify_prepared(std::span<const PreparedClaim> claims, Policy policy);

}  // namespace ed25519
}  // namespace edhs
