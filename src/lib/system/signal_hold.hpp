#pragma once

#include <csignal>

namespace edhs {

/// While any of these lives, its thread's signals wait.
class SignalHold {
public:
    SignalHold() {
        sigset_t all;
        sigfillset(&all);
        if (count_++ == 0) pthread_sigmask(SIG_BLOCK, &all, &before_);
    }
    SignalHold(const SignalHold&) = delete;
    SignalHold& operator=(const SignalHold&) = delete;
    ~SignalHold() {
        if (--count_ == 0) pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

private:
    static inline thread_local unsigned count_ = 0;
    static inline thread_local sigset_t before_;
};

}  // namespace edhs
