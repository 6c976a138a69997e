#include "verify/p256.hpp"

#include "backend/p256_kernels.hpp"
#include "curve/p256.hpp"
#include "scalar/p256_scalar.hpp"

namespace edhs::p256 {

struct KeyTables {
    AffinePoint point;
};

namespace {

/// The point at infinity if the bytes are no point.
AffinePoint point_of(const P256Kernels& kernels, ByteView key) {
    const U256 x = load_big_endian(&key[1]);
    if (x >= kPrime) return {};
    if (key.size() == 33) return key[0] == 2 || key[0] == 3 ? kernels.lift(x, key[0] == 3) : AffinePoint{};
    const AffinePoint point = kernels.lift(x, (key[64] & 1) != 0);
    return key[0] == 4 && point.y == load_big_endian(&key[33]) ? point : AffinePoint{};
}

Verdict judge(const P256Kernels& kernels, const Item& item) {
    const U256 r = load_big_endian(&item.signature[0]), s = load_big_endian(&item.signature[32]);
    if (!is_in_range(r) || !is_in_range(s)) return Verdict::scalar_out_of_range;
    const AffinePoint key =
        item.tables != nullptr ? item.tables->point : point_of(kernels, item.key->bytes());
    if (key.is_infinity()) return Verdict::key_not_on_curve;
    Reciprocal over_s;
    invert_all({&s, 1}, {&over_s, 1});
    const AffinePoint sum =
        kernels.combine(load_big_endian(item.digest.data()) * over_s, kGenerator, r * over_s, key);
    return !sum.is_infinity() && (sum.x < kOrder ? sum.x : sum.x - kOrder) == r ? Verdict::valid
                                                                                : Verdict::mismatch;
}

}  // namespace

std::shared_ptr<const KeyTables> prepare(const PublicKey& key) {
    const AffinePoint point = point_of(active_kernels<P256Kernels>(), key.bytes());
    return point.is_infinity() ? nullptr : std::make_shared<const KeyTables>(KeyTables{point});
}

void hash_all(std::span<const ByteView> messages, std::span<Item> items) {
    for (std::size_t i = 0; i < items.size(); ++i) items[i].digest = Sha256::of(messages[i]);
}

void verify_all(std::span<const Item> items, std::span<Verdict> verdicts) {
    const auto& kernels = active_kernels<P256Kernels>();
    for (std::size_t i = 0; i < items.size(); ++i) verdicts[i] = judge(kernels, items[i]);
}

VerifierState::VerifierState(const PublicKey& key, ByteView signature) : key_(key) {
    std::copy_n(signature.begin(), signature_.size(), signature_.begin());
}

Verdict VerifierState::finish() {
    const Item item = take_item();
    Verdict verdict{};
    verify_all({&item, 1}, {&verdict, 1});
    return verdict;
}

}  // namespace edhs::p256
