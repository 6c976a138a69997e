#include "edhs/sign.hpp"

#include <sodium.h>
#include <sys/mman.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "edhs/keys.hpp"
#include "edhs/signature.hpp"
#include "support/catch.hpp"
#include "support/numbers.hpp"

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

TEST_CASE("DER signatures are padded, and strict") {
    const auto read = [](const Bytes& der) {
        return parse_signature(der, Scheme::p256, {SignatureEncoding::der});
    };
    const Bytes der{0x30, 7, 2, 1, 5, 2, 2, 0, 0x80};
    Bytes raw(64);
    raw[31] = 5;
    raw[63] = 0x80;
    CHECK(read(der) == raw);
    CHECK(parse_signature(der, Scheme::p256) == raw);
    CHECK(encode_signature(raw, Scheme::p256, SignatureEncoding::der) == der);
    CHECK(read(encode_signature(Bytes(64, 0xff), Scheme::p256, SignatureEncoding::der)) == Bytes(64, 0xff));

    Bytes too_long{0x30, 38, 2, 1, 5, 2, 33};
    too_long.resize(40, 1);
    const std::pair<Bytes, const char*> faults[] = {
        {{0x30, 6, 2, 1, 5, 2, 1, 6, 0}, "after its end"},
        {{0x30, 7, 2, 1, 5, 2, 1, 6, 0}, "after its end"},
        {{0x30, 0x81, 6, 2, 1, 5, 2, 1, 6}, "shortest form"},
        {{0x30, 0x80, 2, 1, 5, 2, 1, 6, 0, 0}, "not in DER"},
        {{0x30, 7, 2, 2, 0, 5, 2, 1, 6}, "needless zero"},
        {{0x30, 6, 2, 1, 0x85, 2, 1, 6}, "negative"},
        {{0x30, 5, 2, 0, 2, 1, 6}, "empty"},
        {{0x30, 6, 2, 1, 5, 2, 2, 6}, "cut short"},
        {too_long, "too long"},
    };
    for (const auto& fault : faults) {
        CHECK_THAT(error_of([&] { return read(fault.first); }), contains(fault.second));
    }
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

TEST_CASE("secrets are locked, and left out of core dumps") {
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
            WARN("SKIPPED: no mapping can have the flag" << flag << " here");
        } else {
            CHECK_THAT(mapping_flags(key.seed().data()), contains(flag));
        }
    }
}
#endif

}  // namespace
}  // namespace edhs::test
