/* The C API as a C program sees it, on signatures that libsodium makes. */
#include <sodium.h>

#include "check.h"

enum { kCount = 20 };

static uint8_t keys[kCount][32], secrets[kCount][64], signatures[kCount][64], messages[kCount][kCount];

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

static int failed_with(int status, int kind) { return status == EDHS_ERROR && edhs_last_kind() == kind; }

static void test_reasons(void) {
    const uint8_t identity[64] = {1};
    edhs_signed items[4] = {make_item(1), make_item(2), make_item(3), {identity, 32, identity, 64}};
    edhs_result results[4];
    items[1].message_size = 1;
    items[2].signature_size = 63;
    CHECK(failed_with(edhs_verify_each(items, 4, EDHS_POLICY_DEFAULT, results), EDHS_KIND_MALFORMED));
    CHECK(results[0].status == EDHS_OK && results[0].kind == EDHS_KIND_NONE && results[0].reason[0] == 0);
    CHECK(results[1].kind == EDHS_KIND_MISMATCH && results[3].kind == EDHS_KIND_KEY_SMALL_ORDER);
    for (int i = 1; i < 4; ++i) {
        CHECK(edhs_verify(&items[i], EDHS_POLICY_DEFAULT) == results[i].status);
        CHECK(edhs_last_kind() == results[i].kind && strcmp(edhs_last_reason(), results[i].reason) == 0);
    }
    CHECK(failed_with(edhs_verify_each(items, 1, 5, results), EDHS_KIND_BAD_ARGUMENT));
    CHECK(results[0].status == EDHS_ERROR && strstr(results[0].reason, "policy") != NULL);
}

static void test_prepared_keys(void) {
    edhs_signed items[4] = {make_item(4), make_item(5), make_item(5), make_item(6)};
    edhs_prepared_key *first, *second, *none;
    edhs_result results[4];
    CHECK(edhs_prepared_key_new(&first, &items[0]) == EDHS_OK);
    CHECK(edhs_prepared_key_new(&second, &items[1]) == EDHS_OK);
    const edhs_prepared_key* const prepared[4] = {first, second, first, first};
    const int statuses[4] = {EDHS_OK, EDHS_OK, EDHS_INVALID, EDHS_ERROR};
    items[1].public_key_size = items[2].public_key_size = 0;
    CHECK(edhs_verify_prepared_each(prepared, items, 4, EDHS_POLICY_LIBSODIUM, results) == EDHS_ERROR);
    for (int i = 0; i < 4; ++i) {
        CHECK(results[i].status == statuses[i]);
        CHECK(edhs_verify_prepared(prepared[i], &items[i], EDHS_POLICY_DEFAULT) == statuses[i]);
    }
    none = first;
    CHECK(edhs_prepared_key_new(&none, &items[1]) == EDHS_ERROR && none == NULL);
    CHECK(edhs_verify_prepared(none, &items[0], EDHS_POLICY_DEFAULT) == EDHS_ERROR);
    CHECK(edhs_verify_prepared_each(NULL, items, 4, EDHS_POLICY_DEFAULT, NULL) == EDHS_ERROR);
    edhs_prepared_key_free(first);
    edhs_prepared_key_free(second);
    edhs_prepared_key_free(none);
}

/* The status of a message of 9 bytes, whose first 4 are in the item, and whose last piece is given. */
static int verify_in_pieces(const uint8_t* last, size_t size) {
    edhs_signed item = make_item(9);
    edhs_verifier* verifier;
    item.message_size = 4;
    CHECK(edhs_verifier_new(&verifier, &item, EDHS_POLICY_DEFAULT) == EDHS_OK);
    edhs_verifier_update(verifier, messages[9] + 4, 5);
    edhs_verifier_update(verifier, last, size);
    const int status = edhs_verifier_finish(verifier);
    CHECK(edhs_verifier_finish(verifier) == EDHS_ERROR);
    edhs_verifier_free(verifier);
    return status;
}

static void test_streaming(void) {
    CHECK(verify_in_pieces(NULL, 0) == EDHS_OK);
    CHECK(verify_in_pieces(keys[0], 1) == EDHS_INVALID);
    CHECK(verify_in_pieces(NULL, 1) == EDHS_ERROR);
    edhs_verifier_update(NULL, NULL, 0);
    CHECK(edhs_verifier_finish(NULL) == EDHS_ERROR);
}

typedef struct {
    const uint8_t* next;
    size_t left;
    ptrdiff_t end;
} byte_stream;

static ptrdiff_t read_byte(void* stream, uint8_t* buffer, size_t size) {
    byte_stream* bytes = stream;
    if (bytes->left == 0 || size == 0) return bytes->end;
    --bytes->left;
    *buffer = *bytes->next++;
    return 1;
}

