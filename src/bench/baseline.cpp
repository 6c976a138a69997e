#include "bench/baseline.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "edhs/error.hpp"
#include "format/scan.hpp"

namespace edhs::bench {
namespace {

using Json = nlohmann::json;

Error not_a_report(const std::string& cause) {
    return Error(cause, "save a report with `edhs bench --json > FILE`");
}

/// The member called `name`, or null.
const Json& member(const Json& object, const char* name) {
    static const Json null;
    const auto found = object.find(name);
    return found == object.end() ? null : *found;
}

/// The bounds keep every ratio of times finite.
std::optional<double> time_in(const Json& value, double unit) {
    const double time = value.is_number() ? value.get<double>() * unit : 0;
    return time >= 1e-6 && time <= 1e18 ? std::optional(time) : std::nullopt;
}

double row_time(const Json& row, const std::string& name) {
    const Json& unit = member(row, "time_unit");
    const double scale = unit.is_null() || unit == "ns" ? 1
                         : unit == "us"                 ? 1e3
                         : unit == "ms"                 ? 1e6
                         : unit == "s"                  ? 1e9
                                                        : 0;
    if (scale == 0)
        throw not_a_report("the time_unit of " + quoted_text(name) + " is none of ns, us, ms and s");
    const std::optional<double> time = time_in(member(row, "real_time"), scale);
    if (!time) throw not_a_report("the real_time of " + quoted_text(name) + " is not a positive time");
    return *time;
}

Json parse_json(std::string_view text) {
    if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) throw not_a_report("the file is empty");
    const auto shallow = [](int depth, Json::parse_event_t, const Json&) {
        if (depth > 16) throw not_a_report("the JSON nests more than 16 deep");
        return true;
    };
    try {
        return Json::parse(text, shallow, true, true);
    } catch (const Json::parse_error& error) {
        if (error.byte > text.size()) throw not_a_report("the JSON is cut short");
        const std::string_view before = text.substr(0, error.byte - 1);
        throw not_a_report("line " + std::to_string(1 + std::count(before.begin(), before.end(), '\n')) +
                           " is not JSON");
    } catch (const Json::out_of_range&) {
        throw not_a_report("a number is too large");
    }
}

}  // namespace

std::optional<double> Baseline::change(const Run& run, const Timing& timing) const {
    const auto old = nanoseconds.find(timing.name);
    if (old == nanoseconds.end()) return std::nullopt;
    return 100 * ((timing.nanoseconds / run.reference) / (old->second / reference) - 1);
}

Baseline parse_baseline(ByteView file) {
    const Json report = parse_json(text_of(as_utf8<Bytes>(file)));
    const Json& rows = member(report, "benchmarks");
    if (!rows.is_array()) throw not_a_report("there is no \"benchmarks\" list");

    Baseline baseline{};
    for (const Json& row : rows) {
        if (member(row, "run_type") == "aggregate") continue;
        if (!member(row, "name").is_string()) throw not_a_report("a benchmark has no name");
        const auto& name = member(row, "name").get_ref<const std::string&>();
        const double time = row_time(row, name);
        double& least = baseline.nanoseconds.try_emplace(name, time).first->second;
        least = std::min(least, time);
    }

    const Json& context = member(report, "context");
    if (const Json& backend = member(context, "backend"); backend.is_string()) {
        baseline.backend = backend.get<std::string>();
    }
    const auto row = baseline.nanoseconds.find(std::string(kReferenceRow));
    const std::optional<double> reference =
        row != baseline.nanoseconds.end() ? row->second : time_in(member(context, "libsodium_time"), 1);
    if (!reference)
        throw not_a_report("there is no row " + std::string(kReferenceRow) +
                           ", which changes are relative to");
    baseline.reference = *reference;
    return baseline;
}

}  // namespace edhs::bench
