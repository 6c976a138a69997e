#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "edhs/error.hpp"
#include "edhs/message.hpp"

namespace edhs {

/// An `Error` that reads "cannot ACTION NAME: " and then the cause that errno gives.
Error system_failure(std::string_view action, std::string_view name, std::string hint = {});

/// The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for.
std::optional<int> descriptor_named(std::string_view path);

/// A file, a pipe or stdin, read without a buffer of its own.
class InputFile final : public Source {
public:
    /// Opens `path`; "-" is stdin. Refuses a directory.
    explicit InputFile(const std::string& path);
    /// Takes over an open descriptor.
    InputFile(int descriptor, std::string name);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile() override;

    std::size_t read(std::span<std::uint8_t> buffer) override;
    /// Works on regular files, and returns to where reading began, which for stdin may not be byte 0.
    bool rewind() override;

    /// All that is left. Throws as soon as that is over `limit` bytes, calling the content a `what`.
    Bytes read_all(std::size_t limit, std::string_view what);

    /// The path, or "stdin".
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] int descriptor() const noexcept { return descriptor_; }
    /// The bytes from where reading began to the end, for a regular file.
    [[nodiscard]] std::optional<std::uint64_t> size() const noexcept { return size_; }

private:
    int descriptor_;
    std::string name_;
    off_t start_ = 0;
    std::optional<std::uint64_t> size_;
};

}  // namespace edhs