static void test_signing_as_libsodium_does(void) {
    const edhs_signed item = make_item(12);
    const edhs_key_options raw = {"raw"};
    uint8_t signature[EDHS_MAX_SIGNATURE_SIZE];
    char hex[129];
    size_t size = 63;
    edhs_key* key;
    CHECK(failed_with(edhs_key_parse_secret(&key, secrets[12], 32, NULL), EDHS_KIND_AMBIGUOUS) &&
          key == NULL);
    CHECK(edhs_key_parse_secret(&key, secrets[12], 32, &raw) == EDHS_OK);
    CHECK(failed_with(edhs_sign(signature, &size, key, item.message, 12, NULL), EDHS_KIND_NO_ROOM) &&
          size == 64);
    CHECK(edhs_sign(signature, &size, key, item.message, 12, NULL) == EDHS_OK);
    CHECK(size == 64 && memcmp(signature, item.signature, 64) == 0);

    byte_stream whole = {item.message, 12, 0}, broken = {item.message, 12, -1};
    memset(signature, 0, 64);
    CHECK(edhs_sign_stream(signature, &size, key, read_byte, &whole, NULL) == EDHS_OK);
    CHECK(size == 64 && memcmp(signature, item.signature, 64) == 0);
    CHECK(failed_with(edhs_sign_stream(signature, &size, key, read_byte, &broken, NULL), EDHS_KIND_READ));
    CHECK(size == 0 && edhs_sign_stream(signature, &size, key, NULL, NULL, NULL) == EDHS_ERROR);
    edhs_key_free(key);

    size = sizeof signature;
    memset(signature, 0, 64);
    sodium_bin2hex(hex, sizeof hex, item.signature, 64);
    CHECK(edhs_signature_parse(signature, &size, hex, 128, EDHS_ED25519, NULL) == EDHS_OK);
    CHECK(size == 64 && memcmp(signature, item.signature, 64) == 0);
    CHECK(edhs_signature_parse(signature, &size, hex, 128, EDHS_ED25519, "raw") == EDHS_ERROR);
}

/* Saves a new key in `format`, and signs and verifies with what is read back. */
static void test_keys(int scheme, const char* format, unsigned flags) {
    const uint8_t* passphrase = (const uint8_t*)"horse";
    const edhs_domain domain = {passphrase, scheme == EDHS_ED25519 ? 5 : 0, scheme == EDHS_ED25519};
    edhs_key_options options = {NULL, NULL, passphrase, 4, flags};
    uint8_t secret_text[1000], public_text[1000], signature[EDHS_MAX_SIGNATURE_SIZE];
    size_t secret_size = sizeof secret_text, public_size = sizeof public_text, size = sizeof signature;
    edhs_key *made, *secret, *public;
    CHECK(edhs_key_generate(&made, scheme) == EDHS_OK);
    CHECK(edhs_key_encode_public(public_text, &public_size, made, format) == EDHS_OK);
    CHECK(edhs_key_encode_secret(secret_text, &secret_size, made, format, passphrase, flags ? 0 : 5) ==
          EDHS_OK);
    if (flags == 0 && scheme == EDHS_ED25519) {
        CHECK(failed_with(edhs_key_parse_secret(&secret, secret_text, secret_size, NULL),
                          EDHS_KIND_PASSPHRASE_NEEDED));
        CHECK(failed_with(edhs_key_parse_secret(&secret, secret_text, secret_size, &options),
                          EDHS_KIND_WRONG_PASSPHRASE));
    }
    options.passphrase_size = 5;
    CHECK(edhs_key_parse_secret(&secret, secret_text, secret_size, &options) == EDHS_OK);
    CHECK(edhs_key_parse_public(&public, public_text, public_size, &options) == EDHS_OK);
    CHECK(edhs_sign(signature, &size, secret, passphrase, 3, &domain) == EDHS_OK);

    edhs_signed item = {
        NULL, 0, signature, size, passphrase, 3, domain.context, domain.context_size, 0, domain.variant};
    CHECK(edhs_use_key(&item, public) == EDHS_OK && edhs_verify(&item, EDHS_POLICY_DEFAULT) == EDHS_OK);
    CHECK(failed_with(edhs_sign(signature, &size, public, NULL, 0, NULL), EDHS_KIND_BAD_ARGUMENT));
    edhs_key_free(public);
    if (flags == EDHS_BARE) {
        CHECK(edhs_key_parse_public(&public, public_text, public_size, NULL) == EDHS_OK);
        CHECK(failed_with(edhs_use_key(&item, public), EDHS_KIND_WRONG_PROTOCOL));
        CHECK(edhs_verify(&item, EDHS_POLICY_DEFAULT) == EDHS_ERROR);
        edhs_key_free(public);
    }
    edhs_key_free(secret);
    edhs_key_free(made);
}

