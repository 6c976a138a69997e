#include <atomic>
#include <cstdlib>
#include <string>

#include "base/names.hpp"
#include "edhs/backend.hpp"
#include "edhs/error.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace edhs {
namespace {

constexpr std::string_view kBackendNames[] = {"portable", "adx", "avx2", "ifma"};

Backend detect_backend() noexcept {
#ifdef __x86_64__
    // The builtin also asks whether the system saves the vector registers, but Clang's does not know ADX.
    __builtin_cpu_init();
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    constexpr unsigned kScalarBits = bit_BMI | bit_BMI2 | bit_ADX;
    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) == 0 || (ebx & kScalarBits) != kScalarBits) {
        return Backend::portable;
    }
    if (!__builtin_cpu_supports("avx2")) return Backend::adx;
    constexpr unsigned kIfmaBits = bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL | bit_AVX512IFMA;
    return __builtin_cpu_supports("avx512f") && (ebx & kIfmaBits) == kIfmaBits ? Backend::ifma
                                                                               : Backend::avx2;
#else
    return Backend::portable;
#endif
}

Backend best_backend() noexcept {
    static const Backend best = detect_backend();
    return best;
}

Backend require_supported(Backend backend) {
    if (is_supported(backend)) return backend;
    throw Error("this CPU cannot run the back end " + std::string(name(backend)),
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

bool is_supported(Backend backend) noexcept { return backend <= best_backend(); }

Backend active_backend() { return chosen_backend().load(std::memory_order_relaxed); }

void use_backend(Backend backend) {
    chosen_backend().store(require_supported(backend), std::memory_order_relaxed);
}

}  // namespace edhs
