#include "verify/key_cache.hpp"

#include <set>

#include "support/backends.hpp"
#include "support/edge_cases.hpp"
#include "verify/key_groups.hpp"

namespace edhs::test {
namespace {

/// Keys that are no curve points, so that preparing one is quick.
std::vector<PublicKey> junk_keys(std::size_t count, Bytes like, std::size_t differing_at) {
    std::vector<PublicKey> keys;
    for (unsigned n = 0; keys.size() < count; ++n) {
        like[differing_at] = static_cast<std::uint8_t>(n);
        like[differing_at + 1] = static_cast<std::uint8_t>(n >> 8);
        const PublicKey key(Scheme::ed25519, like);
        if (verify(key, Bytes(64), {}) == Verdict::key_not_on_curve) keys.push_back(key);
    }
    return keys;
}

/// The window of the key's table in the present batch, or 0.
unsigned window_for(KeyCache& cache, const PublicKey& key, std::size_t uses) {
    const PreparedKey::Tables* tables = cache.tables_for(key, uses, 300);
    return tables == nullptr ? 0 : tables->window;
}

unsigned window_in_new_batch(KeyCache& cache, const PublicKey& key, std::size_t uses) {
    cache.begin(uses);
    return window_for(cache, key, uses);
}

const std::size_t kOneKey = PreparedKey::Tables::bytes(Scheme::ed25519, PreparedKey::Tables::kUsualWindow);

TEST_CASE("a key in constant use gets a wider table, and an idle one gives up its room") {
    EdgeCases cases(23);
    const PublicKey busy(Scheme::ed25519, cases.point().encoding),
        other(Scheme::ed25519, cases.point().encoding);
    KeyCache large(BatchVerifier::kDefaultMemoryLimit, true), small(kOneKey, true);
    CHECK(window_in_new_batch(large, busy, 1) == 0);
    CHECK(window_in_new_batch(large, busy, 100) == 6);
    CHECK(window_in_new_batch(large, busy, 5000) == 9);
    CHECK(window_in_new_batch(small, busy, 5000) == 6);
    CHECK(window_in_new_batch(small, other, 100) == 0);
    small.begin(100000);
    CHECK(window_in_new_batch(small, other, 1) == 6);
    CHECK(window_in_new_batch(small, busy, 100) == 0);
}

TEST_CASE("junk keys that differ from an honest one in two bytes neither split it nor keep it unprepared") {
    const Bytes honest_bytes = Random(27).bytes(32);
    const PublicKey honest(Scheme::ed25519, honest_bytes);
    for (const std::size_t differing_at : {0U, 9U, 19U, 29U}) {
        CAPTURE(differing_at);
        std::vector<PublicKey> keys = junk_keys(500, honest_bytes, differing_at);
        std::erase(keys, honest);

        KeyCache cache(BatchVerifier::kDefaultMemoryLimit, true);
        unsigned window = 0;
        for (std::size_t i = 0; i < 100 && window == 0; ++i) {
            cache.begin(6);
            for (std::size_t j = 0; j < 5; ++j) window_for(cache, keys[(5 * i + j) % keys.size()], 1);
            window = window_for(cache, honest, 1);
        }
        CHECK(window == 6);

        const auto mixed = [&](std::size_t i) -> const PublicKey& {
            return i % 2 == 0 ? keys[i / 2] : honest;
        };
        CHECK(KeyGroups(2 * keys.size(), mixed).groups.size() == keys.size() + 1);
        std::set<Word> places;
        for (const PublicKey& key : keys) places.insert(KeyHash{}(key) >> 52);
        CHECK(places.size() > 400);
    }
}

TEST_CASE("keys that fill the cache and stay in use cannot keep a busy key out") {
    const std::vector<PublicKey> keys = junk_keys(9, Random(28).bytes(32), 0);
    const auto squatters = std::span(keys).subspan(1);
    KeyCache cache(squatters.size() * kOneKey, true);
    for (const PublicKey& key : squatters) REQUIRE(window_in_new_batch(cache, key, 100) == 6);
    int batches = 0;
    for (unsigned window = 0; window == 0 && batches < 100; ++batches) {
        cache.begin(squatters.size() + 50);
        for (const PublicKey& key : squatters) window_for(cache, key, 1);
        window = window_for(cache, keys[0], 50);
        REQUIRE(cache.memory_in_use() <= squatters.size() * kOneKey);
    }
    CHECK((batches > 2 && batches < 20));
}

TEST_CASE("a newcomer to a full cache does not choose whose room it takes") {
    const std::vector<PublicKey> keys = junk_keys(48, Random(29).bytes(32), 0);
    const auto residents = std::span(keys).first(8);
    std::set<std::size_t> evicted;
    for (const PublicKey& newcomer : std::span(keys).subspan(8)) {
        KeyCache cache(residents.size() * kOneKey, true);
        for (const PublicKey& key : residents) window_in_new_batch(cache, key, 100);
        REQUIRE(window_in_new_batch(cache, newcomer, 1000) == 0);
        REQUIRE(window_in_new_batch(cache, newcomer, 1) == 6);
        for (std::size_t i = 0; i < residents.size(); ++i) {
            if (window_for(cache, residents[i], 1) == 0) evicted.insert(i);
        }
    }
    CHECK(evicted.size() > 3);
}

}  // namespace
}  // namespace edhs::test
