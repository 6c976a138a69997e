#include "ticket/first_lines.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "hash/sha2.hpp"

namespace edhs::ticket {
namespace {

constexpr std::uint64_t kLineMask = (std::uint64_t{1} << 40) - 1;

}  // namespace

FirstLines::Print FirstLines::print_of(ByteView text) {
    std::uint64_t words[2];
    std::memcpy(words, Sha256::of(text).data(), sizeof words);
    return {words[0], words[1] & ~kLineMask};
}

/// Its own slot, or else the free one that it would take.
FirstLines::Print& FirstLines::slot_for(Print print) {
    for (std::size_t place = print.low;; ++place) {
        Print& slot = slots_[place & (slots_.size() - 1)];
        if (slot.high == 0 || (slot.low == print.low && (slot.high ^ print.high) <= kLineMask)) return slot;
    }
}

std::optional<std::uint64_t> FirstLines::claim(Print print, std::uint64_t line) {
    if (4 * count_ >= 3 * slots_.size()) {
        const std::vector<Print> old =
            std::exchange(slots_, std::vector<Print>(std::max<std::size_t>(256, 2 * slots_.size())));
        for (const Print& each : old) {
            if (each.high != 0) slot_for(each) = each;
        }
    }
    Print& slot = slot_for(print);
    if (slot.high != 0) return slot.high & kLineMask;
    slot = {print.low, print.high | std::min(line, kLineMask)};
    ++count_;
    return std::nullopt;
}

}  // namespace edhs::ticket
