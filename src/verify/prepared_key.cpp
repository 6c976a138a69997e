#include "backend/ed25519_kernels.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/ed25519_ops.hpp"
#include "edhs/verify.hpp"
#include "verify/single.hpp"

namespace edhs {

struct PreparedKey::Tables {
    static constexpr unsigned kWindow = 6;  // The widest that fits 256 KB.
    ed25519::Affine comb[ed25519::comb_entries(kWindow)];
};

PreparedKey::PreparedKey(const PublicKey& key) : key_(key) {
    static_assert(sizeof(Tables) == 172 * 1024);
    if (key.scheme() != Scheme::ed25519) throw Error("only Ed25519 keys can be prepared");
    const U256 encoding = U256::load(key.bytes().data());
    ed25519::Affine point;
    bool on_curve = false;
    active_kernels<ed25519::Kernels>().decode({&encoding, 1}, &point, &on_curve);
    if (!on_curve) return;

    auto tables = std::make_shared<Tables>();
    ed25519::fill_comb_table(point, Tables::kWindow, tables->comb);
    tables_ = std::move(tables);
}

Verdict PreparedKey::verify(ByteView signature, Message message, const VerifyOptions& options) const {
    const ed25519::Claim claim = ed25519::make_claim(key_.bytes(), signature, message, options.domain);
    if (const Verdict verdict = screen(claim, options.policy); verdict != Verdict::valid) return verdict;
    if (!tables_) return Verdict::key_not_on_curve;

    const ed25519::CombTerm terms[] = {{tables_->comb, Tables::kWindow, claim.h, true},
                                       ed25519::base_comb_term(claim.s)};
    return ed25519::compare_with_r(active_kernels<ed25519::Kernels>().comb(std::span(terms)), claim.r,
                                   options.policy);
}

}  // namespace edhs
