#include "bench/halving.hpp"
#include "bench/inputs.hpp"
#include "bench/row.hpp"
#include "edhs/verify.hpp"
#include "verify/single.hpp"

namespace edhs::bench {
namespace {

/// A row that asks `verdict_of` about each of the shared inputs.
template <class Verify>
Row verify_row(const std::string& method, Verify verdict_of) {
    const auto set_up = [verdict_of] {
        const auto call = [verdict_of, &inputs = shared_inputs()](std::size_t i) {
            return verdict_of(inputs[i]) == Verdict::valid;
        };
        return Workload{call, kInputCount};
    };
    return {"verify/ed25519/" + method, set_up};
}

Row product_row(const std::string& method, const VerifyOptions& options) {
    return verify_row(method, [options](const Signed& input) {
        return verify({Scheme::ed25519, input.key}, input.signature, input.message, options);
    });
}

Row paper_row(const std::string& method, const ed25519::Plan& plan) {
    return verify_row(method, [plan](const Signed& input) {
        return verify_claim(ed25519::make_claim(input.key, input.signature, input.message, {}),
                            Policy::standard, plan);
    });
}

Workload prepared_workload() {
    const std::vector<Signed>& inputs = one_key_inputs();
    const auto call = [&inputs, key = PreparedKey({Scheme::ed25519, inputs[0].key})](std::size_t i) {
        return key.verify(inputs[i].signature, inputs[i].message) == Verdict::valid;
    };
    return {call, kInputCount};
}

}  // namespace

void add_verify_rows(Rows& rows) {
    rows.push_back(product_row("auto", {}));
    rows.push_back(product_row("cofactorless", {.policy = Policy::libsodium}));
    rows.push_back(product_row("dsm", {.method = Method::dsm}));
    rows.push_back(product_row("qsm", {.method = Method::qsm}));
    rows.push_back({"verify/ed25519/prepared", prepared_workload});

    // The paper's table for B has 32 entries, which is a window of 7 bits.
    rows.push_back(paper_row("dsm-b", {nullptr, 7}));
    rows.push_back(paper_row("dsm-b-double", {nullptr, 8}));
    rows.push_back(paper_row("qsm-b", {halve_heea<4>, 7, false}));
    rows.push_back(paper_row("qsm-b-b2", {halve_heea<4>, 7}));
    rows.push_back(paper_row("qsm-hgcd", {halve_hgcd_2, 7}));
}

}  // namespace edhs::bench