static void test_signature_files(const char* key_format, const char* signature_format) {
    const edhs_file_options named = {signature_format}, mail = {NULL, "mail"};
    const uint8_t* message = (const uint8_t*)"text";
    uint8_t text[1000], bare[1000], signature[1000];
    size_t text_size = sizeof text, bare_size = sizeof bare, size = sizeof signature;
    edhs_key *made, *key;
    CHECK(edhs_key_generate(&made, EDHS_ED25519) == EDHS_OK);
    CHECK(edhs_key_encode_secret(text, &text_size, made, key_format, NULL, 0) == EDHS_OK);
    CHECK(edhs_key_parse_secret(&key, text, text_size, NULL) == EDHS_OK);
    CHECK(edhs_sign_file(signature, &size, key, message, 4, NULL) == EDHS_OK);
    text_size = sizeof text;
    CHECK(edhs_key_encode_public(text, &text_size, key, key_format) == EDHS_OK);
    CHECK(edhs_verify_file(text, text_size, signature, size, message, 4, 0, NULL) == EDHS_OK);
    CHECK(edhs_verify_file(text, text_size, signature, size, message, 3, 0, NULL) == EDHS_INVALID);
    CHECK(edhs_verify_file(text, text_size, signature, size, message, 4, 0, &mail) != EDHS_OK);

    CHECK(edhs_key_encode_public(bare, &bare_size, key, "pem") == EDHS_OK);
    CHECK(failed_with(edhs_verify_file(bare, bare_size, signature, size, message, 4, 0, NULL),
                      EDHS_KIND_WRONG_PROTOCOL));
    CHECK(edhs_verify_file(bare, bare_size, signature, size, message, 4, 0, &named) == EDHS_OK);
    edhs_key_free(key);
    edhs_key_free(made);
}

static void test_truncated_batch(void) {
    edhs_search_table* table;
    CHECK(failed_with(edhs_search_table_new(&table, "no such table", 0), EDHS_KIND_READ) && table == NULL);
    CHECK(edhs_search_table_new(&table, NULL, 0) == EDHS_OK);
    const edhs_search search = {24, 0, EDHS_POLICY_DEFAULT, 0, table};
    const int statuses[4] = {EDHS_ERROR, EDHS_OK, EDHS_INVALID, EDHS_OK};
    edhs_signed items[4];
    edhs_result results[4];
    uint8_t wholes[4][64];
    for (size_t i = 0; i < 4; ++i) {
        items[i] = make_item(i);
        items[i].signature = memcpy(wholes[i], signatures[i], 64);
        items[i].signature_size = 60 + i;
    }
    items[2].message_size = 1;
    CHECK(failed_with(edhs_untruncate_each(wholes[0], items, 4, &search, results), EDHS_KIND_LIMIT));
    for (int i = 0; i < 4; ++i) {
        CHECK(results[i].status == statuses[i]);
        CHECK(statuses[i] == EDHS_OK ? memcmp(wholes[i], signatures[i], 64) == 0
                                     : sodium_is_zero(wholes[i], 64));
    }
    CHECK(edhs_untruncate_each(NULL, items, 4, NULL, NULL) == EDHS_ERROR);
    edhs_search_table_free(table);
}

static void test_payloads(const char* encoding) {
    const edhs_signed item = make_item(14);
    const edhs_search search = {16, EDHS_FOLD};
    uint8_t text[300], message[300];
    size_t text_size = sizeof text, size = sizeof message, signer;
    edhs_key *other, *own;
    CHECK(edhs_key_generate(&other, EDHS_P256) == EDHS_OK);
    CHECK(edhs_key_parse_public(&own, item.public_key, 32, NULL) == EDHS_OK);
    const edhs_key* const ring[2] = {other, own};
    CHECK(edhs_pack(text, &text_size, &item, 16, EDHS_FOLD, encoding) == EDHS_OK);

    edhs_payload payload = {text, text_size, encoding};
    CHECK(edhs_unpack(message, &size, &signer, ring, 2, &payload, &search) == EDHS_OK);
    CHECK(signer == 1 && size == 14 && memcmp(message, item.message, 14) == 0);
    memset(message, 0, size);
    payload.domain.variant = EDHS_VARIANT_PH;
    CHECK(edhs_unpack(message, &size, &signer, ring + 1, 1, &payload, &search) == EDHS_INVALID);
    CHECK(signer == 1 && size == 0 && sodium_is_zero(message, 14));
    CHECK(edhs_unpack(message, &size, NULL, ring, 0, &payload, &search) == EDHS_ERROR);
    edhs_key_free(other);
    edhs_key_free(own);
}

int main(void) {
    if (sodium_init() < 0) return 1;
    test_verify();
    test_policies();
    test_misuse();
    test_batch();
    test_truncation(0);
    test_truncation(EDHS_FOLD);
    test_reasons();
    test_prepared_keys();
    test_streaming();
    test_signing_as_libsodium_does();
    for (int scheme = EDHS_ED25519; scheme <= EDHS_P256; ++scheme) test_keys(scheme, "pem", 0);
    test_keys(EDHS_ED25519, "openssh", EDHS_BARE);
    test_signature_files("openssh", "sshsig");
    test_signature_files("minisign", "minisign");
    test_truncated_batch();
    test_payloads(NULL);
    test_payloads("binary");
    CHECK(strcmp(edhs_version(), EDHS_VERSION) == 0);
    return failures != 0;
}
