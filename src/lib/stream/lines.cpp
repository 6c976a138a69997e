#include "stream/lines.hpp"

#include <algorithm>

namespace edhs::stream {

Got LineReader::next(Row& line, Clock::time_point deadline) {
    std::size_t end = find_ending();
    for (; end == std::string::npos && !stream_.has_ended(); end = find_ending()) {
        check_length(stream_.text().size());
        if (!fill(deadline)) return Got::nothing_yet;
    }
    if (next_.in_text == stream_.text().size()) return Got::end;
    end = std::min(end, stream_.text().size());
    check_length(end);

    last_ = next_;
    searched_ = std::min(end + 1, stream_.text().size());
    const std::string_view whole(stream_.text().data() + last_.in_text, searched_ - last_.in_text);
    next_ = {searched_, last_.in_input + stream_.size_in_input(whole), last_.number + 1};
    line = {text_between(last_, end), last_.number, last_.in_input};
    return Got::one;
}

std::size_t LineReader::find_ending() {
    // The first ending is CR alone if what follows it, and any more CRs, is not LF.
    for (; ending_ == 0 && searched_ < stream_.text().size(); ++searched_) {
        const char character = stream_.text()[searched_];
        const bool after_return = searched_ > next_.in_text && stream_.text()[searched_ - 1] == '\r';
        if (character == '\n' || (after_return && character != '\r')) {
            ending_ = character == '\n' ? '\n' : '\r';
            return stream_.text().find(ending_, next_.in_text);
        }
    }
    const std::size_t end = stream_.text().find(ending_, searched_);
    searched_ = stream_.text().size();
    return end;
}

std::string_view LineReader::text_between(const Place& from, std::size_t end) const {
    std::string_view text(stream_.text().data() + from.in_text, end - from.in_text);
    while (text.ends_with('\r')) text.remove_suffix(1);
    return text;
}

void LineReader::check_length(std::size_t end) const {
    if (end - next_.in_text <= kMaxLineSize) return;
    if (end - next_.in_text == kMaxLineSize + 1 && stream_.text()[end - 1] == '\r') return;
    throw at_line(stream_.input(), next_.number,
                  {ErrorKind::limit, "the line is longer than the limit of 16 MiB",
                   "put long content in a file, and name it in the field 'file'"});
}

bool LineReader::fill(Clock::time_point deadline) {
    const std::size_t spent = held_.value_or(next_).in_text;
    stream_.drop(spent);
    if (held_) held_->in_text = 0;
    next_.in_text -= spent;
    searched_ -= spent;
    return stream_.read(deadline);
}

Row LineReader::held() const {
    const std::size_t end = next_.in_text - (stream_.text()[next_.in_text - 1] == ending_ ? 1 : 0);
    return {text_between(*held_, end), held_->number, held_->in_input};
}

void LineReader::replay() {
    next_ = *held_;
    searched_ = next_.in_text;
    held_.reset();
}

}  // namespace edhs::stream
