#pragma once

#include <algorithm>

#include "edhs/message.hpp"

namespace edhs::test {

/// Text in memory, which arrives at most `piece` bytes at a time.
class TextSource final : public Source {
public:
    TextSource(std::string_view text, std::size_t piece) : rest_(text), piece_(piece) {}

    std::size_t read(std::span<std::uint8_t> buffer) override {
        const std::size_t size = std::min({rest_.size(), piece_, buffer.size()});
        std::copy_n(rest_.begin(), size, buffer.begin());
        rest_.remove_prefix(size);
        return size;
    }

private:
    std::string_view rest_;
    std::size_t piece_;
};

}  // namespace edhs::test
