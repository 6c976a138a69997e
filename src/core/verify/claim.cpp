#include "verify/claim.hpp"

#include "base/domain.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "verify/policy.hpp"

namespace edhs::ed25519 {

Verdict screen(const Claim& claim, Policy policy) {
    return claim.s < kOrder ? check_encodings(policy, claim.key, claim.r) : Verdict::scalar_out_of_range;
}

Claim unhashed_claim(ByteView key, ByteView signature, const Domain& domain) {
    EDHS_ASSERT(key.size() == 32);
    check_signature_size(Scheme::ed25519, signature);
    check_domain(Scheme::ed25519, domain);
    return {U256::load(key.data()), U256::load(signature.data()), U256::load(signature.data() + 32), {}};
}

ClaimBuilder::ClaimBuilder(ByteView key, ByteView signature, const Domain& domain)
    : claim_(unhashed_claim(key, signature, domain)) {
    hash_ed25519_domain(hash_, domain);
    hash_.update(signature.first(32)).update(key);
    if (domain.variant == Variant::ph) prehash_.emplace();
}

Claim ClaimBuilder::finish() {
    if (prehash_) hash_.update(prehash_->finish());
    claim_.h = scalar_reduce(UInt<8>::load(hash_.finish().data()));
    return claim_;
}

Claim make_claim(ByteView key, ByteView signature, Message message, const Domain& domain) {
    ClaimBuilder builder(key, signature, domain);
    message.feed([&](ByteView piece) { builder.update(piece); });
    return builder.finish();
}

}  // namespace edhs::ed25519
