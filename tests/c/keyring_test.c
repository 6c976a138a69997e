/* The C API's keyrings, tokens, QR codes and gate. tests/agreement holds their verdicts against the tool's.
 */
#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>

#include "check.h"

typedef struct {
    uint8_t data[1000];
    size_t size;
} buffer;

static edhs_key* issuer;
static buffer public_text = {{0}, 1000};

static edhs_bytes bytes_of(const char* text) { return (edhs_bytes){text, strlen(text)}; }

static buffer signature_of(const char* message) {
    buffer signature = {{0}, 1000};
    CHECK(edhs_sign(signature.data, &signature.size, issuer, (const uint8_t*)message, strlen(message),
                    NULL) == EDHS_OK);
    return signature;
}

static buffer ticket(const char* message) {
    const buffer signature = signature_of(message);
    const edhs_signed item = {NULL, 0, signature.data, 64, (const uint8_t*)message, strlen(message)};
    buffer text = {{0}, 1000};
    CHECK(edhs_pack(text.data, &text.size, &item, 16, 0, NULL) == EDHS_OK);
    return text;
}

static edhs_keyring* trusting_issuer(void) {
    edhs_keyring* keyring;
    CHECK(edhs_keyring_new(&keyring, NULL) == EDHS_OK);
    CHECK(edhs_keyring_add(keyring, public_text.data, public_text.size) == EDHS_OK);
    return keyring;
}

static void test_revocation(void) {
    const buffer signature = signature_of("text");
    edhs_keyring* keyring = trusting_issuer();
    edhs_answer* answer;
    const uint8_t* message = (const uint8_t*)"text";
    CHECK(edhs_keyring_verify(&answer, keyring, signature.data, 64, message, 4, 0, NULL) == EDHS_OK);
    edhs_answer_free(answer);
    CHECK(edhs_keyring_revoke(keyring, public_text.data, public_text.size) == EDHS_OK);
    CHECK(edhs_keyring_verify(&answer, keyring, signature.data, 64, message, 4, 0, NULL) == EDHS_INVALID);
    CHECK(answer == NULL && reason_has("revoked"));
    edhs_keyring_free(keyring);

    keyring = trusting_issuer();
    CHECK(edhs_keyring_revoke(keyring, "damaged", 7) == EDHS_ERROR);
    CHECK(edhs_keyring_verify(NULL, keyring, signature.data, 64, message, 4, 0, NULL) == EDHS_ERROR);
    edhs_keyring_free(keyring);
}

typedef struct {
    edhs_token_verifier* verifier;
    const char* token;
    int status, wrong_answers;
} token_job;

static void* verify_often(void* argument) {
    token_job* job = argument;
    for (int i = 0; i < 4000; ++i)
        job->wrong_answers +=
            edhs_token_verify(NULL, job->verifier, job->token, strlen(job->token)) != job->status;
    return NULL;
}

static void test_tokens(void) {
    /* {"alg":"EdDSA"} and {"aud":"a"} */
    char good[200] = "eyJhbGciOiJFZERTQSJ9.eyJhdWQiOiJhIn0";
    const buffer signature = signature_of(good);
    const size_t size = strlen(good);
    good[size] = '.';
    sodium_bin2base64(good + size + 1, 100, signature.data, 64, sodium_base64_VARIANT_URLSAFE_NO_PADDING);

    edhs_keyring* keyring = trusting_issuer();
    const edhs_claim claims[2] = {{"aud", "a"}, {"aud", "b"}};
    edhs_token_verifier *right, *wrong;
    CHECK(edhs_token_verifier_new(&right, keyring, claims, 1) == EDHS_OK);
    CHECK(edhs_token_verifier_new(&wrong, keyring, claims + 1, 1) == EDHS_OK);
    edhs_keyring_free(keyring);
    CHECK(edhs_token_verify(NULL, wrong, good, strlen(good)) == EDHS_INVALID && reason_has("aud"));

    const edhs_bytes tokens[3] = {bytes_of("no token"), {NULL, 1}, bytes_of(good)};
    edhs_answer* answers[3];
    edhs_result results[3];
    CHECK(edhs_token_verify_each(answers, right, tokens, 3, results) == EDHS_ERROR);
    CHECK(results[0].status == EDHS_ERROR && results[1].status == EDHS_ERROR && results[2].status == EDHS_OK);
    CHECK(answers[0] == NULL && answers[1] == NULL && answers[2] != NULL &&
          strcmp((const char*)answers[2]->message, "{\"aud\":\"a\"}") == 0);
    edhs_answer_free(answers[2]);

    char forged[200];
    memcpy(forged, good, sizeof forged);
    forged[size + 1] = forged[size + 1] == 'A' ? 'B' : 'A';
    token_job ours = {right, good, EDHS_OK, 0}, theirs = {right, forged, EDHS_INVALID, 0};
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, verify_often, &theirs) == 0);
    verify_often(&ours);
    CHECK(pthread_join(thread, NULL) == 0 && ours.wrong_answers == 0 && theirs.wrong_answers == 0);
    edhs_token_verifier_free(right);
    edhs_token_verifier_free(wrong);
}

