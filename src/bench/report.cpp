#include "bench/report.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>

#include "base/text.hpp"
#include "bench/machine.hpp"
#include "edhs/backend.hpp"

namespace edhs::bench {
namespace {

#ifdef NDEBUG
constexpr std::string_view kBuildType = "release";
#else
constexpr std::string_view kBuildType = "debug";
#endif

/// Members of a JSON object, each with its value in JSON already.
using Members = std::vector<std::pair<std::string_view, std::string>>;

std::string enclose(char open, const std::vector<std::string>& items, char close, std::size_t depth) {
    std::string text(1, open);
    for (const std::string& item : items) {
        text.append(text.size() == 1 ? "\n" : ",\n").append(2 * depth + 2, ' ').append(item);
    }
    return text.append("\n").append(2 * depth, ' ') + close;
}

std::string json_object(const Members& members, std::size_t depth) {
    std::vector<std::string> items;
    for (const auto& [name, value] : members) items.push_back(json_string(name) + ": " + value);
    return enclose('{', items, '}', depth);
}

std::string date_now() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%T+00:00", gmtime_r(&now, &parts))};
}

std::string json_context(const Run& run) {
    const Machine machine = this_machine();
    std::vector<std::string> caches;
    for (const Cache& cache : machine.caches) {
        caches.push_back(json_object({{"type", json_string(cache.type)},
                                      {"level", std::to_string(cache.level)},
                                      {"size", std::to_string(cache.bytes)},
                                      {"num_sharing", std::to_string(cache.sharing)}},
                                     3));
    }
    Members members{{"date", json_string(date_now())},
                    {"executable", json_string("edhs")},
                    {"version", json_string(EDHS_VERSION)},
                    {"cpu", json_string(machine.cpu)},
                    {"backend", json_string(name(active_backend()))},
                    {"num_cpus", std::to_string(machine.cores)},
                    {"mhz_per_cpu", std::to_string(machine.megahertz)},
                    {"cpu_scaling_enabled", machine.frequency_scaling ? "true" : "false"},
                    {"caches", enclose('[', caches, ']', 2)},
                    {"library_build_type", json_string(kBuildType)}};
    if (std::none_of(run.timings.begin(), run.timings.end(),
                     [](const Timing& row) { return row.name == kReferenceRow; })) {
        members.emplace_back("libsodium_time", fixed(run.reference, 2));
    }
    return json_object(members, 1);
}

std::string right_aligned(std::string text, std::size_t width) {
    return text.insert(0, width - std::min(width, text.size()), ' ');
}

std::string change_cell(std::optional<double> change, double tolerance) {
    if (!change) return right_aligned("new", 10);
    return right_aligned((*change >= 0 ? "+" : "") + fixed(*change, 1) + "%", 10) +
           (*change > tolerance ? "  SLOWER" : "");
}

}  // namespace

std::string fixed(double value, int decimals, std::size_t width) {
    std::array<char, 96> text{};
    static_cast<void>(std::snprintf(text.data(), text.size(), "%.*f", decimals, value));
    return right_aligned(text.data(), width);
}

std::string json_report(const Run& run, const Baseline* baseline) {
    std::vector<std::string> rows;
    for (const Timing& timing : run.timings) {
        // A median leaves out the samples in which the thread was descheduled, so the two times are one.
        const std::string time = fixed(timing.nanoseconds, 2);
        Members members{{"name", json_string(timing.name)},
                        {"run_name", json_string(timing.name)},
                        {"run_type", json_string("iteration")},
                        {"repetitions", "1"},
                        {"repetition_index", "0"},
                        {"threads", "1"},
                        {"iterations", std::to_string(timing.operations)},
                        {"real_time", time},
                        {"cpu_time", time},
                        {"time_unit", json_string("ns")}};
        if (const auto change = baseline != nullptr ? baseline->change(run, timing) : std::nullopt) {
            members.emplace_back("change_percent", fixed(*change, 2));
        }
        rows.push_back(json_object(members, 2));
    }
    return json_object({{"context", json_context(run)}, {"benchmarks", enclose('[', rows, ']', 1)}}, 0) +
           "\n";
}

std::string table_report(const Run& run, const Baseline* baseline, double tolerance) {
    std::size_t width = 3;
    for (const Timing& timing : run.timings) width = std::max(width, timing.name.size());
    const auto first_cell = [&](std::string text) { return text.append(width - text.size(), ' '); };

    std::string text = "edhs " EDHS_VERSION " (" + std::string(kBuildType) + ") on " +
                       printable(this_machine().cpu) + ", back end " + std::string(name(active_backend())) +
                       "; libsodium verifies in " + fixed(run.reference, 0) + " ns\n\n";
    text += first_cell("row") + "     ns each  per second  x libsodium" +
            (baseline != nullptr ? "    change\n" : "\n");
    for (const Timing& timing : run.timings) {
        text += first_cell(timing.name) + fixed(timing.nanoseconds, 0, 12) +
                fixed(1e9 / timing.nanoseconds, 0, 12) + fixed(run.reference / timing.nanoseconds, 2, 13);
        if (baseline != nullptr) text += change_cell(baseline->change(run, timing), tolerance);
        text += '\n';
    }
    return text;
}

}  // namespace edhs::bench
