#include "sign/rereadable.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

#include "system/descriptors.hpp"

namespace edhs {
namespace {

constexpr std::size_t kLongestInMemory = 1 << 20;

int open_unlinked(const std::string& folder) {
#ifdef O_TMPFILE
    const int nameless = open(folder.c_str(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    if (nameless >= 0) return nameless;
#endif
    std::string path = folder + "/edhs-XXXXXX";
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0) {
        throw system_failure(ErrorKind::write, "create a temporary file in", folder,
                             "set TMPDIR to a folder with room for the message");
    }
    unlink(path.c_str());
    return descriptor;
}

}  // namespace

Rereadable::Rereadable(Message message, Copy copy) : message_(message) {
    Source* source = message.source();
    if (source == nullptr) return;
    std::array<std::uint8_t, 32768> buffer;
    while (head_.size() <= kLongestInMemory) {
        const std::size_t size = source->read(buffer);
        if (size == 0) {
            message_ = head_;
            return;
        }
        head_.insert(head_.end(), buffer.data(), buffer.data() + size);
    }
    if (copy == Copy::always || !source->rewind()) spool(*source);
}

void Rereadable::spool(Source& rest) {
    const char* variable = std::getenv("TMPDIR");
    const std::string folder = variable != nullptr && *variable != '\0' ? variable : "/tmp";
    InputFile& file = spool_.emplace(open_unlinked(folder), "the message's copy in " + folder + " (TMPDIR)");
    const auto copy = [&](ByteView piece) { write_all(file.descriptor(), piece, file.name()); };
    copy(head_);
    Message(rest).feed(copy);
    message_ = file;
}

Message Rereadable::from_start() {
    if (message_.source() != nullptr && !message_.source()->rewind()) {
        throw Error(ErrorKind::read, "the message cannot be read a second time");
    }
    return message_;
}

}  // namespace edhs
