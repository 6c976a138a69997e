#include "edhs/sign.hpp"

#include <pthread.h>
#include <sodium.h>
#include <sys/mman.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <sstream>

#include "edhs/codec.hpp"
#include "edhs/keys.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"
#include "support/skip.hpp"

namespace edhs::test {
namespace {

/// Gives its bytes in uneven pieces, and, if told to, changes the last of them once all have been read.
class Stream final : public Source {
public:
    Stream(Bytes bytes, bool can_rewind, bool changes = false)
        : bytes_(std::move(bytes)), can_rewind_(can_rewind), changes_(changes) {}

    std::size_t read(std::span<std::uint8_t> buffer) override {
        const std::size_t size = std::min({buffer.size(), bytes_.size() - at_, at_ + 1});
        std::copy_n(bytes_.data() + at_, size, buffer.data());
        at_ += size;
        return size;
    }

    bool rewind() override {
        if (!can_rewind_) return false;
        if (at_ == bytes_.size() && changes_) bytes_.back() ^= 1;
        at_ = 0;
        return true;
    }

private:
    Bytes bytes_;
    bool can_rewind_;
    bool changes_;
    std::size_t at_ = 0;
};

TEST_CASE("Ed25519 signatures are libsodium's, from memory and from any stream") {
    Random random(1);
    for (const std::size_t size : {0U, 1U, 47U, 48U, 79U, 80U, 1000U, 1U << 20, (1U << 20) + 1, 1200000U}) {
        CAPTURE(size);
        const Bytes seed = random.bytes(32);
        const Bytes message = random.bytes(size);
        Bytes public_key(32), pair(64), expected(64), prehashed(64);
        crypto_sign_seed_keypair(public_key.data(), pair.data(), seed.data());
        crypto_sign_detached(expected.data(), nullptr, message.data(), size, pair.data());
        crypto_sign_state state;
        crypto_sign_init(&state);
        crypto_sign_update(&state, message.data(), size);
        crypto_sign_final_create(&state, prehashed.data(), nullptr, pair.data());

        const SecretKey key(Scheme::ed25519, seed);
        CHECK(key.public_key() == PublicKey(Scheme::ed25519, public_key));
        CHECK(sign(key, message) == expected);
        CHECK(sign(key, message, {Variant::ph}) == prehashed);
        for (const bool can_rewind : {false, true}) {
            Stream stream(message, can_rewind);
            CHECK(sign(key, stream) == expected);
        }
    }
}

TEST_CASE("a message that changes between the two passes is not signed") {
    Stream stream(Bytes(2 << 20), true, true);
    CHECK_THAT(error_of([&] { return sign(SecretKey::generate(), stream); }), contains("changed"));
}

std::span<std::uint8_t> mapped(std::size_t size) {
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(memory != MAP_FAILED);
    return {static_cast<std::uint8_t*>(memory), size};
}

TEST_CASE("nor is one in memory") {
    // The first pass faults on the second half, and the handler then changes the first.
    constexpr std::size_t kHalf = 1 << 16;
    static std::span<std::uint8_t> message;
    message = mapped(2 * kHalf);
    mprotect(&message[kHalf], kHalf, PROT_NONE);
    struct sigaction change {
    }, before{};
    change.sa_handler = [](int) {
        message[0] = 1;
        mprotect(&message[kHalf], kHalf, PROT_READ);
    };
    sigaction(SIGSEGV, &change, &before);
    const std::string error = error_of([] { return sign(SecretKey::generate(), message); });
    sigaction(SIGSEGV, &before, nullptr);
    munmap(message.data(), message.size());
    CHECK_THAT(error, contains("changed"));
}

TEST_CASE("signing leaves no secret on the stack, even when it throws") {
    struct Job {
        SecretKey key;
        Stream stream;
        bool threw = false;
    };
    for (const bool changes : {false, true}) {
        const Bytes message(2 << 20);
        Job job{SecretKey::generate(), Stream(message, true, changes)};
        const std::span<std::uint8_t> stack = mapped(4 << 20);
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstack(&attributes, stack.data(), stack.size());
        const auto work = [](void* argument) -> void* {
            Job& mine = *static_cast<Job*>(argument);
            mine.threw = error_of([&] { return sign(mine.key, mine.stream); }) != "no error";
            return nullptr;
        };
        pthread_t thread{};
        REQUIRE(pthread_create(&thread, &attributes, work, &job) == 0);
        pthread_join(thread, nullptr);
        pthread_attr_destroy(&attributes);
        CHECK(job.threw == changes);

        // The seed, the scalar and the prefix, and the nonce; SHA-512 holds their words in reverse.
        Bytes secrets(job.key.seed().begin(), job.key.seed().end());
        secrets.resize(32 + 64 + 64);
        crypto_hash_sha512(&secrets[32], secrets.data(), 32);
        Bytes nonce_input(&secrets[64], &secrets[96]);
        nonce_input.resize(32 + message.size());
        crypto_hash_sha512(&secrets[96], nonce_input.data(), nonce_input.size());
        for (int order = 0; order < 2; ++order, std::ranges::reverse(secrets)) {
            for (std::size_t at = 0; at < secrets.size(); at += 8) {
                CAPTURE(changes, order, at);
                CHECK(memmem(stack.data(), stack.size(), &secrets[at], 8) == nullptr);
            }
        }
        munmap(stack.data(), stack.size());
    }
}

TEST_CASE("P-256 signatures have the low s") {
    const SecretKey key = SecretKey::generate(Scheme::p256);
    for (int i = 0; i < 64; ++i) {
        const Bytes signature = sign(key, bytes_of("message"));
        CHECK(to_hex(signature).substr(64) <=
              "7fffffff800000007fffffffffffffffde737d56d38bcf4279dce5617e3192a8");
    }
}

TEST_CASE("seeds are checked") {
    CHECK_THAT(error_of([] { return SecretKey(Scheme::ed448, Bytes(32)); }), contains("57 bytes"));
    CHECK_THAT(error_of([] { return SecretKey(Scheme::p256, Bytes(32)); }), contains("zero"));
    CHECK_THAT(error_of([] { return SecretKey(Scheme::p256, Bytes(32, 0xff)); }), contains("order"));
}

TEST_CASE("a secret key is never written with another key's public half") {
    const KeyFile mixed{SecretKey::generate().public_key(), SecretKey::generate()};
    CHECK_THAT(error_of([&] { return encode_secret_key(mixed, KeyFormat::signify); }),
               contains("do not match"));
}

#ifdef __linux__
/// What the kernel says of the mapping that holds `pointer`.
std::string mapping_flags(const void* pointer) {
    const auto address = reinterpret_cast<std::uintptr_t>(pointer);
    std::ifstream mappings("/proc/self/smaps");
    std::string flags;
    bool inside = false;
    for (std::string line; std::getline(mappings, line);) {
        std::uintptr_t start = 0, end = 0;
        char dash = 0;
        if (std::istringstream(line) >> std::hex >> start >> dash >> end && dash == '-') {
            inside = start <= address && address < end;
        }
        if (inside && line.starts_with("VmFlags:")) flags = line;
    }
    return flags;
}

TEST_CASE("secrets are locked, and left out of core dumps", "[may-skip]") {
    // An emulator may drop the advice, and a limit may forbid the lock: a page of our own tells.
    void* page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(page != MAP_FAILED);
    mlock(page, 1);
    madvise(page, 1, MADV_DONTDUMP);
    const std::string possible = mapping_flags(page);
    munmap(page, 1);

    const SecretKey key = SecretKey::generate();
    for (const char* flag : {" lo", " dd"}) {
        if (possible.find(flag) == std::string::npos) {
            skip(std::string("no mapping can have the flag") + flag + " here");
        }
        CHECK_THAT(mapping_flags(key.seed().data()), contains(flag));
    }
}
#endif

}  // namespace
}  // namespace edhs::test
