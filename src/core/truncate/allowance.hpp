// A limit on the memory that all searches with one `SearchTable` hold together.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

namespace edhs {

class Allowance : public std::enable_shared_from_this<Allowance> {
public:
    /// So many bytes, which are given back when the last copy goes.
    using Loan = std::shared_ptr<const std::size_t>;

    explicit Allowance(std::size_t bytes) : free_(bytes) {}

    /// As much as is free, up to `most`, once that is `least` or more. The caller sees to it that so much
    /// will come free.
    Loan borrow(std::size_t least, std::size_t most);

private:
    std::mutex mutex_;
    std::condition_variable returned_;
    std::size_t free_;
};

}  // namespace edhs
