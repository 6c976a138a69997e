#pragma once

#include <array>
#include <functional>

#include "cli/command.hpp"

namespace edhs::cli {

/// Tells when files have been changed, replaced or removed. Make it before they are first read.
class FileWatch {
public:
    explicit FileWatch(Texts paths);

    /// Whether any has changed since the last call. Throws `Error` if so, and they should not be read again:
    /// a pipe is among them, or one has become empty, as a file does while it is being written.
    [[nodiscard]] bool has_changed();

private:
    struct Stamp {
        bool is_stream = false;
        std::uint64_t size = 0;
        std::array<std::uint64_t, 2> identity{};
        std::int64_t changed = 0;  // Nanoseconds.

        friend bool operator==(const Stamp&, const Stamp&) = default;
    };

    static Stamp stamp_of(const std::string& path);
    static Stamp settled_stamp_of(const std::string& path);

    Texts paths_;
    std::vector<Stamp> stamps_;
    std::vector<bool> had_content_;
};

/// Calls `read(path)` for each of `paths` that is a regular file, and goes on after any `Error`.
void read_each_file(const Texts& paths, const std::function<void(const std::string& path)>& read);

}  // namespace edhs::cli
