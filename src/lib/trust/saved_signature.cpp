#include "trust/saved_signature.hpp"

#include "edhs/signature.hpp"

#include <algorithm>

#include "base/saved_text.hpp"
#include "format/encoding.hpp"
#include "format/key_formats.hpp"

namespace edhs {
namespace {

/// The length of signify's two lines at the start of `file`, or 0. Only LF ends them, as in signify: a CR
/// after it belongs to the message.
std::size_t signify_header_size(std::string_view file) {
    std::string_view rest = trimmed_start(without_byte_order_mark(file));
    if (!rest.starts_with(kUntrustedComment)) return 0;
    rest = trimmed_start(rest.substr(std::min(rest.find('\n'), rest.size())));
    const std::string_view line = rest.substr(0, rest.find('\n'));
    const std::optional<Bytes> bytes = line.starts_with("RW") ? decode_base64<Bytes>(line) : std::nullopt;
    if (!bytes || bytes->size() != 74) return 0;
    return std::min(file.size() - rest.size() + line.size() + 1, file.size());
}

}  // namespace

SavedSignature::SavedSignature(Message file) : unread_(file) {
    std::array<std::uint8_t, 4096> buffer;
    while (head_.size() <= kSignatureTextLimit) {
        const std::size_t size = read_file(buffer);
        if (size == 0) break;
        head_.insert(head_.end(), buffer.data(), buffer.data() + size);
    }
    position_ = header_size_ = signify_header_size(text_of(head_));
}

bool SavedSignature::embeds() const {
    if (!may_embed()) return false;
    const std::string_view rest = trimmed_start(text_of(head_).substr(header_size_));
    return head_.size() > kSignatureTextLimit || (!rest.empty() && !rest.starts_with(kTrustedComment));
}

ByteView SavedSignature::whole() const {
    if (head_.size() <= kSignatureTextLimit) return head_;
    throw Error(ErrorKind::limit,
                "the limit for a signature is " + std::to_string(kSignatureTextLimit) + " bytes",
                "check that it is the right file");
}

std::size_t SavedSignature::read(std::span<std::uint8_t> buffer) {
    if (position_ == head_.size()) return read_file(buffer);
    const std::size_t size = std::min(buffer.size(), head_.size() - position_);
    std::copy_n(&head_[position_], size, buffer.begin());
    position_ += size;
    return size;
}

std::size_t SavedSignature::read_file(std::span<std::uint8_t> buffer) {
    if (Source* source = unread_.source()) {
        const std::size_t size = source->read(buffer);
        if (size == 0) unread_ = {};  // A terminal would wait for a second end.
        return size;
    }
    const ByteView bytes = unread_.bytes();
    const std::size_t size = std::min(buffer.size(), bytes.size());
    std::copy_n(bytes.begin(), size, buffer.begin());
    unread_ = bytes.subspan(size);
    return size;
}

}  // namespace edhs
