#include "truncate/untruncate.hpp"

#include <algorithm>

#include "base/domain.hpp"
#include "edhs/truncate.hpp"
#include "scalar/p256_scalar.hpp"
#include "truncate/ed25519_search.hpp"
#include "truncate/fold.hpp"
#include "truncate/p256_search.hpp"

namespace edhs {
namespace {

using Signature = decltype(Recovery::signature);

/// One call's arguments. The signature starts as the wire form, padded, and ends as the whole one.
struct Request {
    const PublicKey& key;
    Message message;
    const UntruncateOptions& options;
    SearchTable::State& tables;
    unsigned bits;
    Signature signature;

    [[nodiscard]] KnownBits known_bits() const { return {U256::load(&signature[32]), 256 - bits}; }
    [[nodiscard]] Verdict verify_whole() const {
        return verify(key, signature, message, {.domain = options.domain, .policy = options.policy});
    }
};

std::optional<Verdict> complete_ed25519(Request& request, Strategy strategy) {
    if (request.bits == 0) return request.verify_whole();
    Signature& signature = request.signature;
    unsigned count = 256 - request.bits;
    // The challenge hashes R as it was signed, so R is restored first.
    const Verdict unfolded = request.options.fold ? ed25519::unfold(signature, count) : Verdict::valid;
    if (unfolded != Verdict::valid) return unfolded;
    const KnownBits known(U256::load(&signature[32]), count);
    const ed25519::Claim claim =
        ed25519::make_claim(request.key.bytes(), signature, request.message, request.options.domain);
    Effort effort(request.options.threads, request.options.progress);
    const std::optional<Solution> solution =
        search(claim, known, request.options.policy, request.tables, effort, strategy);
    if (!solution) return std::nullopt;
    solution->s.store(&signature[32]);
    return solution->verdict;
}

Solution search_p256(const Request& request, const p256::Incomplete& incomplete, const p256::Range& range) {
    Effort effort(request.options.threads, request.options.progress);
    const std::size_t wanted = p256::search_memory(range);
    const Allowance::Loan loan = wanted != 0 ? request.tables.borrow(wanted) : nullptr;
    return search(incomplete, range, loan ? *loan : 0, effort);
}

Verdict complete_p256(Request& request) {
    Signature& signature = request.signature;
    const KnownBits known = request.known_bits();
    const U256 r = p256::load_big_endian(signature.data());
    if (!p256::may_be_prepared(r, known)) return Verdict::scalar_out_of_range;
    if (request.bits == 0) {
        p256::store_big_endian(known.value(), &signature[32]);
        return request.verify_whole();
    }
    const p256::Incomplete incomplete{request.key.bytes(), r,
                                      p256::load_big_endian(Sha256::of(request.message).data())};
    Solution solution = search_p256(request, incomplete, p256::Range::with_low_bits(known));
    // One raw signature in 256 cannot be told from Ed25519's, so a writer who was not told its scheme cuts it
    // unprepared: s is big-endian, and has lost its low bits. Only one r in 16 can have come that way.
    if (solution.verdict == Verdict::mismatch && !request.options.prepared_only &&
        ed25519::is_signers_r(U256::load(signature.data()))) {
        const U256 high = p256::load_big_endian(&signature[32]) >> request.bits << request.bits;
        solution = search_p256(request, incomplete, {high, 0, request.bits});
    }
    p256::store_big_endian(solution.s, &signature[32]);
    return solution.verdict;
}

}  // namespace

std::optional<Recovery> untruncate(const PublicKey& key, ByteView truncated, Message message,
                                   const UntruncateOptions& options, Strategy strategy) {
    const unsigned bits = dropped_bits(key.scheme(), truncated, options);
    check_domain(key.scheme(), options.domain);
    SearchTable::State own_tables(SearchTable::kDefaultMemoryLimit, std::nullopt);
    SearchTable::State& tables =
        options.table != nullptr ? SearchTableAccess::state(*options.table) : own_tables;

    Request request{key, message, options, tables, bits, {}};
    std::ranges::copy(truncated, request.signature.begin());
    const std::optional<Verdict> verdict =
        key.scheme() == Scheme::p256 ? complete_p256(request) : complete_ed25519(request, strategy);
    if (!verdict) return std::nullopt;
    return Recovery{*verdict, verdict == Verdict::valid ? request.signature : Signature{}};
}

Recovery untruncate(const PublicKey& key, ByteView truncated, Message message,
                    const UntruncateOptions& options) {
    return untruncate(key, truncated, message, options, Strategy::whole).value();
}

}  // namespace edhs
