#pragma once

#include <string>
#include <vector>

#include "edhs/types.hpp"

namespace edhs {

/// Writes all of `bytes`, or throws an `Error` that speaks of `name`.
void write_all(int descriptor, ByteView bytes, std::string_view name);

/// Throws if `output` is the same regular file as one of `inputs`, under any name. "-" is stdout or stdin.
void refuse_to_overwrite(const std::string& output, const std::vector<std::string>& inputs);

struct OutputOptions {
    bool replace = true;  ///< Otherwise a file that exists is an error.
    bool secret = false;  ///< Mode 0600.
};

/// A file that appears whole at `commit`, or not at all, even if the process is killed: until then it has no
/// name, where the system allows that. "-" (stdout), open descriptors, devices and pipes are written
/// directly.
class OutputFile {
public:
    explicit OutputFile(const std::string& path, OutputOptions options = {});
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(ByteView bytes);
    void commit();

private:
    void open_staged(unsigned mode);

    std::string name_;       // As the user gave it.
    std::string target_;     // With symbolic links resolved; empty when written directly.
    std::string temporary_;  // The staged file's name, while it has one.
    bool replace_;
    int descriptor_ = -1;
};

/// Opens, writes and commits.
void write_file(const std::string& path, ByteView bytes, OutputOptions options = {});

}  // namespace edhs
