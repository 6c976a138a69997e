#include "truncate/fold.hpp"

#include "backend/ed25519_kernels.hpp"
#include "curve/ed25519_constants.hpp"
#include "curve/ed25519_ops.hpp"
#include "edhs/error.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "truncate/problem.hpp"
#include "verify/policy.hpp"

namespace edhs::ed25519 {
namespace {

/// A point P as R + g·T8, with R in the subgroup of order ℓ.
struct Split {
    Verdict verdict;
    Extended r{};
    unsigned g = 0;
    Affine t8{};
};

/// ℓ ≡ 5 mod 8, so 5ℓ is 1 modulo 8 and 0 modulo ℓ, and 5ℓ·P is g·T8.
Split split(const U256& encoding) {
    // Under this policy the one rule for R is to be canonical, and T8 passes as the key.
    const Verdict verdict = check_encodings(Policy::rfc8032, kOrderEightY, encoding);
    if (verdict != Verdict::valid) return {verdict};
    const Kernels& kernels = active_kernels<Kernels>();
    const U256 encodings[] = {encoding, kOrderEightY};
    Affine points[2];
    bool on_curve[2];
    kernels.decode(std::span(encodings), points, on_curve);
    if (!on_curve[0]) return {Verdict::r_not_on_curve};

    const Term term{&points[0], (kOrder << 2) + kOrder};
    Extended torsion = kernels.straus({&term, 1}, {});
    Split parts{Verdict::valid, add(add(kIdentity, points[0]), torsion, true), 0, points[1]};
    for (; parts.g < 8 && !is_identity(torsion); ++parts.g) torsion = add(torsion, parts.t8, true);
    EDHS_ASSERT(parts.g < 8);
    return parts;
}

}  // namespace

U256 fold(const U256& r, unsigned g) {
    Split parts = split(r);
    if (parts.verdict != Verdict::valid) {
        throw Error(ErrorKind::malformed,
                    "this signature cannot be folded: " + std::string(describe(parts.verdict)),
                    "check that it is a valid Ed25519 signature");
    }
    if (parts.g != 0) {
        throw Error(ErrorKind::malformed,
                    "this signature cannot be folded: R is outside the prime-order subgroup")
            .with(Remedy::drop_fold);
    }
    for (; g > 0; --g) parts.r = add(parts.r, parts.t8);
    return encode(parts.r);
}

bool is_signers_r(const U256& r) {
    const Split parts = split(r);
    return parts.verdict == Verdict::valid && parts.g == 0;
}

Unfolded unfold(const U256& folded) {
    const Split parts = split(folded);
    if (parts.verdict != Verdict::valid) return {parts.verdict};
    return {Verdict::valid, encode(parts.r), parts.g};
}

Verdict unfold(std::span<std::uint8_t, 64> signature, unsigned& known) {
    const Unfolded parts = unfold(U256::load(signature.data()));
    if (parts.verdict != Verdict::valid) return parts.verdict;
    parts.r.store(signature.data());
    (KnownBits(U256::load(&signature[32]), known).value() + (U256{{parts.g}} << known)).store(&signature[32]);
    known += kFoldedBits;
    return Verdict::valid;
}

}  // namespace edhs::ed25519
