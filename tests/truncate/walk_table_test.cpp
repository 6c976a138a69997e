// The tables of walks that are compiled in.
#include "ed25519_cases.hpp"
#include "support/backends.hpp"
#include "support/skip.hpp"
#include "tables/walk_generator/stored_walks.hpp"

namespace edhs::test {
namespace {

using ed25519::bucket_of;
using ed25519::kWalkPlans;
using ed25519::Units;
using ed25519::WalkPlan;

constexpr std::size_t kBuckets = WalkPlan::kDirectoryWords - 1;

/// The lowest word of the u of logarithm·8B, by libsodium and GMP.
Word key_of(Units logarithm) {
    Bytes point(32), scalar(32);
    U256{{0, 0, 0, 8 * static_cast<Word>(logarithm)}}.store(scalar.data());
    if (crypto_scalarmult_ed25519_base_noclamp(point.data(), scalar.data()) != 0) FAIL("the identity");
    point[31] &= 0x7f;
    const mpz_class y = to_mpz(U256::load(point.data()));
    return from_mpz<1>(model::ed25519().divide(1 + y, 1 - y)).w[0];
}

void check_bucket(const WalkPlan& plan, std::size_t bucket) {
    INFO(plan.depth << " bits, bucket " << bucket);
    const std::span<const Word> entries = bucket_of(plan.table(), bucket);
    REQUIRE(std::ranges::adjacent_find(entries, std::greater_equal()) == entries.end());
    REQUIRE(std::ranges::all_of(entries, [&](Word entry) {
        const Word key = key_of(plan.logarithm(entry));
        return (key & plan.mask()) == 0 && WalkPlan::bucket(key) == bucket && plan.may_have_key(entry, key);
    }));
}

/// Takes these walks again, and finds their ends in the table.
void check_walks(const WalkPlan& plan, std::vector<std::uint32_t> numbers) {
    const std::size_t count = numbers.size();
    std::size_t found = 0;
    const auto next = [&]() -> std::optional<std::uint32_t> {
        if (numbers.empty()) return std::nullopt;
        const std::uint32_t number = numbers.back();
        numbers.pop_back();
        return number;
    };
    generator::take_walks(plan, Herd::kSizeUnit, next, [&](std::uint32_t number, Units end) {
        INFO(plan.depth << " bits, walk " << number);
        if (end == generator::kLost) return;
        const Word key = key_of(end);
        REQUIRE(std::ranges::count(bucket_of(plan.table(), WalkPlan::bucket(key)), plan.entry(key, end)) ==
                1);
        ++found;
    });
    CHECK(found + 1 >= count);
}

}  // namespace

TEST_CASE("the tables of walks have nearly an entry for each walk, and stay within 8 MB") {
    std::size_t words = 0;
    for (const WalkPlan& plan : kWalkPlans) {
        const std::span directory(plan.table(), WalkPlan::kDirectoryWords);
        CHECK((directory.front() == 0 && std::ranges::is_sorted(directory)));
        CHECK((directory.back() <= plan.walks && directory.back() > plan.walks / 10 * 9));
        words += directory.size() + directory.back();
    }
    CHECK(words * sizeof(Word) <= 8'000'000);
}

TEST_CASE("a sample of the entries are logarithms of distinguished points, each in its place") {
    Random random(5);
    for (const WalkPlan& plan : kWalkPlans) {
        for (const std::size_t bucket : {std::size_t{0}, kBuckets - 1}) check_bucket(plan, bucket);
        for (int i = 0; i < 16; ++i) check_bucket(plan, random.below(kBuckets));
    }
}

TEST_CASE("slow: every entry is the logarithm of a distinguished point", "[may-skip]") {
    if (std::getenv("EDHS_SLOW_TESTS") == nullptr) skip("`./dev test slow` checks every entry of the walks");
    for (const WalkPlan& plan : kWalkPlans) {
        for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) check_bucket(plan, bucket);
    }
}

TEST_CASE("a sample of the stored walks end where the tables say, on every back end") {
    Random random(6);
    const auto sample = [&](const WalkPlan& plan, std::size_t count) {
        std::vector<std::uint32_t> numbers(count);
        for (std::uint32_t& number : numbers) number = static_cast<std::uint32_t>(random.below(plan.walks));
        return numbers;
    };
    for_each_backend([&] { check_walks(kWalkPlans[0], sample(kWalkPlans[0], 12)); });
    for (const WalkPlan& plan : kWalkPlans) check_walks(plan, sample(plan, 3));
}

}  // namespace edhs::test
