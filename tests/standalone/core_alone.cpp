// A program that has edhs::core and nothing else verifies, batches, recovers and unpacks.
#include <algorithm>
#include <cstdio>

#include "edhs/batch.hpp"
#include "edhs/codec.hpp"
#include "edhs/payload.hpp"

namespace {

using namespace edhs;

int failures = 0;

void check(bool holds, Scheme scheme, const char* what) {
    std::printf("%s %s: %s\n", name(scheme).data(), what, holds ? "ok" : "FAILED");
    failures += holds ? 0 : 1;
}

void exercise(Scheme scheme, std::string_view key_hex, std::string_view signature_hex, ByteView message) {
    const PublicKey key(scheme, from_hex(key_hex).value());
    const Bytes signature = from_hex(signature_hex).value();
    const Bytes other(1000, 7);
    check(verify(key, signature, message) == Verdict::valid &&
              verify(key, signature, other) == Verdict::mismatch,
          scheme, "verifies");

    std::vector<BatchEntry> entries(40, {key, signature, message});
    std::vector<Verdict> expected(40, Verdict::valid);
    entries[17].message = other;
    expected[17] = Verdict::mismatch;
    check(verify_batch(entries, {.method = BatchMethod::classic}) == expected, scheme, "batches");

    const Recovery recovery = untruncate(key, truncate(scheme, signature, 24), message, {.threads = 2});
    check(recovery.verdict == Verdict::valid && verify(key, recovery.signature, message) == Verdict::valid,
          scheme, "recovers");

    const std::string text = encode_payload(pack(scheme, signature, message, 16), PayloadEncoding::base10);
    const Scan unpacked = unpack({&key, 1}, decode_payload(text));
    check(unpacked.bits == 16 && std::ranges::equal(unpacked.message, message), scheme, "unpacks");
}

/// The core has a conversion of its own in the place of GMP's.
void convert_decimals() {
    constexpr PayloadEncoding kBase10 = PayloadEncoding::base10;
    const Bytes power_of_two{0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    bool right = encode_payload(power_of_two, kBase10) == "00000340282366920938463463374607431768211456";
    for (std::size_t size = 0; size < 80; ++size) {
        for (const Bytes& bytes : {Bytes(size, 0), Bytes(size, 0x6d), Bytes(size, 255)})
            right = right && decode_payload(encode_payload(bytes, kBase10), kBase10) == bytes;
    }
    try {
        static_cast<void>(decode_payload("4294967296"));  // 2^32, at the length of four bytes.
        right = false;
    } catch (const Error& error) {
        right = right && error.kind() == ErrorKind::malformed;
    }
    check(right, Scheme::ed25519, "writes and reads base10");
}

}  // namespace

int main() {
    convert_decimals();
    // RFC 8032, section 7.1, test 2.
    exercise(Scheme::ed25519, "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
             "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
             "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
             bytes_of("r"));
    // RFC 6979, section A.2.5, with SHA-256.
    exercise(Scheme::p256, "0360fed4ba255a9d31c961eb74c6356d68c049b8923b61fa6ce669622e60f29fb6",
             "efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716"
             "f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8",
             bytes_of("sample"));
    return failures == 0 ? 0 : 1;
}
