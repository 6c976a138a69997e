#include "list/claims.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "list/jws.hpp"
#include "stream/json.hpp"

namespace edhs::list {
namespace {

using stream::Member;

constexpr double kEndOfYear9999 = 253402300799;

/// A JSON number, which is nearly always whole. Not every C++ library has `from_chars` for the others.
std::optional<double> number_in(std::string_view text) {
    std::int64_t whole = 0;
    const auto [stop, problem] = std::from_chars(text.data(), text.data() + text.size(), whole);
    if (problem == std::errc{} && stop == text.data() + text.size()) return static_cast<double>(whole);
    if (text.find_first_not_of("0123456789+-.eE") != text.npos) return std::nullopt;
    const auto number = nlohmann::json::parse(text, nullptr, false);
    return number.is_number() ? std::optional(number.get<double>()) : std::nullopt;
}

Time time_of(double seconds) {
    return Time(std::chrono::seconds(
        static_cast<std::int64_t>(std::clamp(seconds, -kEndOfYear9999, kEndOfYear9999 + 1))));
}

/// The first whole second that is not before the date.
std::optional<Time> date_of(stream::Members claims, std::string_view name) {
    const Member* date = find_member(claims, name);
    if (date == nullptr) return std::nullopt;
    const std::optional<double> seconds =
        date->kind == Member::Kind::number ? number_in(date->text) : std::nullopt;
    if (seconds) return time_of(std::ceil(*seconds));
    throw Error(ErrorKind::malformed, "the claim " + quoted_text(name) + " is not a number of seconds");
}

bool holds(const Member& claim, std::string_view value) {
    const auto equals = [value](const Member& each) {
        return each.kind != Member::Kind::container && each.kind != Member::Kind::null && each.text == value;
    };
    if (claim.kind != Member::Kind::container || !claim.text.starts_with('[')) return equals(claim);
    stream::ParsedRow items;
    stream::parse_json_container(claim.text, items);
    return std::ranges::any_of(items.members, equals);
}

}  // namespace

std::string objection_to(stream::Members claims, std::span<const RequiredClaim> required, Time at) {
    const std::optional<Time> expiry = date_of(claims, "exp"), start = date_of(claims, "nbf");
    if (expiry && at >= *expiry) return "the token expired at " + format_time(*expiry);
    if (start && at < *start) return "the token is not valid until " + format_time(*start);
    for (const auto& [name, value] : required) {
        const Member* claim = find_member(claims, name);
        if (claim == nullptr) return "the token has no claim " + quoted_text(name);
        if (!holds(*claim, value))
            return "the claim " + quoted_text(name) + " is " + quoted_text(claim->text) + ", not " +
                   quoted_text(value);
    }
    return {};
}

Time parse_time_of_use(std::string_view text) {
    const std::optional<double> seconds = number_in(text);
    if (!seconds) return parse_time(text);
    // Hardly a time before 1974, but 20311231, a year, or a spreadsheet's count of days.
    const bool is_date = *seconds >= 1900 && *seconds < 1e8;
    if (!is_date && *seconds >= 0 && *seconds <= kEndOfYear9999) return time_of(std::floor(*seconds));
    throw Error(
        ErrorKind::malformed, quoted_text(text) + " is no time in seconds since 1970",
        is_date ? "write a date as 2031-12-31T00:00:00Z" : "if it is in milliseconds, divide it by 1000");
}

}  // namespace edhs::list
