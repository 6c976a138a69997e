#include <atomic>
#include <vector>

#include "support/catch.hpp"
#include "system/platform.hpp"

namespace edhs {
namespace {

TEST_CASE("a thread has most of a mebibyte of stack, and is joined when it is dropped") {
    std::atomic<unsigned> finished = 0;
    const auto fill_the_stack = [&] {
        volatile char buffer[kThreadStack * 3 / 4];
        for (std::size_t i = sizeof buffer; i != 0; i -= 1024) buffer[i - 1] = 1;
        finished += static_cast<unsigned>(buffer[1023]);
    };
    std::vector<Thread> threads;
    threads.emplace_back(fill_the_stack);
    threads.emplace_back(fill_the_stack);
    threads[0] = Thread(fill_the_stack);
    threads.clear();
    CHECK(finished == 3);
}

}  // namespace
}  // namespace edhs
