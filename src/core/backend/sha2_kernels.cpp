// FIPS 180-4, sections 6.2 and 6.4. W is the hash's word, and V is either W or a vector of them.
#include "backend/sha2_kernels.hpp"

#include <cstring>
#include <utility>

#include "backend/isa.hpp"
#include "backend/sha2_constants.hpp"

namespace edhs {
namespace {

template <class W, unsigned Count>
struct VectorOf {
    typedef W Type
        __attribute__((vector_size(sizeof(W) * Count)));  // GCC drops the attribute from a `using`.
};

template <class W>
struct Sha2Rounds {
    static constexpr sha2::Distances kBy = sha2::kDistances<W>;
    static constexpr unsigned kLanes = WideField::kLanes == 1 ? 1 : WideField::kLanes * 8 / sizeof(W);
    using Lanes = typename VectorOf<W, kLanes>::Type;

    EDHS_INLINE static W word_at(const std::uint8_t* bytes, std::size_t index) {
        W word;
        std::memcpy(&word, bytes + index * sizeof word, sizeof word);
        return swap_bytes(word);
    }

    template <class V>
    EDHS_INLINE static V rotate(V x, unsigned count) {
        return x >> count | x << (8 * unsigned{sizeof(W)} - count);
    }
    template <class V>
    EDHS_INLINE static V sum(V x, const unsigned (&by)[3]) {
        return rotate(x, by[0]) ^ rotate(x, by[1]) ^ rotate(x, by[2]);
    }
    template <class V>
    EDHS_INLINE static V sigma(V x, const unsigned (&by)[3]) {
        return rotate(x, by[0]) ^ rotate(x, by[1]) ^ x >> by[2];
    }

    /// Takes in the block `w`, which then serves as the last 16 words of the schedule.
    template <class V>
    EDHS_INLINE static void take_block(V (&state)[8], V (&w)[16]) {
        V v[8];
        EDHS_UNROLL
        for (unsigned i = 0; i < 8; ++i) v[i] = state[i];
        for (unsigned first = 0; first < sha2::kRounds<W>; first += 16) {
            EDHS_UNROLL
            for (unsigned t = 0; t < 16; ++t) {
                if (first > 0)
                    w[t] += sigma(w[(t + 1) % 16], kBy.sigma0) + w[(t + 9) % 16] +
                            sigma(w[(t + 14) % 16], kBy.sigma1);
                // The working variables stay where they are, and their names move instead.
                V &a = v[(16 - t) % 8], &b = v[(17 - t) % 8], &c = v[(18 - t) % 8], &d = v[(19 - t) % 8];
                V &e = v[(20 - t) % 8], &f = v[(21 - t) % 8], &g = v[(22 - t) % 8], &h = v[(23 - t) % 8];
                h +=
                    w[t] + sha2::kRoundConstants<W>.words[first + t] + (((f ^ g) & e) ^ g) + sum(e, kBy.sum1);
                d += h;
                h += (((a ^ b) & (b ^ c)) ^ b) + sum(a, kBy.sum0);
            }
        }
        EDHS_UNROLL
        for (unsigned i = 0; i < 8; ++i) state[i] += v[i];
    }

    static void compress(W (&state)[8], const std::uint8_t* blocks, std::size_t count) {
        for (std::size_t block = 0; block < count; ++block) {
            W w[16];
            EDHS_UNROLL
            for (unsigned i = 0; i < 16; ++i) w[i] = word_at(blocks, 16 * block + i);
            take_block(state, w);
        }
    }

    /// Reverses the bytes of each word.
    EDHS_INLINE static Lanes swapped(Lanes words) {
        using Octets = typename VectorOf<std::uint8_t, sizeof(Lanes)>::Type;
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return Lanes(__builtin_shufflevector(Octets(words), Octets(words), (I ^ (sizeof(W) - 1))...));
        }
        (std::make_index_sequence<sizeof(Lanes)>());
    }

    /// Lane l takes the block at l·stride.
    EDHS_INLINE static void load_block(const std::uint8_t* blocks, std::size_t stride, Lanes (&w)[16]) {
        if constexpr (sizeof(W) == sizeof(Word)) {
            const Word* rows[kLanes];
            for (unsigned lane = 0; lane < kLanes; ++lane)
                rows[lane] = reinterpret_cast<const Word*>(blocks + lane * stride);
            EDHS_UNROLL
            for (unsigned i = 0; i < 16; i += 4) load_columns(rows, i, w + i);
        } else {
            W words[16][kLanes];
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                EDHS_UNROLL
                for (unsigned i = 0; i < 16; ++i)
                    std::memcpy(&words[i][lane], blocks + lane * stride + i * sizeof(W), sizeof(W));
            }
            std::memcpy(w, words, sizeof words);
        }
        EDHS_UNROLL
        for (Lanes& word : w) word = swapped(word);
    }

    EDHS_INLINE static void store_digests(Lanes (&state)[8], std::uint8_t* digests) {
        W words[kLanes][8];
        EDHS_UNROLL
        for (Lanes& word : state) word = swapped(word);
        if constexpr (sizeof(W) == sizeof(Word)) {
            Word* rows[kLanes];
            for (unsigned lane = 0; lane < kLanes; ++lane) rows[lane] = words[lane];
            for (unsigned i = 0; i < 8; i += 4) store_columns(state + i, rows, i);
        } else {
            for (unsigned lane = 0; lane < kLanes; ++lane) {
                EDHS_UNROLL
                for (unsigned i = 0; i < 8; ++i) words[lane][i] = state[i][lane];
            }
        }
        std::memcpy(digests, words, sizeof words);
    }

    static void hash_lanes(const std::uint8_t* inputs, std::size_t count, std::uint8_t* digests) {
        Lanes state[8], w[16];
        for (unsigned i = 0; i < 8; ++i) state[i] = Lanes{} + sha2::kInitialState<W>.words[i];
        for (std::size_t block = 0; block < count; ++block) {
            load_block(inputs + block * sizeof(W) * 16, count * sizeof(W) * 16, w);
            take_block(state, w);
        }
        store_digests(state, digests);
    }

    static consteval Sha2Functions<W> functions() {
        if constexpr (kLanes == 1)
            return {1, compress, nullptr};
        else
            return {kLanes, compress, hash_lanes};
    }
};

}  // namespace

constinit const Sha2Kernels Sha2Kernels::EDHS_ISA = {Sha2Rounds<std::uint32_t>::functions(),
                                                     Sha2Rounds<std::uint64_t>::functions()};

}  // namespace edhs
