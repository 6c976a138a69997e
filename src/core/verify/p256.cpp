#include "verify/p256.hpp"

#include "hash/sha2_many.hpp"
#include "scalar/p256_scalar.hpp"
#include "verify/p256_keys.hpp"

namespace edhs::p256 {

struct KeyTables {
    Comb comb;
};
static_assert(sizeof(KeyTables) == kTableBytes);

namespace {

U256 r_of(const Item& item) { return load_big_endian(&item.signature[0]); }
U256 s_of(const Item& item) { return load_big_endian(&item.signature[32]); }

}  // namespace

std::shared_ptr<const KeyTables> prepare(const PublicKey& key) {
    const auto& kernels = active_kernels<P256Kernels>();
    const ByteView bytes = key.bytes();
    const std::optional<Affine> point = decode_keys(kernels, {&bytes, 1})[0];
    if (!point) return nullptr;
    const auto tables = std::make_shared<KeyTables>();
    kernels.make_comb(*point, tables->comb);
    return tables;
}

void hash_all(std::span<const ByteView> messages, std::span<Item> items) {
    auto queue =
        sha2_queue<32>([items](std::size_t i, const Sha256::Digest& digest) { items[i].digest = digest; });
    for (std::size_t i = 0; i < items.size(); ++i) queue.add(i, {messages[i]});
    queue.flush();
}

void verify_all(std::span<const Item> items, std::span<Verdict> verdicts) {
    const auto& kernels = active_kernels<P256Kernels>();
    std::vector<ByteView> keys;
    for (const Item& item : items) {
        if (item.tables == nullptr) keys.push_back(item.key->bytes());
    }
    const std::vector<std::optional<Affine>> points = decode_keys(kernels, keys);

    // The items that only their equations can refuse: first those without tables, then those with.
    std::vector<std::size_t> places;
    std::vector<Equation> equations;
    std::vector<U256> scalars;
    places.reserve(items.size());
    equations.reserve(items.size());
    scalars.reserve(items.size());
    const auto admit = [&](std::size_t i, const Comb* comb, const std::optional<Affine>& point) {
        const U256 r = r_of(items[i]), s = s_of(items[i]);
        if (!is_in_range(r) || !is_in_range(s)) {
            verdicts[i] = Verdict::scalar_out_of_range;
        } else if (comb == nullptr && !point) {
            verdicts[i] = Verdict::key_not_on_curve;
        } else {
            places.push_back(i);
            equations.push_back({.r = r, .comb = comb, .key = point.value_or(Affine{})});
            scalars.push_back(s);
        }
    };
    for (std::size_t i = 0, next = 0; i < items.size(); ++i) {
        if (items[i].tables == nullptr) admit(i, nullptr, points[next++]);
    }
    const std::size_t without = places.size();
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (items[i].tables != nullptr) admit(i, &items[i].tables->comb, std::nullopt);
    }
    const std::size_t count = places.size();
    if (count == 0) return;

    std::vector<Reciprocal> over_s(count);
    invert_all(scalars, over_s);
    for (std::size_t k = 0; k < count; ++k) {
        equations[k].u1 = load_big_endian(items[places[k]].digest.data()) * over_s[k];
        equations[k].u2 = equations[k].r * over_s[k];
    }
    std::vector<Verdict> decided(count);
    kernels.check(generator_comb(), equations.data(), without, decided.data());
    kernels.check(generator_comb(), equations.data() + without, count - without, decided.data() + without);
    for (std::size_t k = 0; k < count; ++k) verdicts[places[k]] = decided[k];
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
