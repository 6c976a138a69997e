// P-256 signatures that were cut as if they were Ed25519's.
#include "edhs/sign.hpp"
#include "edhs/truncate.hpp"
#include "support/catch.hpp"

namespace edhs::test {

TEST_CASE("a P-256 signature that passes for Ed25519's is recovered from its plain start") {
    const SecretKey key = SecretKey::generate(Scheme::p256);
    const ByteView message = bytes_of("seat 8");
    for (unsigned number = 0, found = 0; found < 4; ++number) {
        const std::string text = std::to_string(number);
        const Bytes whole = sign(key, bytes_of(text));
        if (error_of([&] {
                check_looks_like_ed25519(whole);
                return truncate(Scheme::ed25519, whole, 8);
            }) != "no error") {
            continue;
        }
        const unsigned bits = 8 * ++found;
        const Bytes wire = truncate(Scheme::ed25519, whole, bits);
        const Recovery recovery = untruncate(key.public_key(), wire, bytes_of(text));
        CHECK(recovery.verdict == Verdict::valid);
        CHECK(std::ranges::equal(recovery.signature, whole));
        CHECK(untruncate(key.public_key(), wire, message).verdict == Verdict::mismatch);
        CHECK(untruncate(key.public_key(), wire, bytes_of(text), {.prepared_only = true}).verdict ==
              Verdict::mismatch);
    }
}

}  // namespace edhs::test
