// PBKDF2's outline with a variant of bcrypt in the place of HMAC. Neither libsodium nor libcrypto exports it.
#include "format/bcrypt_pbkdf.hpp"

#include <gmp.h>

#include <new>

#include "format/fields.hpp"
#include "system/secret_hash.hpp"

namespace edhs {
namespace {

/// The 18 round keys, and then four S-boxes of 256 words.
using BlowfishState = std::array<std::uint32_t, 18 + 4 * 256>;

/// Blowfish starts from the fraction of π = 16·atan(1/5) − 4·atan(1/239), where atan(1/x) is the sum of
/// (−1)^k / ((2k + 1)·x^(2k + 1)). Each of some 10^4 terms is rounded down, which two spare words absorb.
BlowfishState fraction_of_pi() {
    BlowfishState words;
    mpz_t pi, power, term;
    mpz_inits(pi, power, term, nullptr);
    const auto add_arctangent = [&](long factor, unsigned long x) {
        mpz_set_si(power, factor);
        mpz_mul_2exp(power, power, 32 * (words.size() + 2));
        mpz_tdiv_q_ui(power, power, x);
        for (unsigned long odd = 1; mpz_size(power) != 0; odd += 2) {
            mpz_tdiv_q_ui(term, power, odd);
            mpz_add(pi, pi, term);
            mpz_tdiv_q_ui(power, power, x * x);
            mpz_neg(power, power);
        }
    };
    add_arctangent(16, 5);
    add_arctangent(-4, 239);
    for (std::size_t i = 0; i < words.size(); ++i) {
        mpz_tdiv_q_2exp(term, pi, 32 * (words.size() + 1 - i));
        words[i] = static_cast<std::uint32_t>(mpz_get_ui(term));
    }
    mpz_clears(pi, power, term, nullptr);
    return words;
}

/// The big-endian word `index` of `bytes` repeated without end.
std::uint32_t cyclic_word(ByteView bytes, std::size_t index) {
    const std::uint8_t* at = &bytes[4 * index % bytes.size()];
    return std::uint32_t{at[0]} << 24 | std::uint32_t{at[1]} << 16 | std::uint32_t{at[2]} << 8 | at[3];
}

void blowfish_encrypt(const BlowfishState& state, std::uint32_t& left, std::uint32_t& right) {
    const auto f = [boxes = &state[18]](std::uint32_t x) {
        return ((boxes[x >> 24] + boxes[256 + (x >> 16 & 255)]) ^ boxes[512 + (x >> 8 & 255)]) +
               boxes[768 + (x & 255)];
    };
    std::uint32_t a = left ^ state[0];
    std::uint32_t b = right;
    for (std::size_t round = 1; round <= 16; round += 2) {
        b ^= f(a) ^ state[round];
        a ^= f(b) ^ state[round + 1];
    }
    left = b ^ state[17];
    right = a;
}

/// Mixes `key` into the round keys, then replaces the whole state with a chain of its own ciphertexts, into
/// which `salt`, unless it is empty, is mixed.
void blowfish_expand(BlowfishState& state, ByteView key, ByteView salt) {
    for (std::size_t i = 0; i < 18; ++i) state[i] ^= cyclic_word(key, i);
    std::uint32_t left = 0;
    std::uint32_t right = 0;
    for (std::size_t i = 0; i < state.size(); i += 2) {
        if (!salt.empty()) {
            left ^= cyclic_word(salt, i);
            right ^= cyclic_word(salt, i + 1);
        }
        blowfish_encrypt(state, left, right);
        state[i] = left;
        state[i + 1] = right;
    }
}

/// All that depends on the passphrase, in one piece, so that it can live in a `Secret`.
struct BcryptWork {
    BlowfishState state;
    SecretSha512::Digest passphrase, salt;
    std::array<std::uint8_t, 32> hash;
};

void bcrypt_hash(BcryptWork& work) {
    static const BlowfishState initial = fraction_of_pi();
    work.state = initial;
    blowfish_expand(work.state, work.passphrase, work.salt);
    for (int i = 0; i < 64; ++i) {
        blowfish_expand(work.state, work.salt, {});
        blowfish_expand(work.state, work.passphrase, {});
    }
    const ByteView plaintext = bytes_of("OxychromaticBlowfishSwatDynamite");
    for (std::size_t word = 0; word < 8; word += 2) {
        std::uint32_t left = cyclic_word(plaintext, word);
        std::uint32_t right = cyclic_word(plaintext, word + 1);
        for (int i = 0; i < 64; ++i) blowfish_encrypt(work.state, left, right);
        for (std::size_t i = 0; i < 4; ++i) {  // Little-endian, unlike the input.
            work.hash[4 * word + i] = static_cast<std::uint8_t>(left >> (8 * i));
            work.hash[4 * word + 4 + i] = static_cast<std::uint8_t>(right >> (8 * i));
        }
    }
}

}  // namespace

Secret bcrypt_pbkdf(ByteView passphrase, ByteView salt, std::uint32_t rounds, std::size_t size) {
    Secret memory(sizeof(BcryptWork));  // It ends on a page boundary, so it is aligned.
    BcryptWork& work = *new (memory.data()) BcryptWork;
    SecretSha512().update(passphrase).finish(work.passphrase);

    // The blocks' bytes are interleaved, so that no part of the key can be had for less than the whole work.
    Secret key(size);
    const std::size_t blocks = (size + 31) / 32;
    for (std::size_t block = 0; block < blocks; ++block) {
        SecretSha512().update(salt).update(big_endian_u32(block + 1)).finish(work.salt);
        for (std::uint32_t round = 0; round < rounds; ++round) {
            bcrypt_hash(work);
            for (std::size_t at = block; at < size; at += blocks) key[at] ^= work.hash[at / blocks];
            SecretSha512().update(work.hash).finish(work.salt);
        }
    }
    return key;
}

}  // namespace edhs
