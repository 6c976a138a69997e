#include "ticket/image_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/text.hpp"
#include "edhs/files.hpp"
#include "system/descriptors.hpp"
#include "ticket/file_names.hpp"

namespace edhs::ticket {
namespace {

void make_folders(const std::string& prefix) {
    for (std::size_t end = prefix.find('/', 1); end != std::string::npos; end = prefix.find('/', end + 1)) {
        const std::string folder = prefix.substr(0, end);
        if (mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) {
            throw system_failure(ErrorKind::write, "make the folder", folder);
        }
    }
}

bool holds_exactly(const std::string& path, ByteView image) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) return false;
    InputFile file(descriptor, path);
    return file.size() == image.size() && std::ranges::equal(file.read_all(image.size(), "image"), image);
}

}  // namespace

ImageFolder::ImageFolder(const ImageOptions& options)
    : options_(options),
      prefix_(options.folder + (options.folder.ends_with('/') ? "" : "/")),
      suffix_("." + std::string(kImageFormatNames[static_cast<std::size_t>(options.format)])) {
    if (options.folder.empty()) {
        throw Error(ErrorKind::bad_argument, "the name of the images' folder is empty", "name a folder");
    }
}

std::variant<std::string, Error> ImageFolder::claim(const PackedRecord& record) {
    const std::string name = record.id ? record.id->text : std::to_string(record.line);
    if (const std::string_view flaw = flaw_of_name(name, suffix_.size()); !flaw.empty()) {
        return Error(ErrorKind::malformed, "the id is no plain file name: " + std::string(flaw),
                     "it names the image; choose another");
    }
    const std::optional<std::uint64_t> earlier =
        names_.claim(FirstLines::print_of(bytes_of(without_case(name))), record.line);
    if (!earlier) return prefix_ + name + suffix_;
    return Error(ErrorKind::malformed,
                 "line " + std::to_string(*earlier) + " already used the name " + quoted_text(name) +
                     ", in this or another case",
                 "the id names the image, so each record needs its own");
}

std::optional<Error> ImageFolder::put(const std::string& path, ByteView image) {
    if (!std::exchange(is_made_, true)) make_folders(prefix_);
    struct stat old {};
    if (lstat(path.c_str(), &old) == 0) {
        if (S_ISREG(old.st_mode) && holds_exactly(path, image)) return std::nullopt;
        if (S_ISDIR(old.st_mode)) return Error(ErrorKind::exists, path + " is a folder", "move it away");
    }
    try {
        // Waiting for the disk would take longer than all the rest, and a run can be repeated.
        write_file(path, image, {.replace = options_.replace, .follow_links = false, .durable = false});
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::exists) throw;
        return Error(ErrorKind::exists, path + " exists already, and is not this record's image");
    }
    return std::nullopt;
}

}  // namespace edhs::ticket
