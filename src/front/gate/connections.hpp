#pragma once

#include <chrono>
#include <list>
#include <mutex>

namespace edhs::gate {

/// The open connections, so that none can keep its place by being idle or slow. libmicrohttpd's own timeout
/// starts anew with each byte, and at its limit it turns the newcomer away.
class Connections {
public:
    /// Past this many, one is closed for each that comes.
    static constexpr std::size_t kMost = 400;

    enum class Phase : std::uint8_t { reading, working, writing, closing };

    struct Entry {
        int socket;
        Phase phase = Phase::reading;
        std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
        bool is_known = false;
    };

    Entry& add(int socket);
    void remove(const Entry& entry);

    /// Starts the time of a phase. Gives false if the connection is being closed.
    bool enter(Entry& entry, Phase phase, bool is_known = false);

    /// Closes those whose time is up.
    void sweep();

    /// Lets no more begin to work, and tells whether all that did have been answered.
    [[nodiscard]] bool drain();

private:
    void make_room();

    std::mutex mutex_;
    std::list<Entry> entries_;
    bool is_draining_ = false;
};

}  // namespace edhs::gate
