#pragma once

#include <optional>

#include "edhs/files.hpp"

namespace edhs {

/// Makes a message readable more than once. A short stream is kept in memory; a long one is rewound, or, if
/// it cannot be, copied to an unlinked private file in TMPDIR.
class Rereadable {
public:
    /// With `Copy::always` a stream is never rewound, so every reading gives the same bytes.
    enum class Copy : std::uint8_t { if_needed, always };

    explicit Rereadable(Message message, Copy copy = Copy::if_needed);

    /// The message from its first byte. A stream that is rewound may differ from one call to the next.
    Message from_start();

private:
    void spool(Source& rest);

    Message message_;
    Bytes head_;
    std::optional<InputFile> spool_;
};

}  // namespace edhs
