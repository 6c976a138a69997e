// Hashing public keys for tables in memory. Senders choose their keys, so they must not know what collides.
#pragma once

#include "base/uint.hpp"
#include "edhs/types.hpp"
#include "hash/randomisers.hpp"

namespace edhs {

/// From the top half of k₀ + Σ k_i·w_i modulo 2^128, over a key's words w_i, with k drawn once in each
/// process. For any two keys, the two hashes are independent and uniform (Dietzfelbinger's multiply-shift).
class KeyHash {
public:
    Word operator()(const U256& key) const { return of_words(key); }

    /// For an Ed25519 key, the same as for its encoding.
    Word operator()(const PublicKey& key) const {
        const ByteView bytes = key.bytes();
        if (bytes.size() == sizeof(U256)) return of_words(U256::load(bytes.data()));
        UInt<kMostWords> words{};
        EDHS_ASSERT(bytes.size() <= sizeof words);
        std::memcpy(words.w, bytes.data(), bytes.size());
        return of_words(words);
    }

private:
    static constexpr std::size_t kMostWords = 9;
    using Secret = std::array<uint128, kMostWords + 1>;

    template <std::size_t N>
    static Word of_words(const UInt<N>& key) {
        const Secret& factors = secret();
        uint128 sum = factors[0];
        for (std::size_t i = 0; i < N; ++i) sum += factors[i + 1] * key.w[i];
        // Keys in a progression give sums in one, which would fall into clusters for some k.
        const auto hash = static_cast<Word>(sum >> 64);
        return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
    }

    static const Secret& secret() {
        static const Secret drawn = [] {
            Secret factors;
            draw_randomisers({}, {reinterpret_cast<std::uint8_t*>(factors.data()), sizeof factors});
            return factors;
        }();
        return drawn;
    }
};

}  // namespace edhs
