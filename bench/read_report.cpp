#include <nlohmann/json.hpp>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "bench/report.hpp"
#include "edhs/error.hpp"
#include "edhs/files.hpp"

namespace edhs::bench {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMaxReportBytes = std::size_t{4} << 20;
constexpr std::size_t kMaxRowName = 200;
constexpr std::size_t kMaxContextBytes = 65536;

Error not_a_report(const std::string& cause) {
    return Error(ErrorKind::malformed, cause, "save a report with `edhs bench --json > FILE`");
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

std::vector<Timing> timings_in(const Json& rows) {
    std::vector<Timing> timings;
    std::map<std::string, std::size_t> places;
    for (const Json& row : rows) {
        if (member(row, "run_type") == "aggregate") continue;
        if (!member(row, "name").is_string()) throw not_a_report("a benchmark has no name");
        const auto& name = member(row, "name").get_ref<const std::string&>();
        if (name.size() > kMaxRowName) throw not_a_report("the name " + quoted_text(name) + " is too long");
        const double time = row_time(row, name);
        const auto [place, is_new] = places.try_emplace(name, timings.size());
        if (is_new) timings.push_back({name, time, 0});
        Timing& timing = timings[place->second];
        timing.nanoseconds = std::min(timing.nanoseconds, time);
        if (const Json& count = member(row, "iterations"); count.is_number_unsigned())
            timing.operations += count.get<std::uint64_t>();
    }
    return timings;
}

}  // namespace

Report parse_report(ByteView file) {
    const Json document = parse_json(decode_text(file));
    const Json& rows = member(document, "benchmarks");
    if (!rows.is_array()) throw not_a_report("there is no \"benchmarks\" list");
    std::vector<Timing> timings = timings_in(rows);

    const Json& context = member(document, "context");
    const auto row = std::ranges::find(timings, kReferenceRow, &Timing::name);
    const std::optional<double> reference =
        row != timings.end() ? row->nanoseconds : time_in(member(context, "libsodium_time"), 1);
    if (!reference)
        throw not_a_report("there is no row " + std::string(kReferenceRow) +
                           ", which changes are relative to");

    const Json& backend = member(context, "backend");
    std::string context_text = context.is_object() ? context.dump() : "{}";
    if (context_text.size() > kMaxContextBytes) throw not_a_report("the context is too long");
    return {{std::move(timings), *reference},
            backend.is_string() ? backend.get<std::string>() : "",
            std::move(context_text)};
}

Report read_report(const std::string& path) {
    InputFile file(path);
    const Bytes text = file.read_all(kMaxReportBytes, "benchmark report");
    try {
        return parse_report(text);
    } catch (const Error& error) {
        throw Error(error.kind(), file.name() + ": " + error.what(), error.hint());
    }
}

}  // namespace edhs::bench
