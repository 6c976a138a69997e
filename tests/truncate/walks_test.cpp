// Searches by precomputed walks. On one thread they take the same steps in every run, so these tests count
// work, and time nothing.
#include "ed25519_cases.hpp"
#include "edhs/payload.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "support/backends.hpp"
#include "support/skip.hpp"
#include "truncate/ed25519_walks.hpp"
#include "truncate/table.hpp"

namespace edhs::test {
namespace {

/// Stops a search at its thousandth report. Up to 56 bits the walks make fewer, and the exhaustive search
/// more.
ProgressCallback impatient() {
    return [reports = 1000](double) mutable {
        if (--reports == 0) throw Error(ErrorKind::internal, "the search took too long");
    };
}

/// A valid signature that the walks give up on. They have the least patience where the table is nearly as
/// quick.
std::pair<Case, unsigned> missed_by_walks() {
    Random random(7);
    for (int round = 0; round < 200; ++round) {
        for (unsigned bits = 43; bits <= 44; ++bits) {
            const Case c = signed_by_libsodium(random);
            if (!untruncate(c.key, c.signature, c.message, {.bits = bits}, Strategy::quick)) return {c, bits};
        }
    }
    throw Error(ErrorKind::internal, "the walks never gave up");
}

}  // namespace

TEST_CASE("the walks alone recover each depth, folded or not, on every back end and on threads") {
    Random random(8);
    for (unsigned bits = 46; bits <= 57; ++bits) {
        INFO(bits << " bits");
        const UntruncateOptions options{.bits = bits, .max_bits = 64, .threads = 1 + bits % 2};
        REQUIRE(signed_by_libsodium(random).is_recovered(options, Strategy::quick));
    }
    for_each_backend([&] {
        const Case c = signed_by_libsodium(random);
        REQUIRE(c.is_recovered(truncate(Scheme::ed25519, c.signature, 48), {}, Strategy::quick));
        REQUIRE(c.is_recovered(truncate(Scheme::ed25519, c.signature, 56, true),
                               {.max_bits = 56, .fold = true}, Strategy::quick));
    });
}

TEST_CASE("slow: the walks alone recover the deepest signatures", "[may-skip]") {
    if (std::getenv("EDHS_SLOW_TESTS") == nullptr) skip("`./dev test slow` recovers 58 to 64 bits");
    Random random(9);
    for (unsigned bits = 58; bits <= 64; ++bits) {
        INFO(bits << " bits");
        const UntruncateOptions options{.bits = bits, .max_bits = 64, .threads = 1 + bits % 2};
        REQUIRE(signed_by_libsodium(random).is_recovered(options, Strategy::quick));
    }
}

TEST_CASE("the walks reach the ends and the middle of the range, and nothing past them") {
    const mpz_class order = to_mpz(ed25519::kOrder), middle = model::power_of_two(251);
    const UntruncateOptions options{.bits = 48, .policy = Policy::rfc8032};
    for (const mpz_class& s : std::vector<mpz_class>{0, 1, middle - 1, middle, 2 * middle - 1, order - 1}) {
        INFO("S = " << s.get_str(16));
        REQUIRE(with_scalar(s).is_recovered(options, Strategy::quick));
    }
    const Case past = with_scalar(order + 5);
    REQUIRE(untruncate(past.key, past.signature, {}, options).verdict == Verdict::mismatch);
}

TEST_CASE("the walks find every logarithm of a sample, with the work that their model expects") {
    using namespace ed25519;
    constexpr double kPlenty = 1e12;
    constexpr int kSearches = 100;
    const Units unit = kWalkPlans[0].unit();
    const Walks walks = Walks::for_unit(unit).value();
    Random random(10);
    double points = 0;
    for (int i = 0; i < kSearches; ++i) {
        const Units delta = static_cast<Units>(random.word()) / 16 / unit * unit;
        double done = 0;
        const ProgressCallback progress = [&](double fraction) { done = fraction; };
        Effort effort(1, progress);
        REQUIRE(walks.search(shifted(kIdentity, -delta), kPlenty, effort, [&](Units proposed) {
            return proposed == delta ? std::optional(U256{}) : std::nullopt;
        }));
        points += done * kPlenty / kSearches;
    }
    CHECK((points > 0.7 * walks.mean_points() && points < 1.1 * walks.mean_points()));
}

TEST_CASE("what a walk proposes must pass the policy's equation") {
    const Case c = with_torsion(0, 1);
    const Bytes wire = truncate(Scheme::ed25519, c.signature, 48);
    CHECK(c.is_recovered(wire, {}, Strategy::quick));
    CHECK(untruncate(c.key, wire, c.message, {.policy = Policy::openssl}).verdict == Verdict::mismatch);
}

TEST_CASE("the walks add at most a third to the work on a forgery") {
    Random random(11);
    const Case c = signed_by_libsodium(random);
    for (unsigned bits = 44; bits <= 49; ++bits) {
        INFO(bits << " bits");
        double share = 0;
        const UntruncateOptions options{
            .bits = bits, .max_bits = 64, .progress = [&](double fraction) { share = fraction; }};
        REQUIRE(!untruncate(c.key, c.signature, {}, options, Strategy::quick));
        CHECK((share > 0 && share <= 0.25));
    }
}

TEST_CASE("what the walks give up on, the exhaustive search finds: alone, among keys and in a payload") {
    const auto [c, bits] = missed_by_walks();
    CHECK(c.is_recovered({.bits = bits}));

    Random random(12);
    const PublicKey keys[] = {signed_by_libsodium(random).key, c.key, signed_by_libsodium(random).key};
    const PublicKey* const pointers[] = {keys, keys + 1, keys + 2};
    const SearchTable never_grows(0);
    const UntruncateOptions options{.bits = bits, .table = &never_grows};
    const KeyedRecovery recovery = untruncate_among(
        pointers, c.signature, [&m = c.message] { return Message(m); }, options);
    CHECK((recovery.verdict == Verdict::valid && recovery.key == 1));

    Bytes payload(c.signature.begin(), c.signature.end() - bits / 8);
    payload.insert(payload.end(), c.message.begin(), c.message.end());
    const Scan scan = unpack(keys, payload, options);
    CHECK((scan.verdict == Verdict::valid && scan.key == 1 && scan.message == c.message));
}

TEST_CASE("a valid deep signature or payload waits for no exhaustive search under a wrong key or depth") {
    Random random(13);
    const Case c = signed_by_libsodium(random);
    const PublicKey keys[] = {signed_by_libsodium(random).key, c.key};
    const PublicKey* const pointers[] = {keys, keys + 1};
    const Bytes wire = truncate(Scheme::ed25519, c.signature, 56);
    const KeyedRecovery recovery = untruncate_among(pointers, wire, [&] { return Message(c.message); },
                                                    {.max_bits = 56, .progress = impatient()});
    CHECK((recovery.verdict == Verdict::valid && recovery.key == 1));

    const Scan scan = unpack(keys, pack(Scheme::ed25519, c.signature, c.message, 56),
                             {.max_bits = 56, .progress = impatient()});
    CHECK((scan.verdict == Verdict::valid && scan.key == 1 && scan.bits == 56 && scan.message == c.message));
}

TEST_CASE("a table is preferred where it is quicker than the walks, and a long list earns one") {
    constexpr double kMean = 1.5e6;
    SearchTable::State state(16 << 20, std::nullopt);
    CHECK_FALSE(state.points_after_walks(39, kMean));
    CHECK(state.points_after_walks(41, kMean) == (1 << 20) + (1 << 21));

    int searches = 0;
    while (searches < 100 && state.points_after_walks(42, kMean)) ++searches;
    CHECK((searches > 4 && searches < 100));
    Effort effort;
    CHECK(state.table_for(42, effort)->entries_log2 == 22);
    CHECK_FALSE(state.points_after_walks(42, kMean));
    CHECK(state.points_after_walks(51, kMean) == 1 << 29);
}

}  // namespace edhs::test
