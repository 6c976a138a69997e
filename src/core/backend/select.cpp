#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <string>

#include "backend/backends.hpp"
#include "base/names.hpp"
#include "edhs/backend.hpp"
#include "edhs/error.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace edhs {
namespace {

constexpr std::string_view kBackendNames[] = {"portable", "adx", "avx2", "ifma"};

enum Feature : std::uint8_t { kAdx = 1, kAvx2 = 2, kIfma = 4 };

/// Not by __builtin_cpu_supports: Clang's does not know ADX, and not every runtime library has it.
unsigned detect_features() noexcept {
    unsigned features = 0;
#ifdef __x86_64__
    unsigned basic = 0, extended = 0, saved = 0;
    [[maybe_unused]] unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    if (__get_cpuid_count(7, 0, &eax, &extended, &ecx, &edx) == 0) return 0;
    __cpuid(1, eax, ebx, basic, edx);
    const auto has = [](unsigned word, unsigned bits) { return (word & bits) == bits; };
    // The registers that the system saves: those of SSE and AVX, and three more sets for AVX-512.
    constexpr unsigned kAvxState = 0x06, kAvx512State = 0xe6;
    if (has(basic, bit_OSXSAVE)) asm volatile("xgetbv" : "=a"(saved), "=d"(edx) : "c"(0));

    if (has(extended, bit_BMI | bit_BMI2 | bit_ADX)) features |= kAdx;
    if (has(saved, kAvxState) && has(basic, bit_AVX | bit_FMA) && has(extended, bit_AVX2)) features |= kAvx2;
    if (has(saved, kAvx512State) &&
        has(extended, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL | bit_AVX512IFMA)) {
        features |= kIfma;
    }
#endif
    return features;
}

struct Built {
    Backend backend;
    unsigned needs;

    [[nodiscard]] bool runs_here() const noexcept {
        static const unsigned features = detect_features();
        return (features & needs) == needs;
    }
};

#define EDHS_BUILT(name, features) {Backend::name, (features)},
constexpr Built kBuilt[] = {EDHS_BACKENDS(EDHS_BUILT)};

/// There always is one, since the last needs nothing.
Backend best_backend() noexcept { return std::ranges::find_if(kBuilt, &Built::runs_here)->backend; }

Backend require_supported(Backend backend) {
    if (is_supported(backend)) return backend;
    throw Error(ErrorKind::unsupported, "this CPU cannot run the back end " + std::string(name(backend)),
                "unset EDHS_BACKEND, or set it to " + std::string(name(best_backend())));
}

std::atomic<Backend>& chosen_backend() {
    static std::atomic<Backend> chosen = [] {
        const char* text = std::getenv("EDHS_BACKEND");
        if (text == nullptr || *text == '\0') return best_backend();
        return require_supported(parse_name<Backend>(kBackendNames, text, "EDHS_BACKEND"));
    }();
    return chosen;
}

}  // namespace

std::string_view name(Backend backend) noexcept { return kBackendNames[static_cast<std::size_t>(backend)]; }

bool is_supported(Backend backend) noexcept {
    return std::ranges::any_of(kBuilt, [&](const Built& b) { return b.backend == backend && b.runs_here(); });
}

Backend active_backend() { return chosen_backend().load(std::memory_order_relaxed); }

void use_backend(Backend backend) {
    chosen_backend().store(require_supported(backend), std::memory_order_relaxed);
}

}  // namespace edhs
