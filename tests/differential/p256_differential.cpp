// p256_differential COUNT [SEED]: holds the verdicts on COUNT honest, damaged and constructed P-256
// signatures against OpenSSL's. Each batch draws its size, its share of awkward signatures, and a back end
// for each of two passes: one without tables, and one with them for the issuer's key and some others.
#include "differential/p256_compare.hpp"

int main(int argc, char** argv) {
    using namespace edhs;
    using namespace edhs::test;
    using namespace edhs::test::ecdsa;
    const std::uint64_t count = argc > 1 ? std::stoull(argv[1]) : 3000;
    Cases source(argc > 2 ? std::stoull(argv[2]) : 1);
    Random& random = source.random();
    const auto draw_backend = [&] {
        use_backend(supported_backends()[random.below(supported_backends().size())]);
    };

    std::size_t done = 0, valid = 0, batches = 0;
    for (; done < count; ++batches) {
        const std::size_t size = 1 + random.below(std::size_t{2} << random.below(8));
        const std::size_t one_in = 1 + random.below(8);
        const mpz_class issuer = source.uniform();
        draw_backend();
        const auto issuer_tables = p256::prepare(key_of(combination(issuer)));
        std::vector<Case> cases;
        std::vector<Verdict> expected;
        std::vector<std::shared_ptr<const p256::KeyTables>> tables;
        while (cases.size() < size) {
            const bool awkward = random.below(one_in) == 0;
            const Case& one = cases.emplace_back(awkward ? source.awkward() : source.honest(issuer));
            expected.push_back(one.openssl_verdict());
            tables.push_back(!awkward               ? issuer_tables
                             : random.below(2) == 0 ? p256::prepare(one.key)
                                                    : nullptr);
        }
        draw_backend();
        require_verdicts(cases, expected);
        draw_backend();
        require_verdicts(cases, expected, tables);
        done += size;
        valid += static_cast<std::size_t>(std::ranges::count(expected, Verdict::valid));
    }
    std::printf("%zu P-256 signatures, %zu of them valid, in %zu batches: no disagreement\n", done, valid,
                batches);
}
