#include "list/lines.hpp"

#include <algorithm>

namespace edhs::list {

Got LineReader::next(Row& line, Clock::time_point deadline) {
    std::size_t end = find_ending();
    for (; end == std::string::npos && !stream_.has_ended(); end = find_ending()) {
        check_length(buffer_.size());
        if (!fill(deadline)) return Got::nothing_yet;
    }
    if (next_.in_buffer == buffer_.size()) return Got::end;
    end = std::min(end, buffer_.size());
    check_length(end);

    last_ = next_;
    searched_ = std::min(end + 1, buffer_.size());
    const std::string_view whole(buffer_.data() + last_.in_buffer, searched_ - last_.in_buffer);
    next_ = {searched_, last_.in_input + stream_.size_in_input(whole), last_.number + 1};
    line = {text_between(last_, end), last_.number, last_.in_input};
    return Got::one;
}

std::size_t LineReader::find_ending() {
    // The first ending is CR alone if what follows it, and any more CRs, is not LF.
    for (; ending_ == 0 && searched_ < buffer_.size(); ++searched_) {
        const char character = buffer_[searched_];
        const bool after_return = searched_ > next_.in_buffer && buffer_[searched_ - 1] == '\r';
        if (character == '\n' || (after_return && character != '\r')) {
            ending_ = character == '\n' ? '\n' : '\r';
            return buffer_.find(ending_, next_.in_buffer);
        }
    }
    const std::size_t end = std::string_view(buffer_).find(ending_, searched_);
    searched_ = buffer_.size();
    return end;
}

std::string_view LineReader::text_between(const Place& from, std::size_t end) const {
    std::string_view text(buffer_.data() + from.in_buffer, end - from.in_buffer);
    while (text.ends_with('\r')) text.remove_suffix(1);
    return text;
}

void LineReader::check_length(std::size_t end) const {
    if (end - next_.in_buffer <= kMaxLineSize) return;
    if (end - next_.in_buffer == kMaxLineSize + 1 && buffer_[end - 1] == '\r') return;
    throw at_line(stream_.input(), next_.number,
                  {ErrorKind::limit, "the line is longer than the limit of 16 MiB",
                   "put a long message in a file, and name it in the field 'file'"});
}

bool LineReader::fill(Clock::time_point deadline) {
    const std::size_t spent = held_.value_or(next_).in_buffer;
    buffer_.erase(0, spent);
    if (held_) held_->in_buffer = 0;
    next_.in_buffer -= spent;
    searched_ -= spent;
    return stream_.read(buffer_, deadline);
}

Row LineReader::held() const {
    const std::size_t end = next_.in_buffer - (buffer_[next_.in_buffer - 1] == ending_ ? 1 : 0);
    return {text_between(*held_, end), held_->number, held_->in_input};
}

void LineReader::replay() {
    next_ = *held_;
    searched_ = next_.in_buffer;
    held_.reset();
}

}  // namespace edhs::list
