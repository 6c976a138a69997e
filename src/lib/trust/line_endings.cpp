#include "trust/line_endings.hpp"

#include "edhs/types.hpp"

namespace edhs {
namespace {

constexpr std::size_t kLongestHinted = 65536;

std::string with_line_ends(std::string_view text, std::string_view ending) {
    std::string changed;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i).starts_with("\r\n")) continue;
        changed += text[i] == '\n' ? ending : text.substr(i, 1);
    }
    return changed;
}

}  // namespace

ShortCopy::ShortCopy(Message message) : message_(message) { keep(message.bytes()); }

std::size_t ShortCopy::read(std::span<std::uint8_t> buffer) {
    const std::size_t size = message_.source()->read(buffer);
    keep(buffer.first(size));
    return size;
}

void ShortCopy::keep(ByteView piece) {
    if (copy_ && copy_->size() + piece.size() > kLongestHinted) copy_.reset();
    if (copy_) copy_->append(text_of(piece));
}

std::string line_ending_hint(const std::string& message, const std::function<bool(ByteView)>& verifies) {
    const std::size_t ending = message.ends_with("\r\n") ? 2 : message.ends_with('\n') ? 1 : 0;
    const std::pair<std::string, const char*> guesses[] = {
        {message.substr(0, message.size() - ending), "without its final newline"},
        {message + "\n", "with a final newline"},
        {message + "\r\n", "with a final newline, as CRLF"},
        {with_line_ends(message, "\n"), "with LF line endings in the place of CRLF"},
        {with_line_ends(message, "\r\n"), "with CRLF line endings in the place of LF"},
    };
    for (const auto& [guess, change] : guesses) {
        if (guess == message || !verifies(bytes_of(guess))) continue;
        return std::string("the message would verify ") + change + "; its exact bytes are what is signed";
    }
    return {};
}

}  // namespace edhs
