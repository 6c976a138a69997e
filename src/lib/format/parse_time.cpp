#include "format/parse_time.hpp"

#include <algorithm>
#include <ctime>

#include "base/text.hpp"
#include "edhs/error.hpp"

namespace edhs {
namespace {

/// Whether `text` is `layout` with a digit for each 0, in either case.
bool has_layout(std::string_view text, std::string_view layout) {
    return std::ranges::equal(text, layout, [](char c, char wanted) {
        if (wanted == '0') return c >= '0' && c <= '9';
        return c == wanted || (wanted >= 'A' && c == wanted - 'A' + 'a');
    });
}

/// strptime alone would take 30 February.
std::optional<std::tm> calendar_time(std::string_view text, const char* format) {
    std::tm fields{};
    const std::string terminated(text);
    const char* end = strptime(terminated.c_str(), format, &fields);
    const std::chrono::year_month_day day{std::chrono::year(1900 + fields.tm_year),
                                          std::chrono::month(static_cast<unsigned>(fields.tm_mon + 1)),
                                          std::chrono::day(static_cast<unsigned>(fields.tm_mday))};
    if (end == nullptr || *end != '\0' || !day.ok()) return std::nullopt;
    return fields;
}

std::optional<Time> parse_rfc3339(std::string_view text) {
    const std::string_view head = text.substr(0, 19);
    if (!has_layout(head, "0000-00-00T00:00:00") && !has_layout(head, "0000-00-00 00:00:00")) {
        return std::nullopt;
    }
    std::string_view zone = text.substr(head.size());
    if (has_layout(zone.substr(0, 2), ".0")) {
        zone.remove_prefix(std::min(zone.find_first_not_of("0123456789", 1), zone.size()));
    }
    const bool utc = has_layout(zone, "Z");
    if (!utc && !has_layout(zone, "+00:00") && !has_layout(zone, "-00:00")) return std::nullopt;
    std::string plain(head);
    plain[10] = 'T';
    std::optional<std::tm> fields = calendar_time(plain, "%Y-%m-%dT%H:%M:%S");
    const int hours = utc ? 0 : std::stoi(std::string(zone.substr(1, 2)));
    const int minutes = utc ? 0 : std::stoi(std::string(zone.substr(4)));
    if (!fields || hours > 23 || minutes > 59) return std::nullopt;
    const std::chrono::minutes offset(60 * hours + minutes);
    return Time(std::chrono::seconds(timegm(&*fields))) + (zone.starts_with('-') ? offset : -offset);
}

}  // namespace

Time parse_time(std::string_view text) {
    if (const std::optional<Time> time = parse_rfc3339(text)) return *time;
    throw Error(ErrorKind::malformed, quoted_text(text) + " is not a time in RFC 3339's form",
                "write it with its zone, as in 2031-05-17T18:00:00Z or 2031-05-17T20:00:00+02:00");
}

std::optional<Time> parse_ssh_time(std::string_view text) {
    std::string digits(text.substr(0, text.find_first_not_of("0123456789")));
    const std::string_view zone = text.substr(digits.size());
    const bool utc = has_layout(zone, "Z") || has_layout(zone, "UTC");
    if (!utc && !zone.empty()) return std::nullopt;
    if (digits.size() != 8 && digits.size() != 12 && digits.size() != 14) return std::nullopt;
    digits.resize(14, '0');
    for (const std::size_t at : {12U, 10U, 8U, 6U, 4U}) digits.insert(at, "-");
    std::optional<std::tm> fields = calendar_time(digits, "%Y-%m-%d-%H-%M-%S");
    if (!fields) return std::nullopt;
    const std::time_t seconds = utc ? timegm(&*fields) : std::mktime(&*fields);
    if (seconds <= 0) return std::nullopt;  // OpenSSH keeps 0 for "no limit".
    return Time(std::chrono::seconds(seconds));
}

}  // namespace edhs
