#include "edhs/secret.hpp"

#include <unistd.h>

#include <algorithm>

#include "support/catch.hpp"

namespace edhs {
namespace {

TEST_CASE("a secret is wiped when it is freed") {
    const auto is_secret = [](std::uint8_t byte) { return byte == 0xa5; };
    detail::SecretAllocator<std::uint8_t> allocator;
    for (const std::size_t size : {1U, 32U, 4080U, 4081U}) {
        std::vector<Secret>(20, Secret(size, 0xa5)).clear();
        std::uint8_t* next = allocator.allocate(size);
        CHECK(std::none_of(next, next + size, is_secret));
        allocator.deallocate(next, size);
    }
}

TEST_CASE("secrets that live at once share no memory") {
    std::vector<Secret> secrets;
    for (std::uint8_t i = 0; i < 40; ++i) {
        secrets.emplace_back(std::size_t{i} * 120, i);
        if (i % 3 == 0) secrets[i / 2U] = Secret(secrets[i / 2U]);
    }
    for (std::uint8_t i = 0; i < 40; ++i) CHECK(secrets[i] == Secret(std::size_t{i} * 120, i));
}

TEST_CASE("a secret ends at a guard page") {
    for (const std::size_t size : {1U, 32U, 4080U, 4081U}) {
        const Secret secret(size);
        int ends[2];
        REQUIRE(pipe(ends) == 0);
        CHECK(write(ends[1], secret.data() + size - 1, 1) == 1);
        CHECK(write(ends[1], secret.data() + size, 1) == -1);  // The system finds it unreadable.
        close(ends[0]);
        close(ends[1]);
    }
}

}  // namespace
}  // namespace edhs
