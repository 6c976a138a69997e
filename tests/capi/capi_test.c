/* The C API as a C program sees it, on signatures that libsodium makes. */
#include <edhs/edhs.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

enum { kCount = 20 };

static int failures;
static uint8_t keys[kCount][32], secrets[kCount][64], signatures[kCount][64], messages[kCount][kCount];

static void check(int holds, const char* text, int line) {
    if (holds) return;
    printf("line %d: %s (last reason: %s)\n", line, text, edhs_last_reason());
    ++failures;
}
#define CHECK(condition) check(condition, #condition, __LINE__)

static int reason_has(const char* text) { return strstr(edhs_last_reason(), text) != NULL; }

/* A valid item with a message of i bytes. */
static edhs_signed make_item(size_t i) {
    const uint8_t seed[32] = {(uint8_t)i};
    const edhs_signed item = {keys[i], 32, signatures[i], 64, messages[i], i};
    randombytes_buf_deterministic(messages[i], i, seed);
    crypto_sign_seed_keypair(keys[i], secrets[i], seed);
    crypto_sign_detached(signatures[i], NULL, messages[i], i, secrets[i]);
    return item;
}

static void test_verify(void) {
    edhs_signed item = make_item(0);
    item.message = NULL;
    CHECK(edhs_verify(&item, EDHS_POLICY_DEFAULT) == EDHS_OK);
    item = make_item(5);
    CHECK(edhs_verify(&item, EDHS_POLICY_OPENSSL) == EDHS_OK);
    item.message_size = 4;
    CHECK(edhs_verify(&item, EDHS_POLICY_DEFAULT) == EDHS_INVALID);

    crypto_sign_state state;
    item = make_item(7);
    crypto_sign_init(&state);
    crypto_sign_update(&state, item.message, item.message_size);
    crypto_sign_final_create(&state, signatures[7], NULL, secrets[7]);
    CHECK(edhs_verify(&item, EDHS_POLICY_DEFAULT) == EDHS_INVALID);
    item.variant = EDHS_VARIANT_PH;
    CHECK(edhs_verify(&item, EDHS_POLICY_DEFAULT) == EDHS_OK);
}

/* Under the identity for a key, (identity, 0) satisfies the equation, so the policy alone decides. */
static void test_policies(void) {
    const uint8_t identity[64] = {1};
    const edhs_signed item = {identity, 32, identity, 64};
    CHECK(edhs_verify(&item, EDHS_POLICY_DEFAULT) == EDHS_INVALID && reason_has("small order"));
    CHECK(edhs_verify(&item, EDHS_POLICY_ZIP215) == EDHS_OK);
    CHECK(edhs_verify_batch(&item, 1, EDHS_POLICY_DEFAULT, NULL) == EDHS_INVALID);
    CHECK(edhs_verify_batch(&item, 1, EDHS_POLICY_ZIP215, NULL) == EDHS_OK);
}

static void test_misuse(void) {
    const edhs_signed good = make_item(3);
    edhs_signed bad[8] = {good, good, good, good, good, good, good};
    bad[0].public_key_size = 31;
    bad[1].signature_size = 60;
    bad[2].message = NULL;
    bad[3].scheme = 256; /* Ed25519, if it were cut to a byte */
    bad[4].variant = -1;
    bad[5].scheme = EDHS_ED448;
    bad[6].context = keys[0]; /* with the pure variant */
    bad[6].context_size = 1;
    for (int i = 0; i < 8; ++i) {
        const edhs_signed pair[2] = {bad[i], good};
        int statuses[2] = {-1, -1};
        CHECK(edhs_verify(&bad[i], EDHS_POLICY_DEFAULT) == EDHS_ERROR);
        CHECK(edhs_verify_batch(pair, 2, EDHS_POLICY_DEFAULT, statuses) == EDHS_ERROR);
        CHECK(statuses[0] == EDHS_ERROR && statuses[1] == EDHS_OK);
    }
    CHECK(edhs_verify(NULL, EDHS_POLICY_DEFAULT) == EDHS_ERROR && reason_has("null"));
    CHECK(edhs_verify(&good, 5) == EDHS_ERROR && reason_has("policy"));
    CHECK(edhs_verify_batch(&good, 0, EDHS_POLICY_DEFAULT, NULL) == EDHS_ERROR);

    int status = EDHS_OK;
    CHECK(edhs_verify_batch(&good, 1, 5, &status) == EDHS_ERROR && status == EDHS_ERROR);
}

static void test_batch(void) {
    edhs_signed items[kCount];
    int statuses[kCount];
    for (size_t i = 0; i < kCount; ++i) items[i] = make_item(i);
    CHECK(edhs_verify_batch(items, kCount, EDHS_POLICY_DEFAULT, NULL) == EDHS_OK);
    messages[11][0] ^= 1;
    CHECK(edhs_verify_batch(items, kCount, EDHS_POLICY_DEFAULT, statuses) == EDHS_INVALID);
    for (int i = 0; i < kCount; ++i) CHECK(statuses[i] == (i == 11 ? EDHS_INVALID : EDHS_OK));
}

static void test_truncation(unsigned flags) {
    edhs_signed item = make_item(9);
    uint8_t truncated[62], whole[64];
    CHECK(edhs_truncate(truncated, item.signature, EDHS_ED25519, 12, flags) == EDHS_ERROR);
    CHECK(edhs_truncate(truncated, item.signature, EDHS_ED25519, 16, 2) == EDHS_ERROR);
    CHECK(edhs_truncate(truncated, item.signature, EDHS_ED25519, 16, flags) == EDHS_OK);
    item.signature = truncated;
    item.signature_size = sizeof truncated;
    CHECK(edhs_untruncate(whole, &item, EDHS_POLICY_DEFAULT, 16, flags) == EDHS_OK);
    CHECK(memcmp(whole, signatures[9], 64) == 0);
    CHECK(edhs_untruncate(whole, &item, EDHS_POLICY_DEFAULT, 8, flags) == EDHS_ERROR);
    CHECK(sodium_is_zero(whole, 64));
    item.message_size = 8;
    CHECK(edhs_untruncate(NULL, &item, EDHS_POLICY_DEFAULT, 16, flags) == EDHS_INVALID);
}

int main(void) {
    if (sodium_init() < 0) return 1;
    test_verify();
    test_policies();
    test_misuse();
    test_batch();
    test_truncation(0);
    test_truncation(EDHS_FOLD);
    return failures != 0;
}
