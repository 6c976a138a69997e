#include "edhs/files.hpp"
#include "system/paths.hpp"
#include "system/staged_file.hpp"

namespace edhs {

OutputFile::OutputFile(const std::string& path, OutputOptions options)
    : staged_(std::make_unique<StagedFile>(path, options)) {}

OutputFile::~OutputFile() = default;

bool OutputFile::is_terminal() const noexcept { return staged_->is_terminal(); }

void OutputFile::write(ByteView bytes) { staged_->write(bytes); }

void OutputFile::commit() {
    staged_->flush();
    staged_->give_name();
}

std::optional<std::string> OutputFile::commit_partial() {
    const Destination& destination = staged_->destination();
    if (!destination.old || destination.old->st_size == 0) {
        commit();
        return std::nullopt;
    }
    staged_->flush();
    // Beside the file itself, since a link to it may be on another file system.
    const std::string& kept = is_link(destination.name) ? destination.path : destination.name;
    std::string path = kept + ".partial";
    for (unsigned number = 2; !staged_->give_free_name(path); ++number)
        path = kept + ".partial" + std::to_string(number);
    return path;
}

void write_file(const std::string& path, ByteView bytes, OutputOptions options) {
    OutputFile file(path, options);
    file.write(bytes);
    file.commit();
}

}  // namespace edhs
