// Results go to stdout and everything else to stderr.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "edhs/error.hpp"

namespace edhs::cli {

/// Writes `text` to stdout as it is, unbuffered; throws `Error` if that fails.
void print(std::string_view text);

/// Writes "edhs: TEXT" to stderr, as one printable line.
void note(std::string_view text);

/// The error's own hint, and then the flag or command that its remedy or its kind calls for. May be empty.
std::string hint_for(const Error& error);

/// Writes the error and its hint to stderr.
void report(const Error& error);

/// Runs `step`, and puts `name` before the text of an `Error` that it throws.
template <class Step>
auto naming(const std::string& name, Step&& step) {
    try {
        return step();
    } catch (const Error& error) {
        throw error.in(name);
    }
}

/// Runs `step`. An `Error` of `kind` that it throws gets `hint`, where only this command knows the remedy.
template <class Step>
auto hinting(ErrorKind kind, const std::string& hint, Step&& step) {
    try {
        return step();
    } catch (const Error& error) {
        if (error.kind() != kind) throw;
        throw Error(kind, error.what(), hint);
    }
}

/// A status line for long work, drawn only if stderr is a terminal, and wiped at the end. Not thread-safe.
class Progress {
public:
    Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { clear(); }

    /// Shows `text` a few times a second at most. A `fraction` above 0 adds a percentage and the time left.
    void update(std::string_view text, double fraction = 0);
    /// Wipes the line, so that other output can take its place.
    void clear();

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
    Clock::time_point drawn_ = start_;
    bool terminal_;
    bool visible_ = false;
};

}  // namespace edhs::cli
