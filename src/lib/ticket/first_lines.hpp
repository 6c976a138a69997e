#pragma once

#include <optional>
#include <vector>

#include "edhs/types.hpp"

namespace edhs::ticket {

/// The line on which each of very many texts first stood. A text takes a slot of 16 bytes, however long it
/// is: it is known by 88 bits of its SHA-256, and the worst that a collision could do is to refuse a record.
class FirstLines {
public:
    struct Print {
        std::uint64_t low = 0;
        std::uint64_t high = 0;  ///< The top 24 bits. In a slot, the rest is the line, which is never 0.
    };

    /// Any thread may call this.
    static Print print_of(ByteView text);

    /// The earlier line with this print; or nothing, and `line` is remembered.
    std::optional<std::uint64_t> claim(Print print, std::uint64_t line);

private:
    Print& slot_for(Print print);

    std::vector<Print> slots_;  // Open addressing, at most three quarters full.
    std::size_t count_ = 0;
};

}  // namespace edhs::ticket
