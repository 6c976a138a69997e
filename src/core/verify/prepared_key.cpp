#include "verify/prepared_key.hpp"

#include "backend/ed25519_kernels.hpp"
#include "base/domain.hpp"
#include "curve/ed25519_base.hpp"
#include "curve/ed25519_ops.hpp"
#include "verify/single.hpp"

namespace edhs {
namespace ed25519 {
namespace {

Verdict screen_prepared(const Claim& claim, const Comb& comb, Policy policy) {
    const Verdict verdict = screen(claim, policy);
    return verdict == Verdict::valid && comb.table == nullptr ? Verdict::key_not_on_curve : verdict;
}

Verdict verify_one(const Claim& claim, const Comb& comb, Policy policy) {
    if (const Verdict verdict = screen_prepared(claim, comb, policy); verdict != Verdict::valid)
        return verdict;
    return compare_with_r(active_kernels<Kernels>().comb(expected_r(claim.s, claim.h, comb)), claim.r,
                          policy);
}

/// As many as share one inversion.
constexpr std::size_t kChunk = 128;

/// `compare_with_r` for many: R is decoded only where its encoding is not the expected one.
void verify_chunk(std::span<const PreparedClaim> claims, Policy policy) {
    const PreparedClaim* open[kChunk];
    std::vector<CombSum> sums;
    sums.reserve(claims.size());
    for (const PreparedClaim& own : claims) {
        const Verdict verdict = screen_prepared(*own.claim, own.comb, policy);
        *own.verdict = verdict == Verdict::valid ? Verdict::mismatch : verdict;
        if (verdict != Verdict::valid) continue;
        open[sums.size()] = &own;
        sums.push_back(expected_r(own.claim->s, own.claim->h, own.comb));
    }
    const Kernels& kernels = active_kernels<Kernels>();
    std::vector<Extended> expected(sums.size(), kIdentity);
    kernels.add_combs(sums, expected.data());
    U256 encodings[kChunk];
    kernels.encode(expected, encodings);

    std::size_t unlike = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
        if (encodings[i] == open[i]->claim->r) {
            *open[i]->verdict = Verdict::valid;
        } else {
            encodings[unlike] = open[i]->claim->r;
            expected[unlike] = expected[i];
            open[unlike++] = open[i];
        }
    }
    const auto points = std::make_unique_for_overwrite<Affine[]>(unlike);
    bool on_curve[kChunk];
    kernels.decode({encodings, unlike}, points.get(), on_curve);
    for (std::size_t i = 0; i < unlike; ++i) {
        *open[i]->verdict =
            on_curve[i] ? compare_with_r(expected[i], points[i], policy) : Verdict::r_not_on_curve;
    }
}

}  // namespace

CombSum expected_r(const U256& s, const U256& h, const Comb& key) {
    return {{{key, h, true},
             base_comb_term(s)}};  // The key's smaller table first, while B's entries are on their way.
}

void verify_prepared(std::span<const PreparedClaim> claims, Policy policy) {
    if (2 * claims.size() < active_kernels<Kernels>().costs.lanes + 1) {
        for (const PreparedClaim& own : claims) *own.verdict = verify_one(*own.claim, own.comb, policy);
        return;
    }
    for (std::size_t first = 0; first < claims.size(); first += kChunk) {
        verify_chunk(claims.subspan(first, std::min(kChunk, claims.size() - first)), policy);
    }
}

}  // namespace ed25519

PreparedKey::Tables::Tables(const PublicKey& key, unsigned comb_window) : window(comb_window) {
    if (key.scheme() == Scheme::p256) {
        for_p256 = p256::prepare(key);
        return;
    }
    if (key.scheme() != Scheme::ed25519) {
        throw Error(ErrorKind::unsupported, "only Ed25519 and P-256 keys can be prepared");
    }
    const auto& kernels = active_kernels<ed25519::Kernels>();
    const U256 encoding = U256::load(key.bytes().data());
    ed25519::Affine point;
    bool on_curve = false;
    kernels.decode({&encoding, 1}, &point, &on_curve);
    if (!on_curve) return;
    multiples = std::make_unique_for_overwrite<ed25519::Affine[]>(ed25519::Comb::entries(window));
    kernels.fill_comb(point, window, multiples.get());
}

std::size_t PreparedKey::Tables::bytes(Scheme scheme, unsigned comb_window) {
    static_assert(ed25519::Comb::entries(kUsualWindow) * sizeof(ed25519::Affine) == 172 * 1024);
    return scheme == Scheme::p256 ? p256::kTableBytes
                                  : ed25519::Comb::entries(comb_window) * sizeof(ed25519::Affine);
}

PreparedKey::PreparedKey(const PublicKey& key)
    : key_(key), tables_(std::make_shared<Tables>(key, Tables::kUsualWindow)) {}

Verdict PreparedKey::verify(ByteView signature, Message message, const VerifyOptions& options) const {
    if (key_.scheme() == Scheme::ed25519) {
        const ed25519::Claim claim = ed25519::make_claim(key_.bytes(), signature, message, options.domain);
        return ed25519::verify_one(claim, tables_->comb(), options.policy);
    }
    check_signature_size(Scheme::p256, signature);
    check_domain(Scheme::p256, options.domain);
    const p256::Item item{&key_, tables_->for_p256.get(), signature, Sha256::of(message)};
    Verdict verdict = Verdict::mismatch;
    p256::verify_all({&item, 1}, {&verdict, 1});
    return verdict;
}

}  // namespace edhs
