#include "verify/policy.hpp"

#include "curve/ed25519_constants.hpp"
#include "curve/ed25519_ops.hpp"
#include "edhs/error.hpp"
#include "scalar/invert.hpp"
#include "verify/sums.hpp"

namespace edhs::ed25519 {
namespace {

enum Equation : bool { cofactorless, cofactored };
enum Rule : bool { reject, accept };

struct Rules {
    Equation equation;
    Rule non_canonical_key, non_canonical_r, small_order_key, small_order_r;
};

Rules rules_of(Policy policy) {
    switch (policy) {
        case Policy::standard:
            return {.equation = cofactored,
                    .non_canonical_key = reject,
                    .non_canonical_r = reject,
                    .small_order_key = reject,
                    .small_order_r = accept};
        case Policy::rfc8032:
            return {.equation = cofactored,
                    .non_canonical_key = reject,
                    .non_canonical_r = reject,
                    .small_order_key = accept,
                    .small_order_r = accept};
        case Policy::zip215:
            return {.equation = cofactored,
                    .non_canonical_key = accept,
                    .non_canonical_r = accept,
                    .small_order_key = accept,
                    .small_order_r = accept};
        case Policy::libsodium:
            return {.equation = cofactorless,
                    .non_canonical_key = reject,
                    .non_canonical_r = reject,
                    .small_order_key = reject,
                    .small_order_r = reject};
        case Policy::openssl:
            return {.equation = cofactorless,
                    .non_canonical_key = accept,
                    .non_canonical_r = reject,
                    .small_order_key = accept,
                    .small_order_r = accept};
    }
    throw Error(ErrorKind::bad_argument, "unknown policy");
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

/// Nearly every encoding is: its second word is none that a y from p up, or of small order, has there.
bool is_ordinary(const U256& encoding) {
    const Word word = encoding.w[1];
    return word != 0 && word != ~Word{0} && word != kOrderEightY.w[1] &&
           word != (kP25519 - kOrderEightY).w[1];
}

}  // namespace

bool is_cofactored(Policy policy) { return rules_of(policy).equation == cofactored; }

Verdict check_encodings(Policy policy, const U256& key, const U256& r) {
    const Rules rules = rules_of(policy);
    if (is_ordinary(key) && is_ordinary(r)) return Verdict::valid;
    if (rules.non_canonical_key == reject && !is_canonical(key)) return Verdict::key_not_canonical;
    if (rules.small_order_key == reject && encodes_small_order(key)) return Verdict::key_small_order;
    if (rules.non_canonical_r == reject && !is_canonical(r)) return Verdict::r_not_canonical;
    if (rules.small_order_r == reject && encodes_small_order(r)) return Verdict::r_small_order;
    return Verdict::valid;
}

bool equation_holds(Policy policy, const Extended& difference) {
    return is_cofactored(policy) ? has_small_order(difference) : is_identity(difference);
}

}  // namespace edhs::ed25519
