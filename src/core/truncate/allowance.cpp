#include "truncate/allowance.hpp"

#include <algorithm>

namespace edhs {

Allowance::Loan Allowance::borrow(std::size_t least, std::size_t most) {
    const auto give_back = [self = shared_from_this()](const std::size_t* bytes) {
        const std::lock_guard lock(self->mutex_);
        self->free_ += *bytes;
        delete bytes;
        self->returned_.notify_all();
    };
    const std::shared_ptr<std::size_t> loan(new std::size_t(0), give_back);
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return free_ >= least; });
    *loan = std::min(free_, most);
    free_ -= *loan;
    return loan;
}

}  // namespace edhs
