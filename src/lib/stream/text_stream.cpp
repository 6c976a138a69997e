#include "stream/text_stream.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <cstring>

#include "base/saved_text.hpp"
#include "edhs/files.hpp"

namespace edhs {

ListInput::ListInput(InputFile& file)
    : source(file), name(file.name()), size(file.size()), descriptor(size ? -1 : file.descriptor()) {}

namespace stream {
namespace {

constexpr std::size_t kPieceSize = std::size_t{64} << 10;

bool is_ascii_text(char each) { return (each >= ' ' && each <= '~') || each == '\r' || each == '\n'; }

}  // namespace

Error at_line(const ListInput& input, std::uint64_t line, const Error& error) {
    return error.in(input.name + ": line " + std::to_string(line));
}

TextStream::TextStream(ListInput input, Expect expect) : input_(std::move(input)), expect_(expect) {
#ifdef F_SETPIPE_SZ
    // A wider pipe lets its writer go on while a batch is verified. If that is refused, it is only slower.
    if (input_.descriptor >= 0) fcntl(input_.descriptor, F_SETPIPE_SZ, 1 << 20);
#endif
}

void TextStream::drop(std::size_t size) {
    size_ -= size;
    if (size > 0) std::memmove(buffer_.data(), buffer_.data() + size, size_);
}

bool TextStream::read(Clock::time_point deadline) {
    if (input_.descriptor >= 0) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
        pollfd readable{input_.descriptor, POLLIN, 0};
        if (poll(&readable, 1, static_cast<int>(std::clamp<std::int64_t>(left, 0, 60000))) <= 0) return false;
    }
    buffer_.resize(std::max(buffer_.size(), size_ + kPieceSize));
    std::span piece(reinterpret_cast<std::uint8_t*>(buffer_.data() + size_), kPieceSize);
    piece = piece.first(input_.source.read(piece));
    if (bytes_read_ == 0 && expect_ == Expect::ascii) {
        const std::string start = decode_text(piece.first(std::min<std::size_t>(piece.size(), 6)));
        if (start.size() < 2 || !std::ranges::all_of(start, is_ascii_text)) {
            std::string ignored;
            decoder_.decode(bytes_of("  "), ignored);  // This settles it on UTF-8.
        }
    }
    bytes_read_ += piece.size();
    ended_ = piece.empty();
    if (ended_ && bytes_read_ < input_.size.value_or(0)) {
        throw Error(ErrorKind::changed,
                    input_.name + " shrank while it was read: it had " + std::to_string(*input_.size) +
                        " bytes, and ended after " + std::to_string(bytes_read_),
                    "use a copy, or wait until nothing rewrites it");
    }
    if (decoder_.unit_size() == 1) {  // UTF-8 is where it belongs already.
        size_ += piece.size();
    } else {
        const Bytes saved(piece.begin(), piece.end());
        buffer_.resize(size_);
        decoder_.decode(saved, buffer_);
        size_ = buffer_.size();
    }
    return true;
}

std::uint64_t TextStream::size_in_input(std::string_view text) const {
    if (decoder_.unit_size() == 1) return text.size();
    std::uint64_t units = 0;
    for (const std::uint8_t byte : bytes_of(text)) {  // Only four bytes of UTF-8 stand for two units.
        units += byte >> 6 == 0b10 ? 0U : byte >> 3 == 0b11110 ? 2U : 1U;
    }
    return 2 * units;
}

}  // namespace stream
}  // namespace edhs
