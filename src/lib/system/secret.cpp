#include "edhs/secret.hpp"

#include <sodium.h>

#include <new>

#include "system/sodium.hpp"

namespace edhs::detail {

void* allocate_secret(std::size_t count, std::size_t size) {
    require_sodium();
    void* memory = sodium_allocarray(count, size);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

void free_secret(void* memory) noexcept { sodium_free(memory); }

}  // namespace edhs::detail
