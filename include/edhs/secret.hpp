// The one type that secrets live in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace edhs {
namespace detail {

void* allocate_secret(std::size_t count, std::size_t size);
void free_secret(void* memory, std::size_t size) noexcept;

template <class T>
struct SecretAllocator {
    using value_type = T;

    SecretAllocator() = default;
    template <class U>
    SecretAllocator(const SecretAllocator<U>&) noexcept {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocate_secret(count, sizeof(T))); }
    void deallocate(T* memory, std::size_t count) noexcept { free_secret(memory, count * sizeof(T)); }

    friend bool operator==(SecretAllocator, SecretAllocator) noexcept { return true; }
};

}  // namespace detail

/// Bytes between guard pages, left out of core dumps, locked in memory as far as the system allows, and wiped
/// when they are freed. An allocation may cost several system calls. Its `==` is not constant-time.
using Secret = std::vector<std::uint8_t, detail::SecretAllocator<std::uint8_t>>;

}  // namespace edhs
