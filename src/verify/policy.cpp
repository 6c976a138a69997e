#include "verify/policy.hpp"

#include "curve/ed25519_constants.hpp"
#include "curve/ed25519_ops.hpp"
#include "edhs/error.hpp"

namespace edhs::ed25519 {
namespace {

struct Rules {
    bool cofactored;
    bool canonical_key, canonical_r;      // Whether they must be.
    bool large_order_key, large_order_r;  // Likewise.
};

Rules rules_of(Policy policy) {
    switch (policy) {
        case Policy::standard: return {true, true, true, true, false};
        case Policy::rfc8032: return {true, true, true, false, false};
        case Policy::zip215: return {true, false, false, false, false};
        case Policy::libsodium: return {false, true, true, true, true};
        case Policy::openssl: return {false, false, true, false, false};
    }
    throw Error("unknown policy");
}

U256 y_of(U256 encoding) {
    encoding.w[3] &= ~Word{0} >> 1;
    return encoding;
}

bool x_is_zero(const U256& y) { return y == U256{{1}} || y == kP25519 - U256{{1}}; }

bool is_canonical(const U256& encoding) {
    const U256 y = y_of(encoding);
    return y < kP25519 && (y == encoding || !x_is_zero(y));
}

/// The eight points of small order have five values of y between them, and no other point has one of those.
bool encodes_small_order(const U256& encoding) {
    U256 y = y_of(encoding);
    if (y >= kP25519) y.subtract(kP25519);
    return y.is_zero() || x_is_zero(y) || y == kOrderEightY || y == kP25519 - kOrderEightY;
}

}  // namespace

bool is_cofactored(Policy policy) { return rules_of(policy).cofactored; }

Verdict check_encodings(Policy policy, const U256& key, const U256& r) {
    const Rules rules = rules_of(policy);
    if (rules.canonical_key && !is_canonical(key)) return Verdict::key_not_canonical;
    if (rules.large_order_key && encodes_small_order(key)) return Verdict::key_small_order;
    if (rules.canonical_r && !is_canonical(r)) return Verdict::r_not_canonical;
    if (rules.large_order_r && encodes_small_order(r)) return Verdict::r_small_order;
    return Verdict::valid;
}

bool equation_holds(Policy policy, const Extended& difference) {
    return is_cofactored(policy) ? has_small_order(difference) : is_identity(difference);
}

}  // namespace edhs::ed25519
