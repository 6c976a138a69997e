// Verifying an Ed25519 signature allocates nothing. This is a program of its own, since it replaces malloc.
#include <cstdio>
#include <utility>

#include "differential/compare.hpp"
#include "system/sodium.hpp"

namespace {
std::size_t allocations = 0;
}

extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) noexcept {
    ++allocations;
    return __libc_malloc(size);
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    ++allocations;
    return __libc_memalign(alignment, size);
}
}

int main() {
    using namespace edhs;
    require_sodium();
    test::EdgeCases cases(1);
    std::size_t preparing = 0, verifying = 0, valid = 0;
    for (const Backend backend : test::supported_backends()) {
        use_backend(backend);
        for (int round = 0; round < 20; ++round) {
            const test::Signed input = cases.awkward();
            allocations = 0;
            const PreparedKey key({Scheme::ed25519, input.key});
            preparing += std::exchange(allocations, 0);
            for (const Policy policy : test::kAllPolicies) {
                valid += input.verdict({{}, policy, Method::dsm}) == Verdict::valid;
                valid += input.verdict({{}, policy}) == Verdict::valid;
                valid += input.verdict({{Variant::ph}, policy}) == Verdict::valid;
                valid += key.verify(input.signature, input.message, {{}, policy}) == Verdict::valid;
            }
            verifying += allocations;
        }
    }
    std::printf("%zu allocations in preparing keys, %zu in verifying\n", preparing, verifying);
    return preparing > 0 && valid > 0 && verifying == 0 ? 0 : 1;
}
