#include "bench/report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <nlohmann/json.hpp>

#include "bench/machine.hpp"
#include "edhs/backend.hpp"
#include "edhs/text.hpp"

namespace edhs::bench {
namespace {

using OrderedJson = nlohmann::ordered_json;

#ifdef NDEBUG
constexpr std::string_view kBuildType = "release";
#else
constexpr std::string_view kBuildType = "debug";
#endif

std::string json_text(const OrderedJson& value) {
    return value.dump(2, ' ', true, OrderedJson::error_handler_t::replace);
}

double rounded(double value) { return std::round(100 * value) / 100; }

std::string date_now() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%T+00:00", gmtime_r(&now, &parts))};
}

std::string right_aligned(std::string text, std::size_t width) {
    return text.insert(0, width - std::min(width, text.size()), ' ');
}

std::string heading(const Report& report) {
    const OrderedJson context = OrderedJson::parse(report.context);
    const auto shown = [&](const char* name) {
        const auto found = context.find(name);
        return found != context.end() && found->is_string() ? printable(found->get<std::string>())
                                                            : "unknown";
    };
    return "edhs " + shown("version") + " (" + shown("library_build_type") + ") on " + shown("cpu") +
           ", back end " + shown("backend") + "; libsodium verifies in " + fixed(report.run.reference, 0) +
           " ns\n\n";
}

std::string change_cell(const Run& run, const Timing& timing, const Baseline& baseline) {
    const std::optional<double> change = baseline.change(run, timing);
    if (!change) return right_aligned("new", 10);
    return right_aligned((*change >= 0 ? "+" : "") + fixed(*change, 1) + "%", 10) +
           (baseline.is_slower(run, timing) ? "  SLOWER" : "");
}

std::string spread_cell(const Spread& spread) {
    return "  (deviation " + fixed(spread.deviation, 0) + ", median " + fixed(spread.median, 0) +
           ", longest " + fixed(spread.longest, 0) + ")";
}

}  // namespace

std::string fixed(double value, int decimals, std::size_t width) {
    std::array<char, 96> text{};
    static_cast<void>(std::snprintf(text.data(), text.size(), "%.*f", decimals, value));
    return right_aligned(text.data(), width);
}

Report report_of(Run run) {
    const Machine machine = this_machine();
    const std::string backend(name(active_backend()));
    OrderedJson caches = OrderedJson::array();
    for (const Cache& cache : machine.caches) {
        caches.push_back({{"type", cache.type},
                          {"level", cache.level},
                          {"size", cache.bytes},
                          {"num_sharing", cache.sharing}});
    }
    OrderedJson context{{"date", date_now()},
                        {"executable", "edhs"},
                        {"version", EDHS_VERSION},
                        {"cpu", machine.cpu},
                        {"backend", backend},
                        {"num_cpus", machine.cores},
                        {"mhz_per_cpu", machine.megahertz},
                        {"cpu_scaling_enabled", machine.frequency_scaling},
                        {"caches", caches},
                        {"library_build_type", kBuildType}};
    return {std::move(run), backend, json_text(context)};
}

std::string json_report(const Report& report, const Baseline* baseline) {
    const Run& run = report.run;
    OrderedJson context = OrderedJson::parse(report.context);
    if (std::ranges::count(run.timings, kReferenceRow, &Timing::name) == 0)
        context["libsodium_time"] = rounded(run.reference);

    OrderedJson rows = OrderedJson::array();
    for (const Timing& timing : run.timings) {
        OrderedJson row{{"name", timing.name},
                        {"run_name", timing.name},
                        {"run_type", "iteration"},
                        {"repetitions", 1},
                        {"repetition_index", 0},
                        {"threads", 1},
                        {"iterations", timing.operations},
                        {"real_time", rounded(timing.nanoseconds)},
                        {"cpu_time", rounded(timing.nanoseconds)},
                        {"time_unit", "ns"}};
        if (timing.spread) {
            row["stddev_time"] = rounded(timing.spread->deviation);
            row["median_time"] = rounded(timing.spread->median);
            row["max_time"] = rounded(timing.spread->longest);
        }
        if (const auto change = baseline != nullptr ? baseline->change(run, timing) : std::nullopt)
            row["change_percent"] = rounded(*change);
        rows.push_back(std::move(row));
    }
    return json_text({{"context", context}, {"benchmarks", rows}}) + "\n";
}

std::string table_report(const Report& report, const Baseline* baseline) {
    const Run& run = report.run;
    std::size_t width = 3;
    for (const Timing& timing : run.timings) width = std::max(width, printable(timing.name).size());
    const auto first_cell = [&](std::string text) { return text.append(width - text.size(), ' '); };

    std::string text = heading(report) + first_cell("row") + "     ns each  per second  x libsodium" +
                       (baseline != nullptr ? "    change\n" : "\n");
    for (const Timing& timing : run.timings) {
        text += first_cell(printable(timing.name)) + fixed(timing.nanoseconds, 0, 12) +
                fixed(1e9 / timing.nanoseconds, 0, 12) + fixed(run.reference / timing.nanoseconds, 2, 13);
        if (baseline != nullptr) text += change_cell(run, timing, *baseline);
        if (timing.spread) text += spread_cell(*timing.spread);
        text += '\n';
    }
    return text;
}

}  // namespace edhs::bench
