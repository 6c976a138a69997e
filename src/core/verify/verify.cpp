#include "edhs/verify.hpp"

#include "base/domain.hpp"
#include "verify/ed25519_state.hpp"
#include "verify/ed448.hpp"
#include "verify/p256.hpp"

namespace edhs {
namespace {

std::unique_ptr<Verifier::State> make_state(const PublicKey& key, ByteView signature,
                                            const VerifyOptions& options) {
    check_signature_size(key.scheme(), signature);
    check_domain(key.scheme(), options.domain);
    switch (key.scheme()) {
        case Scheme::ed25519: return std::make_unique<ed25519::VerifierState>(key, signature, options);
        case Scheme::ed448: return ed448::make_verifier(key, signature, options.domain);
        case Scheme::p256: return std::make_unique<p256::VerifierState>(key, signature);
        default:
            throw Error(ErrorKind::malformed,
                        std::string(name(key.scheme())) + " signatures cannot be verified");
    }
}

std::unique_ptr<Verifier::State>& unfinished(std::unique_ptr<Verifier::State>& state) {
    if (!state) throw Error(ErrorKind::malformed, "the verifier has been finished already");
    return state;
}

}  // namespace

Verdict verify(const PublicKey& key, ByteView signature, Message message, const VerifyOptions& options) {
    if (key.scheme() == Scheme::ed25519) {
        const ed25519::Claim claim = ed25519::make_claim(key.bytes(), signature, message, options.domain);
        return verify_claim(claim, options.policy, ed25519::plan_for(options));
    }
    Verifier verifier(key, signature, options);
    message.feed([&](ByteView piece) { verifier.update(piece); });
    return verifier.finish();
}

Verifier::Verifier(const PublicKey& key, ByteView signature, const VerifyOptions& options)
    : state_(make_state(key, signature, options)) {}
Verifier::Verifier(Verifier&&) noexcept = default;
Verifier& Verifier::operator=(Verifier&&) noexcept = default;
Verifier::~Verifier() = default;

void Verifier::update(ByteView piece) { unfinished(state_)->update(piece); }

Verdict Verifier::finish() { return VerifierAccess::release(*this)->finish(); }

std::unique_ptr<Verifier::State> VerifierAccess::release(Verifier& verifier) {
    return std::move(unfinished(verifier.state_));
}

}  // namespace edhs
