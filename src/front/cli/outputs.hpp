// What commands do about the files that they write.
#pragma once

#include "cli/command.hpp"
#include "edhs/files.hpp"

namespace edhs::cli {

/// Throws if two of `inputs` are stdin, or if `output` would replace one of them, or a key.
void check_paths(const Texts& inputs, const std::string& output);
/// The same for a bare signature, which also replaces none that names its key.
void check_signature_paths(const Texts& inputs, const std::string& output);

/// Ends a run that wrote `count` records to `file`. An older file is replaced only if the run is `complete`;
/// otherwise it is kept, and a note says where the new records are. No records make no file.
void commit_records(OutputFile& file, std::uint64_t count, bool complete);

/// An `OutputFile` for a message that someone else wrote. A terminal gets it as printable lines, so that it
/// cannot steer the display; anything else gets the exact bytes.
class MessageOutput {
public:
    explicit MessageOutput(const std::string& path);

    void write(ByteView piece);
    void commit();

private:
    void show(std::size_t size);

    OutputFile file_;
    std::string pending_;  // For a terminal: the last line so far, which may end within a character.
};

}  // namespace edhs::cli
