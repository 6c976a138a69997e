#include "bench/inputs.hpp"
#include "bench/p256_inputs.hpp"
#include "bench/row.hpp"
#include "edhs/backend.hpp"
#include "edhs/batch.hpp"
#include "truncate/problem.hpp"
#include "truncate/untruncate.hpp"

namespace edhs::bench {
namespace {

struct Truncated {
    PublicKey key;
    Bytes message;
    Bytes signature;
    Bytes wire;  // All 64 bytes, with the dropped bits cleared, so that any depth can be timed.
};

Truncated with_bits_dropped(const PublicKey& key, ByteView message, ByteView signature, unsigned bits) {
    Bytes wire = truncate(key.scheme(), signature, 0);
    KnownBits(U256::load(&wire[32]), 256 - bits).value().store(&wire[32]);
    return {key, {message.begin(), message.end()}, {signature.begin(), signature.end()}, wire};
}

std::vector<Truncated> truncated_ed25519(unsigned bits) {
    std::vector<Truncated> cases;
    for (const Signed& input : shared_inputs()) {
        cases.push_back(
            with_bits_dropped({Scheme::ed25519, input.key}, input.message, input.signature, bits));
    }
    return cases;
}

std::vector<Truncated> truncated_p256(unsigned bits, std::size_t count) {
    std::vector<Truncated> cases;
    for (const SignedP256& input : p256_inputs(count, count)) {
        cases.push_back(with_bits_dropped(input.key, input.message, input.signature, bits));
    }
    return cases;
}

/// The invalid calls take the next case's message.
Workload searches(Scheme scheme, unsigned bits, bool valid, Strategy strategy) {
    const bool over_a_millisecond = bits > (active_backend() == Backend::ifma ? 28 : 24);
    const std::size_t p256_count = over_a_millisecond ? 64 : kInputCount;
    auto cases = scheme == Scheme::p256 ? truncated_p256(bits, p256_count) : truncated_ed25519(bits);
    const std::size_t count = cases.size();
    auto call = [=, cases = std::move(cases)](std::size_t i) {
        const Bytes& message = cases[valid ? i : (i + 1) % count].message;
        const Recovery recovery =
            untruncate(cases[i].key, cases[i].wire, message, {.bits = bits}, strategy).value();
        return valid ? recovery.verdict == Verdict::valid &&
                           std::ranges::equal(recovery.signature, cases[i].signature)
                     : recovery.verdict == Verdict::mismatch;
    };
    return {.call = std::move(call), .calls = count, .uneven = valid};
}

/// Each search starts with no table but those that are compiled in.
Workload deep_searches(unsigned bits, std::size_t count) {
    const auto call = [bits, cases = truncated_ed25519(bits)](std::size_t i) {
        const Truncated& c = cases[i];
        const Recovery recovery = untruncate(c.key, c.wire, c.message, {.bits = bits, .max_bits = bits});
        return recovery.verdict == Verdict::valid && std::ranges::equal(recovery.signature, c.signature);
    };
    return {.call = call, .calls = count, .uneven = true, .shows_spread = true};
}

Workload batch_of_searches() {
    const std::vector<Signed>& inputs = one_key_inputs();
    const auto call = [&inputs](std::size_t) {
        std::vector<BatchEntry> entries;
        entries.reserve(inputs.size());
        for (const Signed& input : inputs) {
            entries.push_back(
                {{Scheme::ed25519, input.key}, std::span(input.signature).first(60), input.message});
        }
        return std::ranges::equal(
            untruncate_batch(entries), inputs, [](const Recovery& found, const Signed& input) {
                return found.verdict == Verdict::valid && found.signature == input.signature;
            });
    };
    return {call, 1, inputs.size()};
}

}  // namespace

void add_truncation_rows(Rows& rows, bool with_slow) {
    const auto add = [&](Scheme scheme, unsigned bits, const std::string& variant,
                         Strategy strategy = Strategy::whole) {
        rows.push_back(
            {"untruncate/" + std::string(name(scheme)) + "/" + std::to_string(bits) + "/" + variant,
             [=] { return searches(scheme, bits, variant == "valid", strategy); }});
    };
    for (const Scheme scheme : {Scheme::ed25519, Scheme::p256}) {
        for (const unsigned bits : {8U, 16U, 24U, 28U, 32U}) {
            add(scheme, bits, "valid");
            add(scheme, bits, "invalid");
        }
        if (scheme == Scheme::ed25519) add(scheme, 32, "montgomery", Strategy::x_only);
    }
    rows.push_back({"untruncate/ed25519/32/batch", batch_of_searches});
    rows.push_back({"untruncate/ed25519/48/valid", [] { return deep_searches(48, 128); }});
    if (!with_slow) return;
    rows.push_back({"untruncate/ed25519/56/valid", [] { return deep_searches(56, 128); }});
    rows.push_back({"untruncate/ed25519/64/valid", [] { return deep_searches(64, 32); }});
}

}  // namespace edhs::bench
