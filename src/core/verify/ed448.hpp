// Ed448 and Ed448ph, by the rules of RFC 8032.
#pragma once

#include "scalar/ed448_scalar.hpp"
#include "verify/verifier_state.hpp"

namespace edhs::ed448 {

/// For a checked domain, a key of 57 bytes and a signature of 114.
std::unique_ptr<Verifier::State> make_verifier(const PublicKey& key, ByteView signature,
                                               const Domain& domain);

/// The verdict, given the challenge h < ℓ: whether [4][S]B = [4]R + [4][h]A, with S < ℓ and canonical
/// encodings.
Verdict check_equation(const PublicKey& key, ByteView signature, const Scalar& h);

}  // namespace edhs::ed448
