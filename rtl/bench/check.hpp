// What the benches share: checks, and seeded random inputs.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#define CHECK(condition) ((condition) ? void() : bench::fail(__FILE__, __LINE__, #condition))
#define RUN(test, ...) (std::printf("%s\n", #test), std::fflush(stdout), test(__VA_ARGS__))

namespace bench {

using Bytes = std::vector<uint8_t>;

// By the parameter `Config`.
constexpr std::array kConfigurations{"small", "fast", "medium"};

[[noreturn]] inline void fail(const char* file, int line, const char* what) {
    std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    std::exit(1);
}

inline uint64_t random_below(uint64_t bound) {
    static std::mt19937_64 generator(25519);
    return generator() % bound;
}

inline Bytes random_bytes(size_t size) {
    Bytes bytes(size);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random_below(256));
    return bytes;
}

inline Bytes operator+(Bytes first, const Bytes& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

template <typename Model>
void tick(Model& model) {
    model.clk = 0;
    model.eval();
    model.clk = 1;
    model.eval();
}

}  // namespace bench
