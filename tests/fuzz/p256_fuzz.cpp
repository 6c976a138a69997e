// The input picks a few P-256 signatures and overwrites parts of them; every back end must then agree with
// OpenSSL, with the keys' tables and without.
#include "differential/p256_compare.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace edhs;
    using namespace edhs::test;
    using namespace edhs::test::ecdsa;
    if (size < 9) return 0;
    Cases source(UInt<1>::load(data).w[0]);
    std::vector<Case> cases;
    while (cases.size() <= data[8] % 10) cases.push_back(source.awkward());
    // Each edit is a place among all the signatures, digests and keys, and a byte to put there.
    for (std::size_t at = 9; at + 3 <= size && at < 400; at += 3) {
        Case& target = cases[data[at] % cases.size()];
        Bytes key(target.key.bytes().begin(), target.key.bytes().end());
        const std::size_t place = data[at + 1] % (96 + key.size());
        (place < 64   ? target.signature[place]
         : place < 96 ? target.digest[place - 64]
                      : key[place - 96]) = data[at + 2];
        target.key = {Scheme::p256, key};
    }

    std::vector<Verdict> expected;
    std::vector<std::shared_ptr<const p256::KeyTables>> tables;
    for (const Case& one : cases) {
        expected.push_back(one.openssl_verdict());
        tables.push_back(p256::prepare(one.key));
    }
    for (const Backend backend : supported_backends()) {
        use_backend(backend);
        require_verdicts(cases, expected);
        require_verdicts(cases, expected, tables);
    }
    return 0;
}
