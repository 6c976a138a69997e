/* A program written against the C API of 0.1.0. It must build and pass on every later release, so leave it
 * be. */
#include <edhs/edhs.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

static int failures;

static void check(int holds, const char* text) {
    if (holds) return;
    printf("broken: %s (last reason: %s)\n", text, edhs_last_reason());
    ++failures;
}
#define CHECK(condition) check(condition, #condition)

/* What a binding for another language has copied. */
static void check_layout(void) {
    const size_t word = sizeof(void*);
    const int constants[] = {EDHS_OK,
                             EDHS_INVALID,
                             EDHS_ERROR,
                             EDHS_ED25519,
                             EDHS_ED448,
                             EDHS_P256,
                             EDHS_VARIANT_PURE,
                             EDHS_VARIANT_CTX,
                             EDHS_VARIANT_PH,
                             EDHS_POLICY_DEFAULT,
                             EDHS_POLICY_RFC8032,
                             EDHS_POLICY_ZIP215,
                             EDHS_POLICY_LIBSODIUM,
                             EDHS_POLICY_OPENSSL,
                             EDHS_FOLD};
    const int values[] = {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 3, 4, 1};
    CHECK(memcmp(constants, values, sizeof values) == 0);
    CHECK(sizeof(edhs_signed) == 8 * word + 2 * sizeof(int));
    CHECK(offsetof(edhs_signed, signature) == 2 * word && offsetof(edhs_signed, message) == 4 * word);
    CHECK(offsetof(edhs_signed, context) == 6 * word && offsetof(edhs_signed, scheme) == 8 * word);
}

int main(void) {
    const uint8_t seed[32] = {1}, message[] = "seat 12";
    uint8_t key[32], secret[64], signature[64], shorter[60], whole[64];
    if (sodium_init() < 0) return 1;
    crypto_sign_seed_keypair(key, secret, seed);
    crypto_sign_detached(signature, NULL, message, 7, secret);
    check_layout();

    const edhs_signed good = {key, 32, signature, 64, message, 7, NULL, 0, EDHS_ED25519, EDHS_VARIANT_PURE};
    edhs_signed items[3] = {good, good, good};
    int statuses[3];
    items[1].message_size = 6;
    items[2].public_key_size = 31;
    for (int policy = EDHS_POLICY_DEFAULT; policy <= EDHS_POLICY_OPENSSL; ++policy) {
        for (int i = 0; i < 3; ++i) CHECK(edhs_verify(&items[i], policy) == i);
        for (int i = 0; i < 3; ++i) CHECK(edhs_verify_batch(items, (size_t)i + 1, policy, NULL) == i);
        CHECK(edhs_verify_batch(items, 3, policy, statuses) == EDHS_ERROR && *edhs_last_reason() != '\0');
        CHECK(statuses[0] == EDHS_OK && statuses[1] == EDHS_INVALID && statuses[2] == EDHS_ERROR);
    }

    items[0].signature = shorter;
    items[0].signature_size = sizeof shorter;
    for (unsigned flags = 0; flags <= EDHS_FOLD; ++flags) {
        CHECK(edhs_truncate(shorter, signature, EDHS_ED25519, 32, flags) == EDHS_OK);
        CHECK(edhs_untruncate(whole, &items[0], EDHS_POLICY_DEFAULT, 32, flags) == EDHS_OK);
        CHECK(memcmp(whole, signature, 64) == 0);
        CHECK(edhs_untruncate(NULL, &items[0], EDHS_POLICY_DEFAULT, 24, flags) == EDHS_ERROR);
    }
    return failures != 0;
}
