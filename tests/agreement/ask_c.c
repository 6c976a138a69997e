/* Usage: ask_c TASK KEYS SUBJECT POLICY CONTEXT REVOKED
 *
 * Answers a case of cases.py through the C API, in the exit status. An empty REVOKED is none. The details of
 * a valid one are printed as JSON. */
#include <edhs/edhs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kFiles = 4, kLargest = 4096 };

static edhs_bytes read_file(const char* path) {
    static uint8_t contents[kFiles][kLargest];
    static int used;
    FILE* file = fopen(path, "rb");
    if (file == NULL || used == kFiles) abort();
    const edhs_bytes bytes = {contents[used], fread(contents[used], 1, kLargest, file)};
    ++used;
    fclose(file);
    return bytes;
}

static int policy_named(const char* name) {
    if (strcmp(name, "zip215") == 0) return EDHS_POLICY_ZIP215;
    return strcmp(name, "libsodium") == 0 ? EDHS_POLICY_LIBSODIUM : EDHS_POLICY_DEFAULT;
}

static int verify(edhs_bytes keys, edhs_signed item, int policy) {
    edhs_key* key;
    int status = edhs_key_parse_public(&key, keys.data, keys.size, NULL);
    if (status == EDHS_OK) status = edhs_use_key(&item, key);
    if (status == EDHS_OK) status = edhs_verify(&item, policy);
    edhs_key_free(key);
    return status;
}

static int under_keyring(edhs_answer** answer, const char* task, const edhs_keyring* keyring,
                         const edhs_signed* item, int policy) {
    if (strcmp(task, "untruncate") == 0) {
        const edhs_search search = {48, 0, policy};
        return edhs_keyring_untruncate(NULL, keyring, item, &search);
    }
    if (strcmp(task, "unpack") == 0) {
        const edhs_search search = {0, 0, policy};
        const edhs_payload payload = {item->signature, item->signature_size};
        return edhs_keyring_unpack(answer, keyring, &payload, &search);
    }
    edhs_token_verifier* verifier;
    int status = edhs_token_verifier_new(&verifier, keyring, NULL, 0);
    if (status == EDHS_OK)
        status = edhs_token_verify(answer, verifier, item->signature, item->signature_size);
    edhs_token_verifier_free(verifier);
    return status;
}

int main(int argc, char** argv) {
    if (argc != 7) abort();
    const edhs_bytes keys = read_file(argv[2]), subject = read_file(argv[3]), message = read_file("message");
    const edhs_signed item = {.signature = subject.data,
                              .signature_size = subject.size,
                              .message = message.data,
                              .message_size = message.size,
                              .context = (const uint8_t*)argv[5],
                              .context_size = strlen(argv[5]),
                              .variant = *argv[5] != '\0' ? EDHS_VARIANT_CTX : EDHS_VARIANT_PURE};
    if (strcmp(argv[1], "verify") == 0) return verify(keys, item, policy_named(argv[4]));

    edhs_keyring* keyring;
    edhs_answer* answer = NULL;
    int status = edhs_keyring_new(&keyring, NULL);
    if (status == EDHS_OK) status = edhs_keyring_add(keyring, keys.data, keys.size);
    if (status == EDHS_OK && *argv[6] != '\0') {
        const edhs_bytes revoked = read_file(argv[6]);
        status = edhs_keyring_revoke(keyring, revoked.data, revoked.size);
    }
    if (status == EDHS_OK) status = under_keyring(&answer, argv[1], keyring, &item, policy_named(argv[4]));
    if (answer != NULL) {
        printf("{\"signer\":\"%s\",\"bits\":%u,\"message\":\"%s\"}\n", answer->signer, answer->bits,
               answer->bits != 0 ? (const char*)answer->message : "");
    }
    edhs_answer_free(answer);
    edhs_keyring_free(keyring);
    return status;
}