static void test_codes(void) {
    static uint8_t image[100000];
    const buffer text = ticket("seat 8");
    edhs_payload payload = {text.data, text.size};
    const edhs_qr_options svg = {"svg", "H", 2};
    size_t size = sizeof image;
    CHECK(strspn((const char*)text.data, "0123456789") == text.size);
    CHECK(edhs_qr_code(image, &size, &payload, NULL) == EDHS_OK && memcmp(image + 1, "PNG", 3) == 0);
    size = sizeof image - 1;
    CHECK(edhs_qr_code(image, &size, &payload, &svg) == EDHS_OK &&
          strstr((const char*)image, "<svg") != NULL);
    payload.text = "~";
    payload.size = 1;
    CHECK(edhs_qr_code(image, &size, &payload, NULL) == EDHS_ERROR && size == 0);
}

/* The kind of the answer to a genuine ticket, which must tell its message. */
static int scan(edhs_gate* gate, const char* message) {
    const buffer text = ticket(message);
    edhs_answer* answer;
    const int status = edhs_gate_scan(&answer, gate, text.data, text.size);
    const int kind = status == EDHS_OK ? EDHS_KIND_NONE : edhs_last_kind();
    CHECK(answer != NULL && strcmp((const char*)answer->message, message) == 0 && answer->bits == 16 &&
          strcmp(answer->gate, kind == EDHS_KIND_DUPLICATE ? "north" : "") == 0);
    edhs_answer_free(answer);
    return kind;
}

static void test_gate(void) {
    const edhs_bytes accept = bytes_of("sat;"), cancelled = bytes_of("sat;2");
    edhs_gate_rules rules = {&accept, 1};
    edhs_gate_options options = {"c_test_gate.db", "north"};
    edhs_keyring* keyring = trusting_issuer();
    edhs_gate* gate;
    uint64_t admitted = 0;
    remove(options.seen);
    CHECK(edhs_gate_new(&gate, keyring, &rules, &options) == EDHS_ERROR && gate == NULL);
    options.flags = EDHS_CREATE;
    CHECK(edhs_gate_new(&gate, keyring, NULL, &options) == EDHS_ERROR && reason_has("accept"));
    CHECK(edhs_gate_new(&gate, keyring, &rules, &options) == EDHS_OK);

    CHECK(scan(gate, "sat;1") == EDHS_KIND_NONE);
    CHECK(scan(gate, "sat;1") == EDHS_KIND_DUPLICATE);
    CHECK(scan(gate, "sun;1") == EDHS_KIND_REFUSED);
    rules.cancelled = &cancelled;
    rules.cancelled_count = 1;
    CHECK(edhs_gate_update(gate, keyring, &rules) == EDHS_OK && scan(gate, "sat;2") == EDHS_KIND_REFUSED);
    CHECK(edhs_gate_count(&admitted, gate) == EDHS_OK && admitted == 1);
    CHECK(edhs_gate_undo(gate, (const uint8_t*)"sat;1", 5) == EDHS_OK &&
          scan(gate, "sat;1") == EDHS_KIND_NONE);
    CHECK(edhs_gate_undo(gate, (const uint8_t*)"sat;2", 5) == EDHS_INVALID);
    CHECK(edhs_gate_scan(NULL, gate, "~", 1) == EDHS_ERROR);
    edhs_gate_free(gate);
    edhs_keyring_free(keyring);
    CHECK(remove(options.seen) == 0);
}

int main(void) {
    if (edhs_key_generate(&issuer, EDHS_ED25519) != EDHS_OK) return 1;
    CHECK(edhs_key_encode_public(public_text.data, &public_text.size, issuer, "pem") == EDHS_OK);
    test_revocation();
    test_tokens();
    test_codes();
    test_gate();
    edhs_key_free(issuer);
    return failures != 0;
}
