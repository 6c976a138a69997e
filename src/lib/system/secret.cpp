#include "edhs/secret.hpp"

#include <sodium.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <new>

#include "system/sodium.hpp"

namespace edhs::detail {
namespace {

// To guard a page and to give it back take ten system calls, and reading a key does so a dozen times. So a
// small secret takes a block that fills one such page, and a few wiped blocks are kept for the next ones.
constexpr std::size_t kBlock = 4096 - 16;  // The rest is libsodium's canary.
std::array<std::atomic<std::byte*>, 8> spare_blocks{};

std::byte* take_block() {
    for (auto& spare : spare_blocks) {
        if (std::byte* block = spare.exchange(nullptr)) {
            mlock(block, kBlock);  // A fork may have come between, and a child inherits no lock.
            return block;
        }
    }
    return static_cast<std::byte*>(sodium_malloc(kBlock));
}

void give_back(std::byte* block) {
    for (auto& spare : spare_blocks) {
        if (std::byte* none = nullptr; spare.compare_exchange_strong(none, block)) return;
    }
    sodium_free(block);
}

}  // namespace

void* allocate_secret(std::size_t count, std::size_t size) {
    require_sodium();
    if (count > kBlock / size) {
        if (void* memory = sodium_allocarray(count, size)) return memory;
    } else if (std::byte* block = take_block()) {
        return block + kBlock - count * size;  // It ends at the guard page, as a large one does.
    }
    throw std::bad_alloc();
}

void free_secret(void* memory, std::size_t size) noexcept {
    if (size > kBlock) return sodium_free(memory);
    sodium_memzero(memory, size);
    give_back(static_cast<std::byte*>(memory) + size - kBlock);
}

}  // namespace edhs::detail
