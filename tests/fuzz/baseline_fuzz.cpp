// Whatever `edhs bench --compare` accepts has times that give a finite change.
#include <cmath>
#include <cstdlib>

#include "bench/baseline.hpp"
#include "edhs/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const edhs::bench::Baseline baseline = edhs::bench::parse_baseline({data, size});
        for (const auto& [name, time] : baseline.nanoseconds) {
            const edhs::bench::Run same{{}, baseline.reference};
            const edhs::bench::Run other{{}, 50000};
            if (baseline.change(same, {name, time, 1}) != 0.0) std::abort();
            if (!std::isfinite(baseline.change(other, {name, 100, 1}).value())) std::abort();
        }
    } catch (const edhs::Error&) {
        // A refusal is a right answer.
    }
    return 0;
}
