#include "gate/connections.hpp"

#include <sys/socket.h>

#include <algorithm>

namespace edhs::gate {
namespace {

using Phase = Connections::Phase;

/// For a request's headers, from the last answer on; and again for its body.
constexpr std::chrono::seconds kReadingTime{10};
/// The page is some megabytes, and a phone's network may be poor.
constexpr std::chrono::seconds kWritingTime{120};

/// Its thread then finds it ended, and closes it.
void hang_up(Connections::Entry& entry) {
    shutdown(entry.socket, SHUT_RDWR);
    entry.phase = Phase::closing;
}

}  // namespace

Connections::Entry& Connections::add(int socket) {
    const std::lock_guard lock(mutex_);
    make_room();
    return entries_.emplace_back(Entry{socket});
}

/// The one that has waited longest goes. Stewards' connections are spared while strangers have many.
void Connections::make_room() {
    std::size_t open = 0, strangers = 0;
    for (const Entry& entry : entries_) {
        open += entry.phase != Phase::closing ? 1 : 0;
        strangers += entry.phase != Phase::closing && !entry.is_known ? 1 : 0;
    }
    if (open < kMost) return;
    Entry* oldest = nullptr;
    for (Entry& entry : entries_) {
        if (entry.phase == Phase::working || entry.phase == Phase::closing) continue;
        if (entry.is_known && strangers > kMost / 4) continue;
        if (oldest == nullptr || entry.since < oldest->since) oldest = &entry;
    }
    if (oldest != nullptr) hang_up(*oldest);
}

void Connections::remove(const Entry& entry) {
    const std::lock_guard lock(mutex_);
    entries_.remove_if([&](const Entry& each) { return &each == &entry; });
}

bool Connections::enter(Entry& entry, Phase phase, bool is_known) {
    const std::lock_guard lock(mutex_);
    if (entry.phase == Phase::closing || (is_draining_ && phase == Phase::working)) return false;
    entry = {.socket = entry.socket, .phase = phase, .is_known = entry.is_known || is_known};
    return true;
}

void Connections::sweep() {
    const std::lock_guard lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    for (Entry& entry : entries_) {
        if ((entry.phase == Phase::reading && now - entry.since > kReadingTime) ||
            (entry.phase == Phase::writing && now - entry.since > kWritingTime)) {
            hang_up(entry);
        }
    }
}

bool Connections::drain() {
    const std::lock_guard lock(mutex_);
    is_draining_ = true;
    const auto now = std::chrono::steady_clock::now();
    return std::ranges::none_of(entries_, [&](const Entry& entry) {
        return entry.phase == Phase::working ||
               (entry.phase == Phase::writing && now - entry.since < std::chrono::seconds(1));
    });
}

}  // namespace edhs::gate
