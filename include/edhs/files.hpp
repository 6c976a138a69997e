// Reading files and pipes, and writing files so that nothing is lost. The path "-" is stdin or stdout.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "edhs/error.hpp"
#include "edhs/message.hpp"
#include "edhs/secret.hpp"

namespace edhs {

/// A file, a pipe or stdin, read without a buffer of its own.
class InputFile final : public Source {
public:
    /// Opens `path`. Refuses a directory.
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
    /// The same, read straight into guarded memory.
    Secret read_secret(std::size_t limit, std::string_view what);

    /// The path, or "stdin".
    [[nodiscard]] const std::string& name() const noexcept { return name_; }
    [[nodiscard]] int descriptor() const noexcept { return descriptor_; }
    /// The bytes from where reading began to the end, for a regular file.
    [[nodiscard]] std::optional<std::uint64_t> size() const noexcept { return size_; }

private:
    template <class Buffer>
    Buffer read_rest(std::size_t limit, std::string_view what);

    int descriptor_;
    std::string name_;
    std::int64_t start_ = 0;
    std::optional<std::uint64_t> size_;
};

struct OutputOptions {
    bool replace = true;       ///< Otherwise a file that exists is an error.
    bool secret = false;       ///< Only its owner may read it.
    bool follow_links = true;  ///< Otherwise a symbolic link, device or pipe counts as a file that exists.
    bool durable = true;       ///< Its content reaches the disk before it gets its name.
};

class StagedFile;

/// A file that appears whole at `commit`, or not at all, even if the process is killed. It takes over the
/// mode and owner of a file that it replaces, and never replaces an SQLite database. Stdout, open
/// descriptors, devices and pipes are written directly.
///
/// While a secret has a temporary name, the calling thread's signals wait; so one thread must do all the
/// work.
class OutputFile {
public:
    explicit OutputFile(const std::string& path, OutputOptions options = {});
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    [[nodiscard]] bool is_terminal() const noexcept;

    void write(ByteView bytes);
    void commit();
    /// Commits the result of work that partly failed. An older file is kept, and the result is then a new
    /// file beside it, whose path is returned: NAME.partial, or NAME.partial2 and so on.
    [[nodiscard]] std::optional<std::string> commit_partial();

private:
    std::unique_ptr<StagedFile> staged_;
};

/// Opens, writes and commits.
void write_file(const std::string& path, ByteView bytes, OutputOptions options = {});

}  // namespace edhs
