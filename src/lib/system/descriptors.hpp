// File descriptors, and the errors of calls on them.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "edhs/error.hpp"
#include "edhs/types.hpp"

namespace edhs {

/// Owns an open descriptor, or none if it is negative.
class Descriptor {
public:
    explicit Descriptor(int number = -1) noexcept : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    explicit operator bool() const noexcept { return number_ >= 0; }
    [[nodiscard]] int get() const noexcept { return number_; }
    int release() noexcept { return std::exchange(number_, -1); }

private:
    int number_;
};

/// An `Error` that reads "cannot ACTION NAME: " and then the cause that errno gives.
Error system_failure(ErrorKind kind, std::string_view action, std::string_view name, std::string hint = {});

inline Error write_failure(std::string_view name) { return system_failure(ErrorKind::write, "write", name); }

/// The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for.
std::optional<int> descriptor_named(std::string_view path);

/// Writes the start of `bytes`, waiting until that is possible, and returns how much. Throws as `write_all`
/// does.
std::size_t write_some(int descriptor, ByteView bytes, std::string_view name);

/// Writes all of `bytes`, or throws an `Error` that speaks of `name`.
void write_all(int descriptor, ByteView bytes, std::string_view name);

/// Throws if `output` is the same regular file as one of `inputs`, under any name.
void refuse_to_overwrite(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace edhs
