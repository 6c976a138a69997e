#pragma once

#include <optional>

#include "base/input_file.hpp"

namespace edhs {

/// Makes a message readable more than once. A short stream is kept in memory; a long one is rewound, or, if
/// it cannot be, copied to an unlinked private file in TMPDIR.
class Rereadable {
public:
    explicit Rereadable(Message message);

    /// The message from its first byte. If that is a stream, it may differ from one call to the next.
    Message from_start();

private:
    void spool(Source& rest);

    Message message_;
    Bytes head_;
    std::optional<InputFile> spool_;
};

}  // namespace edhs
