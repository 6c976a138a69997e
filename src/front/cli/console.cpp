#include "cli/console.hpp"

#include <unistd.h>

#include <cstdio>

#include "edhs/files.hpp"
#include "edhs/text.hpp"
#include "system/descriptors.hpp"

namespace edhs::cli {
namespace {

/// A failure to write a diagnostic has nowhere to be reported.
void to_stderr(const std::string& text) { static_cast<void>(std::fputs(text.c_str(), stderr)); }

std::string duration_text(double seconds) {
    const auto whole = [](double value) { return std::to_string(static_cast<long long>(value) + 1); };
    if (seconds < 100) return whole(seconds) + " s";
    return seconds < 6000 ? whole(seconds / 60) + " min" : whole(seconds / 3600) + " h";
}

}  // namespace

void print(std::string_view text) { write_all(STDOUT_FILENO, bytes_of(text), "stdout"); }

void note(std::string_view text) { to_stderr("edhs: " + printable(text) + "\n"); }

void report(const Error& error) {
    note(std::string("error: ") + error.what());
    if (const std::string hint = hint_for(error); !hint.empty()) note("hint: " + hint);
}

Progress::Progress() : terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::update(std::string_view text, double fraction) {
    if (!terminal_) return;
    const Clock::time_point now = Clock::now();
    if (now - drawn_ < std::chrono::milliseconds(200)) return;
    drawn_ = now;
    std::string line = "\r\x1b[K" + printable(text);
    if (fraction > 0 && fraction <= 1) {
        const double spent = std::chrono::duration<double>(now - start_).count();
        line += ": " + std::to_string(static_cast<int>(100 * fraction)) + "%, about " +
                duration_text(spent * (1 - fraction) / fraction) + " left";
    }
    to_stderr(line);
    visible_ = true;
}

void Progress::clear() {
    if (visible_) to_stderr("\r\x1b[K");
    visible_ = false;
}

}  // namespace edhs::cli
