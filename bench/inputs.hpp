// The benchmarks' inputs. They are the same in every run, and libsodium makes them, so they owe nothing to
// our code.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "base/uint.hpp"
#include "edhs/types.hpp"

namespace edhs::bench {

inline constexpr std::size_t kInputCount = 1024;

/// An Ed25519 signature with all that made it. The seeds are no secret.
struct Signed {
    std::array<std::uint8_t, 32> seed;
    std::array<std::uint8_t, 32> key;
    std::array<std::uint8_t, 64> message;
    std::array<std::uint8_t, 64> signature;
};

/// `size` bytes that depend on `stream` alone.
Bytes seeded_bytes(std::size_t size, std::uint64_t stream);

/// Valid signatures on distinct messages, by `keys` keys in rotation. Each takes about 30 µs to make.
std::vector<Signed> signed_inputs(std::size_t count, std::size_t keys);

/// `kInputCount` signatures by as many keys, and as many by one key. Each set is made once, on first use.
const std::vector<Signed>& shared_inputs();
const std::vector<Signed>& one_key_inputs();

/// Uniform numbers below `bound`, whose top word is not zero.
template <std::size_t N>
std::vector<UInt<N>> seeded_numbers(std::size_t count, const UInt<N>& bound, std::uint64_t stream = 0) {
    std::vector<UInt<N>> numbers;
    for (std::uint64_t part = stream << 32; numbers.size() < count; ++part) {
        const Bytes bytes = seeded_bytes(count * sizeof bound, part);
        for (std::size_t at = 0; at < bytes.size() && numbers.size() < count; at += sizeof bound) {
            UInt<N> x = UInt<N>::load(&bytes[at]);
            x.w[N - 1] >>= 64 * N - bound.bit_length();
            if (x < bound) numbers.push_back(x);
        }
    }
    return numbers;
}

}  // namespace edhs::bench
