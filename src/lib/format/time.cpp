// Written out, since WebAssembly has neither a calendar in <chrono> nor a gmtime without JavaScript.
#include <algorithm>

#include "edhs/keys.hpp"

namespace edhs {

std::string format_time(Time time) {
    constexpr std::int64_t kDay = 86400, kYear1 = -62135596800, kYear10000 = 253402300800;
    const std::int64_t seconds =
        std::clamp<std::int64_t>(time.time_since_epoch().count(), kYear1, kYear10000 - 1) - kYear1;

    // 400 years have 146,097 days, whichever they are.
    std::int64_t day = seconds / kDay % 146097, year = 1 + seconds / kDay / 146097 * 400, month = 0;
    const auto leap_day = [&] { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 1 : 0; };
    for (; day >= 365 + leap_day(); ++year) day -= 365 + leap_day();
    const int lengths[] = {31, 28 + leap_day(), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    for (; day >= lengths[month]; ++month) day -= lengths[month];

    const auto two_digits = [](std::int64_t number) { return std::to_string(100 + number % 100).substr(1); };
    return two_digits(year / 100) + two_digits(year) + "-" + two_digits(month + 1) + "-" +
           two_digits(day + 1) + "T" + two_digits(seconds % kDay / 3600) + ":" +
           two_digits(seconds / 60 % 60) + ":" + two_digits(seconds % 60) + "Z";
}

}  // namespace edhs
