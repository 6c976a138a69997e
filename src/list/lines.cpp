#include "list/lines.hpp"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>

namespace edhs::list {

Error Input::failure(std::uint64_t line, const std::string& cause, std::string hint) const {
    return Error(name + ": line " + std::to_string(line) + ": " + cause, std::move(hint));
}

LineReader::LineReader(Input input) : input_(std::move(input)) {
#ifdef F_SETPIPE_SZ
    // A wider pipe lets its writer go on while a batch is verified. If that is refused, it is only slower.
    if (input_.descriptor >= 0) fcntl(input_.descriptor, F_SETPIPE_SZ, 1 << 20);
#endif
}

Got LineReader::next(Line& line, Clock::time_point deadline) {
    std::size_t end = find_ending();
    for (; end == std::string::npos && !exhausted_; end = find_ending()) {
        check_length(buffer_.size());
        if (!fill(deadline)) return Got::nothing_yet;
    }
    if (start_ == buffer_.size()) return Got::end;
    end = std::min(end, buffer_.size());
    check_length(end);

    line = {std::string_view(buffer_).substr(start_, end - start_), number_++, buffer_offset_ + start_};
    while (line.text.ends_with('\r')) line.text.remove_suffix(1);
    searched_ = start_ = std::min(end + 1, buffer_.size());
    return Got::one;
}

std::size_t LineReader::find_ending() {
    // The first ending is CR alone if what follows it, and any more CRs, is not LF.
    for (; ending_ == 0 && searched_ < buffer_.size(); ++searched_) {
        const char character = buffer_[searched_];
        const bool after_return = searched_ > start_ && buffer_[searched_ - 1] == '\r';
        if (character == '\n' || (after_return && character != '\r')) {
            ending_ = character == '\n' ? '\n' : '\r';
            return buffer_.find(ending_, start_);
        }
    }
    const std::size_t end = std::string_view(buffer_).find(ending_, searched_);
    searched_ = buffer_.size();
    return end;
}

void LineReader::check_length(std::size_t end) const {
    if (end > start_ && buffer_[end - 1] == '\r') --end;
    if (end - start_ > kMaxLineSize) {
        throw input_.failure(number_, "the line is longer than the limit of 16 MiB",
                             "put a long message in a file, and name it in the field 'file'");
    }
    if (held_ && buffer_offset_ + end - held_->offset > kMaxLineSize) {
        throw input_.failure(held_->number, "the row is longer than the limit of 16 MiB",
                             "look for a quote that is not closed");
    }
}

bool LineReader::fill(Clock::time_point deadline) {
    if (input_.descriptor >= 0) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
        pollfd readable{input_.descriptor, POLLIN, 0};
        if (poll(&readable, 1, static_cast<int>(std::clamp<std::int64_t>(left, 0, 60000))) <= 0) return false;
    }
    const std::size_t spent = held_ ? held_->offset - buffer_offset_ : start_;
    buffer_.erase(0, spent);
    buffer_offset_ += spent;
    start_ -= spent;
    searched_ -= spent;

    const std::size_t size = input_.source.read(piece_);
    decoder_.decode(ByteView(piece_).first(size), buffer_);
    exhausted_ = size == 0;
    return true;
}

Line LineReader::release(const Line& last) {
    Line whole = *held_;
    whole.text = std::string_view(buffer_).substr(whole.offset - buffer_offset_,
                                                  last.offset + last.text.size() - whole.offset);
    held_.reset();
    return whole;
}

void LineReader::replay() {
    searched_ = start_ = held_->offset - buffer_offset_;
    number_ = held_->number;
    held_.reset();
}

std::optional<std::uint64_t> LineReader::extent() const {
    return input_.size ? std::optional(*input_.size / decoder_.unit_size()) : std::nullopt;
}

}  // namespace edhs::list
