// Whatever `edhs bench --compare` accepts has times that give a finite change, and can be printed.
#include <cmath>
#include <cstdlib>

#include "bench/report.hpp"
#include "edhs/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const edhs::bench::Report report = edhs::bench::parse_report({data, size});
        const edhs::bench::Baseline baseline(report.run, 10);
        for (const edhs::bench::Timing& timing : report.run.timings) {
            if (baseline.change(report.run, timing) != 0.0) std::abort();
            if (!std::isfinite(baseline.change({{}, 50000}, {timing.name, 100, 1}).value())) std::abort();
        }
        if (json_report(report, &baseline).empty() || table_report(report, &baseline).empty()) std::abort();
    } catch (const edhs::Error&) {
        // A refusal is a right answer.
    }
    return 0;
}
