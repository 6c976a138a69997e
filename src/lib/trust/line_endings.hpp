// The usual reason why an honest signature fails: an editor, git or `echo` has changed the message's line
// ends.
//
// Trying other line ends is kept because no library can do it for us, and nothing else can tell the user: the
// change is invisible, and looks just like a forgery. It runs only once the verdict is "invalid", on short
// messages, and what it gives is a hint's text, never a verdict.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "edhs/message.hpp"

namespace edhs {

/// Passes a message on, and keeps a copy while it is short.
class ShortCopy final : public Source {
public:
    explicit ShortCopy(Message message);

    /// What to read in the message's place.
    Message message() { return message_.source() != nullptr ? Message(*this) : message_; }
    /// The copy, once that has been read.
    std::optional<std::string> take() { return std::move(copy_); }

private:
    std::size_t read(std::span<std::uint8_t> buffer) override;
    void keep(ByteView piece);

    Message message_;
    std::optional<std::string> copy_{std::in_place};
};

/// A hint if some change to the line ends of `message` gives one that `verifies`; otherwise empty.
std::string line_ending_hint(const std::string& message, const std::function<bool(ByteView)>& verifies);

}  // namespace edhs
