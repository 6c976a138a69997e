#include <atomic>
#include <thread>

#include "ed25519_cases.hpp"
#include "scalar/ed25519_scalar.hpp"
#include "support/backends.hpp"
#include "support/vectors.hpp"
#include "tables/search_table.hpp"
#include "truncate/table.hpp"

namespace edhs::test {
namespace {

using model::power_of_two;

constexpr Policy kPolicies[] = {Policy::standard, Policy::rfc8032, Policy::zip215, Policy::libsodium,
                                Policy::openssl};

/// `untruncate` gives the verdict of `verify`, for a signature whose S is the only candidate.
void check_against_verify(const Case& c, unsigned bits) {
    for (const Policy policy : kPolicies) {
        INFO("policy " << name(policy));
        const Recovery recovery =
            untruncate(c.key, ByteView(c.signature).first(64 - bits / 8), c.message, {.policy = policy});
        REQUIRE(recovery.verdict == verify(c.key, c.signature, c.message, {.policy = policy}));
        REQUIRE(std::ranges::equal(recovery.signature,
                                   recovery.verdict == Verdict::valid ? c.signature : Bytes(64)));
    }
}

}  // namespace

TEST_CASE("Ed25519 is recovered at every depth up to 40 bits, and no wrong message or bit is accepted") {
    Random random(1);
    for_each_backend([&] {
        for (unsigned bits = 0; bits <= 40; ++bits) {
            INFO(bits << " bits");
            for (const Strategy strategy : {Strategy::whole, Strategy::x_only}) {
                Case c = signed_by_libsodium(random);
                REQUIRE(c.is_recovered({.bits = bits}, strategy));
                for (const unsigned bit : {256U, 511 - bits}) {
                    Bytes wrong = c.signature;
                    wrong[bit / 8] ^= std::uint8_t(1U << bit % 8);
                    REQUIRE(untruncate(c.key, wrong, c.message, {.bits = bits}, strategy)->verdict !=
                            Verdict::valid);
                }
                c.message[0] ^= 1;
                REQUIRE(untruncate(c.key, c.signature, c.message, {.bits = bits}, strategy)->verdict ==
                        Verdict::mismatch);
            }
        }
    });
}

TEST_CASE("every place of the walk finds the table's ends, and the point at infinity") {
    // S is 2^251 + j·2^232 + a·2^n + low. With j = 0 or −1 the walk meets infinity: at 33 bits, centres too.
    for_each_backend([] {
        for (const unsigned bits : {24U, 26U, 29U, 33U}) {
            for (long a = 0; a < 1L << (bits - 24); ++a) {
                for (const long j : {-(1L << 19), -1L, 0L, 1L, (1L << 19) - 1}) {
                    INFO(bits << " bits, a = " << a << ", j = " << j);
                    const Case c = with_scalar(power_of_two(251) + j * power_of_two(232) +
                                               a * power_of_two(256 - bits) + 99);
                    const UntruncateOptions options{.bits = bits, .policy = Policy::rfc8032};
                    REQUIRE(c.is_recovered(options));
                    if (a < 20 || a % 64 == 63) REQUIRE(c.is_recovered(options, Strategy::x_only));
                }
            }
        }
    });
}

TEST_CASE("the ends and the middle of the range are found in a table that grew, and nothing past them") {
    const mpz_class order = to_mpz(ed25519::kOrder), middle = power_of_two(251), gap = power_of_two(251 - 21);
    const SearchTable table;
    const std::vector<mpz_class> scalars = {0,
                                            1,
                                            order - 1,
                                            power_of_two(252),
                                            power_of_two(252) - 1,
                                            middle,
                                            middle - 1,
                                            middle + gap,
                                            middle - gap,
                                            middle + gap / 512,
                                            middle + gap / 256,
                                            middle + 3 * gap};
    for (const unsigned bits : {48U, 8U, 32U, 38U, 42U}) {
        const UntruncateOptions options{
            .bits = bits, .policy = Policy::rfc8032, .threads = 2, .table = &table};
        for (const mpz_class& s : scalars) {
            INFO(bits << " bits, S = " << s.get_str(16));
            REQUIRE(with_scalar(s).is_recovered(options, Strategy::exhaustive));
        }
        const Case past = with_scalar(order + 5);
        REQUIRE(untruncate(past.key, past.signature, {}, options).verdict == Verdict::mismatch);
    }
}

TEST_CASE("every entry of the compiled-in table is the key that a walk computes") {
    Effort effort;
    const Table computed = build_table(tables::kSearchEntriesLog2, effort);
    // It has twice the bits, so two of its blocks make one.
    const std::span<const Word> words = computed.filter.words();
    std::vector<Word> halved(tables::kSearchFilterWords);
    for (std::size_t i = 0; i < words.size(); ++i) halved[i / 8 * 4 + i % 4] |= words[i];
    REQUIRE(std::equal(halved.begin(), halved.end(), tables::search_filter()));
}

TEST_CASE("points of mixed order get the verdict of verify under every policy") {
    for (int in_key = 0; in_key < 8; ++in_key) {
        for (int in_r = 0; in_r < 8; ++in_r) {
            const Case c = with_torsion(in_key, in_r);
            REQUIRE(verify(c.key, c.signature, c.message) == Verdict::valid);
            for_each_backend([&] { check_against_verify(c, in_r % 2 == 0 ? 16 : 32); });
        }
    }
}

TEST_CASE("the policy vectors get the verdict of verify", "[may-skip]") {
    for (const Vector& v : load_vectors("policies.jsonl")) {
        INFO(v.text("id"));
        const Case c{v.key(), v.hex("message_hex"), v.hex("signature")};
        if (U256::load(&c.signature[32]) < ed25519::kOrder) check_against_verify(c, 32);
    }
}

TEST_CASE("folding carries each value of three bits, and only the reader who is told can use it") {
    Random random(2);
    for_each_backend([&] {
        for (unsigned seen = 0; seen != 0xff;) {
            const Case c = signed_by_libsodium(random);
            const unsigned bits = 8 * static_cast<unsigned>(1 + random.below(5)),
                           g = c.signature[64 - bits / 8] % 8;
            const Bytes wire = truncate(Scheme::ed25519, c.signature, bits, true);
            for (const Policy policy : kPolicies)
                REQUIRE(c.is_recovered(wire, {.fold = true, .policy = policy}));
            REQUIRE(c.is_recovered(wire, {}) == (g == 0));
            REQUIRE(c.is_recovered(truncate(Scheme::ed25519, c.signature, bits), {.fold = true}) == (g == 0));
            seen |= 1U << g;
        }
    });
}

TEST_CASE("folding refuses an R that it could not restore") {
    const auto fold = [](const Case& c) {
        return error_of([&] { return truncate(Scheme::ed25519, c.signature, 32, true); });
    };
    for (int in_r = 1; in_r < 8; ++in_r)
        CHECK_THAT(fold(with_torsion(0, in_r)), contains("prime-order subgroup"));

    Case c = with_scalar(0);
    const UntruncateOptions options{.bits = 32, .fold = true, .policy = Policy::zip215};
    from_mpz<4>(model::ed25519().p + 1).store(c.signature.data());  // The identity, but not canonical.
    CHECK_THAT(fold(c), contains("cannot be folded"));
    CHECK(untruncate(c.key, c.signature, {}, options).verdict == Verdict::r_not_canonical);
    U256{{2}}.store(c.signature.data());
    CHECK_THAT(fold(c), contains("cannot be folded"));
    CHECK(untruncate(c.key, c.signature, {}, options).verdict == Verdict::r_not_on_curve);
}

TEST_CASE("the truncation vectors are written and recovered", "[may-skip]") {
    const SearchTable table;
    for (const std::string file : {"truncated.jsonl", "folded.jsonl", "search-edges.jsonl"}) {
        const bool fold = file == "folded.jsonl";
        const Policy policy = file == "search-edges.jsonl" ? Policy::rfc8032 : Policy::standard;
        for (const Vector& v : load_vectors(file)) {
            INFO(v.text("id"));
            const Case c{v.key(), v.hex("message_hex"), v.hex("signature")};
            const auto bits = static_cast<unsigned>(std::stoul(v.text("bits")));
            if (bits % 8 == 0) REQUIRE(truncate(v.scheme(), c.signature, bits, fold) == v.hex("truncated"));
            const UntruncateOptions options{
                .bits = bits, .fold = fold, .policy = policy, .threads = 2, .table = &table};
            if (bits > 40) {
                REQUIRE(c.is_recovered(v.hex("truncated"), options));
            } else {
                for_each_backend([&] { REQUIRE(c.is_recovered(v.hex("truncated"), options)); });
            }
        }
    }
}

TEST_CASE("a table grows when searches repay it, within its limit, and threads can share it") {
    const auto size_after = [](std::size_t limit, std::initializer_list<unsigned> ranges) {
        SearchTable::State state(limit, std::nullopt);
        Effort effort;
        unsigned size = 0;
        for (const unsigned range : ranges) {
            const std::optional<Table> table = state.table_for(range, effort);
            size = table ? table->entries_log2 : 0;
        }
        return size;
    };
    CHECK(size_after(256 << 20, {35, 40}) == 0);
    CHECK(size_after(256 << 20, {40, 40, 40, 40}) == 21);
    CHECK(size_after(5 << 20, {59}) == 20);
    CHECK(size_after(0, {59}) == 0);

    Random random(3);
    const SearchTable table;
    std::atomic<int> recovered = 0;
    std::vector<std::thread> threads;
    for (unsigned bits = 43; bits <= 46; ++bits) {
        threads.emplace_back([&, bits, c = signed_by_libsodium(random)] {
            recovered += c.is_recovered({.bits = bits, .table = &table},
                                        bits % 2 == 0 ? Strategy::exhaustive : Strategy::whole);
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(recovered == 4);
}

TEST_CASE("the memory limit is a total for the table and all who borrow") {
    constexpr std::size_t kLimit = 8 << 20;
    SearchTable::State state(kLimit, std::nullopt);
    Effort effort;
    REQUIRE(state.table_for(43, effort)->entries_log2 == 21);  // All of the limit.
    CHECK(*state.borrow(6 << 20) == 6 << 20);
    REQUIRE(state.table_for(43, effort)->entries_log2 == 20);

    std::atomic<std::size_t> lent = 0;
    std::atomic<bool> within = true;
    std::vector<std::thread> threads;
    threads.reserve(8);
    for (int i = 0; i < 8; ++i) {
        threads.emplace_back([&] {
            const Allowance::Loan loan = state.borrow(3 << 20);
            if ((lent += *loan) > kLimit / 2 || *loan < (3 << 20) / 4) within = false;
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            lent -= *loan;
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(within);
}

TEST_CASE("a task that finds no memory on a helper is run again") {
    const ProgressCallback none;
    std::array<std::atomic<int>, 64> runs{};
    std::atomic<int> refused = 0;
    Effort(4, none).run(runs.size(), 1, [&](std::uint64_t number, unsigned thread) {
        if (thread != 0 && ++refused != 0) throw std::bad_alloc();
        while (refused == 0) std::this_thread::yield();
        return ++runs[number] != 0;
    });
    CHECK(std::ranges::all_of(runs, [](const std::atomic<int>& count) { return count == 1; }));
}

TEST_CASE("progress rises to the end on the calling thread, and may stop a search") {
    Random random(4);
    const Case c = signed_by_libsodium(random);
    std::vector<double> fractions;
    UntruncateOptions options{.bits = 46,
                              .progress = [&](double fraction) { fractions.push_back(fraction); }};
    REQUIRE(untruncate(c.key, c.signature, {}, options).verdict == Verdict::mismatch);
    CHECK(std::ranges::is_sorted(fractions));
    CHECK((fractions.front() < 0.1 && fractions.back() == 1));

    options.bits = options.max_bits = 64;
    options.threads = 3;
    const SearchTable none(0);
    options.table = &none;
    options.progress = [caller = std::this_thread::get_id()](double) {
        throw Error(ErrorKind::malformed,
                    std::this_thread::get_id() == caller ? "stopped" : "on another thread");
    };
    CHECK_THAT(error_of([&] { return untruncate(c.key, c.signature, {}, options); }), contains("stopped"));
}

}  // namespace edhs::test
