#pragma once

#include <algorithm>
#include <memory>
#include <memory_resource>

#include "edhs/types.hpp"

namespace edhs::list {

/// Room for what is decoded from many rows, all of which is given up at once.
class Arena {
public:
    explicit Arena(std::size_t kept) : kept_(new std::uint8_t[kept]), resource_(kept_.get(), kept) {}

    std::span<std::uint8_t> take(std::size_t size) {
        return {static_cast<std::uint8_t*>(resource_.allocate(size, 1)), size};
    }
    ByteView copy(ByteView bytes) {
        const std::span<std::uint8_t> room = take(bytes.size());
        std::ranges::copy(bytes, room.begin());
        return room;
    }
    std::string_view copy(std::string_view text) { return text_of(copy(bytes_of(text))); }
    void clear() { resource_.release(); }

private:
    std::unique_ptr<std::uint8_t[]> kept_;
    std::pmr::monotonic_buffer_resource resource_;
};

}  // namespace edhs::list
