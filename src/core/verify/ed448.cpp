#include "verify/ed448.hpp"

#include <algorithm>
#include <optional>

#include "backend/ed448_kernels.hpp"
#include "hash/shake.hpp"
#include "scalar/halve.hpp"

namespace edhs::ed448 {
namespace {

constexpr std::size_t kPointSize = 57;

/// Nothing unless y, which has 455 bits, is below p, and the sign bit is clear where x is 0: at y = ±1.
std::optional<Encoding> canonical_encoding(ByteView bytes) {
    const Encoding encoding{UInt<7>::load(bytes.data()), bytes[56] == 0x80};
    if ((bytes[56] & 0x7f) != 0 || encoding.y >= kP448) return std::nullopt;
    const UInt<7> one{{1}};
    if (encoding.x_is_odd && (encoding.y == one || encoding.y == kP448 - one)) return std::nullopt;
    return encoding;
}

/// The four points of small order are (0, ±1) and (±1, 0), and no other has such a y.
bool has_small_order(const Encoding& point) {
    const UInt<7> one{{1}};
    return point.y.is_zero() || point.y == one || point.y == kP448 - one;
}

class Ed448Verifier final : public Verifier::State {
public:
    Ed448Verifier(const PublicKey& key, ByteView signature, const Domain& domain) : key_(key) {
        std::copy_n(signature.begin(), signature_.size(), signature_.begin());
        if (domain.variant == Variant::ph) prehash_.emplace();
        const std::uint8_t flag_and_size[] = {prehash_.has_value(),
                                              static_cast<std::uint8_t>(domain.context.size())};
        challenge_.update(bytes_of("SigEd448")).update(flag_and_size).update(domain.context);
        challenge_.update(signature.first(kPointSize)).update(key.bytes());
    }

    void update(ByteView piece) override { (prehash_ ? *prehash_ : challenge_).update(piece); }

    Verdict finish() override {
        if (prehash_) {
            std::array<std::uint8_t, 64> digest;
            prehash_->finish(digest);
            challenge_.update(digest);
        }
        std::array<std::uint8_t, sizeof(UInt<15>)> wide{};
        challenge_.finish(std::span(wide).first(2 * kPointSize));
        return check_equation(key_, signature_, scalar_reduce(UInt<15>::load(wide.data())));
    }

private:
    PublicKey key_;
    std::array<std::uint8_t, 2 * kPointSize> signature_;
    Shake256 challenge_;
    std::optional<Shake256> prehash_;
};

}  // namespace

std::unique_ptr<Verifier::State> make_verifier(const PublicKey& key, ByteView signature,
                                               const Domain& domain) {
    return std::make_unique<Ed448Verifier>(key, signature, domain);
}

// The points' images have order ℓ, so multiplying the equation by tau, which is not 0 modulo ℓ, changes
// nothing: (tau·S)·B − tau·R ∓ rho·A = 0.
Verdict check_equation(const PublicKey& key, ByteView signature, const Scalar& h) {
    const Scalar s = Scalar::load(&signature[kPointSize]);
    if (signature.back() != 0 || s >= kOrder) return Verdict::scalar_out_of_range;
    const std::optional<Encoding> key_encoding = canonical_encoding(key.bytes());
    if (!key_encoding) return Verdict::key_not_canonical;
    if (has_small_order(*key_encoding)) return Verdict::key_small_order;
    const std::optional<Encoding> r_encoding = canonical_encoding(signature);
    if (!r_encoding) return Verdict::r_not_canonical;

    const Kernels& kernels = active_kernels<Kernels>();
    Decoded points[2];
    kernels.decode({*key_encoding, *r_encoding}, points);
    const auto& [a, r] = points;
    if (!a.on_curve) return Verdict::key_not_on_curve;
    if (!r.on_curve) return Verdict::r_not_on_curve;

    const HalfPair<7> pair = halve_vartime(h);
    const Term terms[] = {{&r.addend, pair.tau.words<4>(), !r.negative},
                          {&a.addend, pair.rho.words<4>(), a.negative == pair.negative}};
    return kernels.sums_to_identity(scalar_multiply(pair.tau, s), terms) ? Verdict::valid : Verdict::mismatch;
}

}  // namespace edhs::ed448
