// Unsigned integers of a fixed number of 64-bit words. Variable-time, like all of our own arithmetic.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/compiler.hpp"

#if defined(__x86_64__) && defined(__clang__)
#include <immintrin.h>
#elif defined(__x86_64__)
#include <x86gprintrin.h>  // A small part of the same.
#endif

namespace edhs {

static_assert(std::endian::native == std::endian::little, "edhs needs a little-endian 64-bit target");

using Word = std::uint64_t;

/// a + b + carry, and a − b − borrow; the flag is updated.
EDHS_INLINE constexpr Word add_carry(Word a, Word b, unsigned char& carry) {
#ifdef __x86_64__
    if (!__builtin_is_constant_evaluated()) {  // GCC makes a carry chain of the intrinsic only.
        unsigned long long sum;
        carry = _addcarry_u64(carry, a, b, &sum);
        return sum;
    }
#endif
    const uint128 sum = uint128{a} + b + carry;
    carry = static_cast<unsigned char>(sum >> 64);
    return static_cast<Word>(sum);
}

EDHS_INLINE constexpr Word sub_borrow(Word a, Word b, unsigned char& borrow) {
#ifdef __x86_64__
    if (!__builtin_is_constant_evaluated()) {
        unsigned long long difference;
        borrow = _subborrow_u64(borrow, a, b, &difference);
        return difference;
    }
#endif
    const uint128 difference = uint128{a} - b - borrow;
    borrow = static_cast<unsigned char>((difference >> 64) & 1);
    return static_cast<Word>(difference);
}

/// Least significant word first. The operators wrap modulo 2^(64·N).
template <std::size_t N>
struct UInt {
    Word w[N];

    /// From and to 8·N little-endian bytes.
    EDHS_INLINE static UInt load(const std::uint8_t* bytes) {
        UInt x;
        std::memcpy(x.w, bytes, sizeof x.w);
        return x;
    }
    EDHS_INLINE void store(std::uint8_t* bytes) const { std::memcpy(bytes, w, sizeof w); }

    /// Words `From` and up, cut or zero-extended to M words.
    template <std::size_t M, std::size_t From = 0>
    [[nodiscard]] EDHS_INLINE constexpr UInt<M> words() const {
        UInt<M> x{};
        for (std::size_t i = 0; i < M && From + i < N; ++i) x.w[i] = w[From + i];
        return x;
    }

    [[nodiscard]] EDHS_INLINE constexpr bool is_zero() const { return *this == UInt{}; }

    [[nodiscard]] EDHS_INLINE constexpr unsigned bit_length() const {
        for (unsigned i = N; i-- > 0;) {
            if (w[i] != 0) return 64 * i + 64 - static_cast<unsigned>(__builtin_clzll(w[i]));
        }
        return 0;
    }

    /// The 64 bits from `position` up; those past the end are zero.
    [[nodiscard]] EDHS_INLINE constexpr Word bits_at(unsigned position) const {
        const std::size_t i = position / 64;
        const Word low = i < N ? w[i] : 0;
        const Word high = i + 1 < N ? w[i + 1] : 0;
        return static_cast<Word>((uint128{high} << 64 | low) >> (position % 64));
    }

    /// In place; they return the carry or the borrow.
    EDHS_INLINE constexpr bool add(const UInt& b) {
        unsigned char carry = 0;
        EDHS_UNROLL
        for (std::size_t i = 0; i < N; ++i) w[i] = add_carry(w[i], b.w[i], carry);
        return carry != 0;
    }
    EDHS_INLINE constexpr bool subtract(const UInt& b) {
        unsigned char borrow = 0;
        EDHS_UNROLL
        for (std::size_t i = 0; i < N; ++i) w[i] = sub_borrow(w[i], b.w[i], borrow);
        return borrow != 0;
    }

    EDHS_INLINE friend constexpr UInt operator+(UInt a, const UInt& b) {
        a.add(b);
        return a;
    }
    EDHS_INLINE friend constexpr UInt operator-(UInt a, const UInt& b) {
        a.subtract(b);
        return a;
    }

    EDHS_INLINE friend constexpr UInt operator>>(const UInt& a, unsigned shift) {
        UInt x{};
        for (unsigned i = 0; i < N; ++i) x.w[i] = a.bits_at(shift + 64 * i);
        return x;
    }
    EDHS_INLINE friend constexpr UInt operator<<(const UInt& a, unsigned shift) {
        UInt x{};
        for (unsigned i = shift / 64; i < N; ++i) {
            x.w[i] = 64 * i < shift ? a.w[0] << (shift % 64) : a.bits_at(64 * i - shift);
        }
        return x;
    }

    EDHS_INLINE friend constexpr bool operator==(const UInt& a, const UInt& b) {
        Word difference = 0;
        for (std::size_t i = 0; i < N; ++i) difference |= a.w[i] ^ b.w[i];
        return difference == 0;
    }
    EDHS_INLINE friend constexpr bool operator<(UInt a, const UInt& b) { return a.subtract(b); }
    EDHS_INLINE friend constexpr bool operator>=(const UInt& a, const UInt& b) { return !(a < b); }
};

using U256 = UInt<4>;

/// The whole product.
template <std::size_t N, std::size_t M>
EDHS_INLINE constexpr UInt<N + M> multiply(const UInt<N>& a, const UInt<M>& b) {
    UInt<N + M> product{};
    EDHS_UNROLL
    for (std::size_t i = 0; i < N; ++i) {
        Word carry = 0;
        EDHS_UNROLL
        for (std::size_t j = 0; j < M; ++j) {
            const uint128 sum = uint128{a.w[i]} * b.w[j] + product.w[i + j] + carry;
            product.w[i + j] = static_cast<Word>(sum);
            carry = static_cast<Word>(sum >> 64);
        }
        product.w[i + M] = carry;
    }
    return product;
}

}  // namespace edhs
