/* The C API, for C and for other languages. See docs/library.md.
 *
 * No function throws, keeps a pointer or needs setting up, and all may be called from many threads at once;
 * only an edhs_verifier, and a keyring while it is being filled, are for one thread at a time. A pointer to
 * bytes may be null where its size is 0.
 *
 * A function that makes an object sets it to null on failure, and null may be freed.
 *
 * A function that writes `output` takes its room in `*size`, and leaves the length there, or 0 on failure. If
 * the room is too small, that is an error of the kind EDHS_KIND_NO_ROOM, and `*size` is what it needs. Text
 * has no terminating zero. */
#ifndef EDHS_EDHS_H
#define EDHS_EDHS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#define EDHS_NOEXCEPT noexcept
#else
#define EDHS_NOEXCEPT
#endif

#ifdef __GNUC__
#define EDHS_CHECK_RESULT __attribute__((warn_unused_result))
#else
#define EDHS_CHECK_RESULT
#endif

/* Statuses, which are the tool's exit statuses. Test for EDHS_OK: nothing else means valid. */
enum { EDHS_OK = 0, EDHS_INVALID = 1, EDHS_ERROR = 2 };

enum { EDHS_ED25519 = 0, EDHS_ED448 = 1, EDHS_P256 = 2 };
enum { EDHS_VARIANT_PURE = 0, EDHS_VARIANT_CTX = 1, EDHS_VARIANT_PH = 2 };
enum {
    EDHS_POLICY_DEFAULT = 0,
    EDHS_POLICY_RFC8032 = 1,
    EDHS_POLICY_ZIP215 = 2,
    EDHS_POLICY_LIBSODIUM = 3,
    EDHS_POLICY_OPENSSL = 4
};

/* The library's version, such as "0.2.0". */
const char* edhs_version(void) EDHS_NOEXCEPT;

/* ---- Why a call failed ---- */

/* Later releases may add kinds. */
enum {
    EDHS_KIND_NONE = 0,
    /* With EDHS_INVALID; see Verdict in types.hpp. */
    EDHS_KIND_MISMATCH = 1,
    EDHS_KIND_SCALAR_OUT_OF_RANGE = 2,
    EDHS_KIND_KEY_NOT_CANONICAL = 3,
    EDHS_KIND_KEY_SMALL_ORDER = 4,
    EDHS_KIND_R_NOT_CANONICAL = 5,
    EDHS_KIND_R_SMALL_ORDER = 6,
    EDHS_KIND_KEY_NOT_ON_CURVE = 7,
    EDHS_KIND_R_NOT_ON_CURVE = 8,
    EDHS_KIND_REFUSED = 32,   /* By a keyring or a gate's rule. The reason says why. */
    EDHS_KIND_DUPLICATE = 33, /* A gate has admitted the message already. */
    /* With EDHS_ERROR; but for the first, see ErrorKind in error.hpp. */
    EDHS_KIND_NO_ROOM = 63,
    EDHS_KIND_MALFORMED = 64,
    EDHS_KIND_AMBIGUOUS = 65,
    EDHS_KIND_UNSUPPORTED = 66,
    EDHS_KIND_BAD_ARGUMENT = 67,
    EDHS_KIND_WRONG_PROTOCOL = 68,
    EDHS_KIND_PASSPHRASE_NEEDED = 69,
    EDHS_KIND_WRONG_PASSPHRASE = 70,
    EDHS_KIND_LIMIT = 71,
    EDHS_KIND_READ = 72,
    EDHS_KIND_WRITE = 73,
    EDHS_KIND_EXISTS = 74,
    EDHS_KIND_CHANGED = 75,
    EDHS_KIND_INTERNAL = 76
};

/* Why this thread's last call did not give EDHS_OK, as text for people, which lasts until its next call. */
const char* edhs_last_reason(void) EDHS_NOEXCEPT;
/* The same as one of EDHS_KIND_*. */
int edhs_last_kind(void) EDHS_NOEXCEPT;

/* What became of one item of a batch. */
typedef struct edhs_result {
    int status;
    int kind;
    char reason[120]; /* Ends in a zero. Empty with EDHS_OK. */
} edhs_result;

/* ---- Verifying ---- */

/* A signature and what it claims to sign. Fields left zero mean pure Ed25519. */
typedef struct edhs_signed {
    const uint8_t* public_key;
    size_t public_key_size;
    const uint8_t* signature;
    size_t signature_size;
    const uint8_t* message;
    size_t message_size;
    const uint8_t* context;
    size_t context_size;
    int scheme;  /* EDHS_ED25519, EDHS_ED448 or EDHS_P256 */
    int variant; /* EDHS_VARIANT_* */
} edhs_signed;

/* EDHS_OK if the signature is valid; EDHS_ERROR for a wrong length, an unknown constant, or a policy other
 * than the default with a key that is not Ed25519. */
EDHS_CHECK_RESULT int edhs_verify(const edhs_signed* item, int policy) EDHS_NOEXCEPT;

/* EDHS_OK if there is at least one item and all are valid, else the highest of their statuses. Unless it is
 * null, `statuses` receives what edhs_verify gives for each of the `count` items. Schemes may be mixed, and
 * `policy` is then that of the Ed25519 items. */
EDHS_CHECK_RESULT int edhs_verify_batch(const edhs_signed* items, size_t count, int policy,
                                        int* statuses) EDHS_NOEXCEPT;

/* The same, with a reason for each item. */
EDHS_CHECK_RESULT int edhs_verify_each(const edhs_signed* items, size_t count, int policy,
                                       edhs_result* results) EDHS_NOEXCEPT;

/* A key with tables of its multiples, for one who checks many signatures by one issuer. */
typedef struct edhs_prepared_key edhs_prepared_key;

/* Prepares the key of `item`, and reads nothing else of it. */
EDHS_CHECK_RESULT int edhs_prepared_key_new(edhs_prepared_key** key, const edhs_signed* item) EDHS_NOEXCEPT;
void edhs_prepared_key_free(edhs_prepared_key* key) EDHS_NOEXCEPT;

/* edhs_verify under `key`. An item need not name a key; to name another is an error. */
EDHS_CHECK_RESULT int edhs_verify_prepared(const edhs_prepared_key* key, const edhs_signed* item,
                                           int policy) EDHS_NOEXCEPT;
/* edhs_verify_each, with each item under the key at its own place in `keys`. */
EDHS_CHECK_RESULT int edhs_verify_prepared_each(const edhs_prepared_key* const* keys,
                                                const edhs_signed* items, size_t count, int policy,
                                                edhs_result* results) EDHS_NOEXCEPT;

/* edhs_verify for a message that arrives in pieces. The item's own message, if any, is the first piece. */
typedef struct edhs_verifier edhs_verifier;

EDHS_CHECK_RESULT int edhs_verifier_new(edhs_verifier** verifier, const edhs_signed* item,
                                        int policy) EDHS_NOEXCEPT;
/* It gives no verdict. If it fails, so does edhs_verifier_finish. */
void edhs_verifier_update(edhs_verifier* verifier, const uint8_t* piece, size_t size) EDHS_NOEXCEPT;
/* Ends the message. A second call is an error. */
EDHS_CHECK_RESULT int edhs_verifier_finish(edhs_verifier* verifier) EDHS_NOEXCEPT;
void edhs_verifier_free(edhs_verifier* verifier) EDHS_NOEXCEPT;

/* ---- Keys and signing ---- */

/* A public key, with or without its secret. A secret is kept in guarded memory, and wiped when it is freed.
 */
typedef struct edhs_key edhs_key;

/* The key decides the protocol: one in OpenSSH's, minisign's or signify's format neither makes nor takes bare
 * signatures, unless it is read with this flag. */
enum { EDHS_BARE = 2 };

/* A field left zero, or a null pointer for all of it, means to find out from the text. */
typedef struct edhs_key_options {
    const char* format; /* As the tool names them: "pem", "raw", "openssh" and so on. A bare seed needs it. */
    const char* scheme; /* "ed25519", "ed448" or "p256". A key of another is an error. */
    const uint8_t* passphrase;
    size_t passphrase_size;
    unsigned flags; /* EDHS_BARE or 0 */
} edhs_key_options;

EDHS_CHECK_RESULT int edhs_key_parse_public(edhs_key** key, const void* text, size_t size,
                                            const edhs_key_options* options) EDHS_NOEXCEPT;
EDHS_CHECK_RESULT int edhs_key_parse_secret(edhs_key** key, const void* text, size_t size,
                                            const edhs_key_options* options) EDHS_NOEXCEPT;
EDHS_CHECK_RESULT int edhs_key_generate(edhs_key** key, int scheme) EDHS_NOEXCEPT;
void edhs_key_free(edhs_key* key) EDHS_NOEXCEPT;

/* These write a whole file. A secret key is encrypted unless the passphrase is empty. */
EDHS_CHECK_RESULT int edhs_key_encode_public(uint8_t* output, size_t* size, const edhs_key* key,
                                             const char* format) EDHS_NOEXCEPT;
EDHS_CHECK_RESULT int edhs_key_encode_secret(uint8_t* output, size_t* size, const edhs_key* key,
                                             const char* format, const uint8_t* passphrase,
                                             size_t passphrase_size) EDHS_NOEXCEPT;

/* Sets the item's public key and scheme. The item then points into `key`, or on failure has no key. */
EDHS_CHECK_RESULT int edhs_use_key(edhs_signed* item, const edhs_key* key) EDHS_NOEXCEPT;

/* Writes the bytes of a bare signature that is saved as text or DER. It may be truncated. `format` is "hex",
 * "base64", "der" and so on, or null to find out. */
EDHS_CHECK_RESULT int edhs_signature_parse(uint8_t* output, size_t* size, const void* text, size_t text_size,
                                           int scheme, const char* format) EDHS_NOEXCEPT;

/* What a signature is bound to besides its message. A null pointer means the pure variant. */
typedef struct edhs_domain {
    const uint8_t* context;
    size_t context_size;
    int variant;
} edhs_domain;

enum { EDHS_MAX_SIGNATURE_SIZE = 114 };

EDHS_CHECK_RESULT int edhs_sign(uint8_t* output, size_t* size, const edhs_key* key, const uint8_t* message,
                                size_t message_size, const edhs_domain* domain) EDHS_NOEXCEPT;

/* Fills the start of `buffer` and returns how much of it: 0 only at the end, and less on failure. */
typedef ptrdiff_t (*edhs_read)(void* stream, uint8_t* buffer, size_t size);

/* edhs_sign for a message that is read once. Pure Ed25519 copies a long one to an unlinked file in TMPDIR. */
EDHS_CHECK_RESULT int edhs_sign_stream(uint8_t* output, size_t* size, const edhs_key* key, edhs_read read,
                                       void* stream, const edhs_domain* domain) EDHS_NOEXCEPT;

/* ---- Signature files: bare ones, minisign's, signify's and OpenSSH's ---- */

/* A null pointer, for a field or for all, means the default. What the format cannot enforce is an error. */
typedef struct edhs_file_options {
    const char* format; /* "hex", "minisign", "sshsig" and so on. Only this overrides the key's protocol. */
    const char* name_space; /* For sshsig; "file" by default. */
    const edhs_domain* domain;
} edhs_file_options;

/* Writes what `edhs sign` would. */
EDHS_CHECK_RESULT int edhs_sign_file(uint8_t* output, size_t* size, const edhs_key* key,
                                     const uint8_t* message, size_t message_size,
                                     const edhs_file_options* options) EDHS_NOEXCEPT;

/* The status of `edhs verify`, from the contents of its three files. `keys` may hold one key or many. */
EDHS_CHECK_RESULT int edhs_verify_file(const void* keys, size_t keys_size, const void* signature,
                                       size_t signature_size, const uint8_t* message, size_t message_size,
                                       int policy, const edhs_file_options* options) EDHS_NOEXCEPT;

/* ---- Truncated signatures and payloads ---- */

/* A flag for the writer and the reader alike: three of the dropped bits travel in R. */
enum { EDHS_FOLD = 1 };

/* Writes the 64 - bits/8 bytes that remain of a whole signature. It does not verify. */
EDHS_CHECK_RESULT int edhs_truncate(uint8_t* truncated, const uint8_t signature[64], int scheme,
                                    unsigned bits, unsigned flags) EDHS_NOEXCEPT;

/* Verifies an item whose signature edhs_truncate wrote, on the calling thread. One that lacks more than
 * `max_bits` bits is an error. `whole` receives the whole signature if it is valid, and zeros otherwise; it
 * may be null, or the buffer that holds the truncated signature. */
EDHS_CHECK_RESULT int edhs_untruncate(uint8_t whole[64], const edhs_signed* item, int policy,
                                      unsigned max_bits, unsigned flags) EDHS_NOEXCEPT;

/* What deep searches build, kept for the next one. */
typedef struct edhs_search_table edhs_search_table;

/* `path` is a table file to start from, or null. A `memory_limit` of 0 bytes means 256 MiB. */
EDHS_CHECK_RESULT int edhs_search_table_new(edhs_search_table** table, const char* path,
                                            size_t memory_limit) EDHS_NOEXCEPT;
void edhs_search_table_free(edhs_search_table* table) EDHS_NOEXCEPT;

typedef struct edhs_search {
    unsigned max_bits; /* An invalid signature costs a whole search of this depth. */
    unsigned flags;    /* EDHS_FOLD or 0 */
    int policy;
    unsigned threads;               /* 0 is as 1: the calling thread alone. */
    const edhs_search_table* table; /* May be null. */
} edhs_search;

/* edhs_untruncate for `count` items, with the status of edhs_verify_each. `wholes` has 64 bytes for each
 * item. It and `results` may be null. */
EDHS_CHECK_RESULT int edhs_untruncate_each(uint8_t* wholes, const edhs_signed* items, size_t count,
                                           const edhs_search* search, edhs_result* results) EDHS_NOEXCEPT;

/* Writes the item's signature, less `bits` bits, and its message, as "base10", "base45", "base64url" or
 * "binary"; null means the first. It does not verify, and needs no key. */
EDHS_CHECK_RESULT int edhs_pack(uint8_t* output, size_t* size, const edhs_signed* item, unsigned bits,
                                unsigned flags, const char* encoding) EDHS_NOEXCEPT;

typedef struct edhs_payload {
    const void* text;
    size_t size;
    const char* encoding; /* As for edhs_pack; null means to find out. */
    edhs_domain domain;
} edhs_payload;

/* Writes the payload's message only if it is valid under one of the keys. It is shorter than the payload.
 * Unless it is null, `signer` receives that key's place, and otherwise `key_count`. */
EDHS_CHECK_RESULT int edhs_unpack(uint8_t* output, size_t* size, size_t* signer, const edhs_key* const* keys,
                                  size_t key_count, const edhs_payload* payload,
                                  const edhs_search* search) EDHS_NOEXCEPT;

typedef struct edhs_qr_options {
    const char* format; /* "png" or "svg"; null means the first. */
    const char* level;  /* Of error correction: "L", "M", "Q" or "H"; null means the first. */
    unsigned scale;     /* The pixels along a module; 0 means 8. */
} edhs_qr_options;

/* Writes an image file with the QR code of what edhs_pack wrote, which may follow "https://HOST/PATH#". A
 * binary payload needs its encoding named. `options` may be null. */
EDHS_CHECK_RESULT int edhs_qr_code(uint8_t* output, size_t* size, const edhs_payload* payload,
                                   const edhs_qr_options* options) EDHS_NOEXCEPT;

/* ---- Keyrings: trusted keys, with their names, dates and revocations ---- */

typedef struct edhs_keyring edhs_keyring;

/* A null pointer, for a field or for all, means the default. */
typedef struct edhs_trust {
    const char* format; /* Of the signatures, such as "raw". Only this overrides the keys' protocol. */
    const char*
        at; /* The time for keys' and tokens' dates, as in RFC 3339; by default, that of each check. */
} edhs_trust;

EDHS_CHECK_RESULT int edhs_keyring_new(edhs_keyring** keyring, const edhs_trust* trust) EDHS_NOEXCEPT;
void edhs_keyring_free(edhs_keyring* keyring) EDHS_NOEXCEPT;

/* These take the contents of a file for the tool's -p, and for its -r. Once a revocation has failed, so does
 * every use of the keyring. */
EDHS_CHECK_RESULT int edhs_keyring_add(edhs_keyring* keyring, const void* text, size_t size) EDHS_NOEXCEPT;
EDHS_CHECK_RESULT int edhs_keyring_revoke(edhs_keyring* keyring, const void* text, size_t size) EDHS_NOEXCEPT;

/* What is known of something valid. The library makes it, and later releases may add fields. A function that
 * takes the place for one sets that to null if there is none; the place itself may be null. */
typedef struct edhs_answer {
    const uint8_t*
        message; /* A ticket's message, a token's payload or a trusted comment. A zero follows it. */
    size_t message_size;
    const char* signer;     /* The key's principals, else its kid or comment; may be empty. */
    unsigned bits;          /* How many were dropped. */
    const char* first_seen; /* When and where a duplicate was admitted; otherwise empty. */
    const char* gate;
} edhs_answer;

void edhs_answer_free(edhs_answer* answer) EDHS_NOEXCEPT;

/* edhs_verify_file under a keyring. */
EDHS_CHECK_RESULT int edhs_keyring_verify(edhs_answer** answer, const edhs_keyring* keyring,
                                          const void* signature, size_t signature_size,
                                          const uint8_t* message, size_t message_size, int policy,
                                          const edhs_file_options* options) EDHS_NOEXCEPT;

/* Verifies a bare signature, whole or truncated, of an item that names no key. */
EDHS_CHECK_RESULT int edhs_keyring_untruncate(edhs_answer** answer, const edhs_keyring* keyring,
                                              const edhs_signed* item,
                                              const edhs_search* search) EDHS_NOEXCEPT;

/* The status of `edhs unpack`. A JWK Set brings its own rules, and a `max_bits` of 0 means the set's, or 48.
 */
EDHS_CHECK_RESULT int edhs_keyring_unpack(edhs_answer** answer, const edhs_keyring* keyring,
                                          const edhs_payload* payload,
                                          const edhs_search* search) EDHS_NOEXCEPT;

/* ---- Tokens: JWTs, and any other JWS in compact form. See docs/tokens.md ---- */

typedef struct edhs_bytes {
    const void* data;
    size_t size;
} edhs_bytes;

/* The claim must equal the value, or be a list that holds it. */
typedef struct edhs_claim {
    const char* name;
    const char* value;
} edhs_claim;

typedef struct edhs_token_verifier edhs_token_verifier;

EDHS_CHECK_RESULT int edhs_token_verifier_new(edhs_token_verifier** verifier, const edhs_keyring* keyring,
                                              const edhs_claim* claims, size_t claim_count) EDHS_NOEXCEPT;
void edhs_token_verifier_free(edhs_token_verifier* verifier) EDHS_NOEXCEPT;

EDHS_CHECK_RESULT int edhs_token_verify(edhs_answer** answer, edhs_token_verifier* verifier,
                                        const void* token, size_t size) EDHS_NOEXCEPT;
/* The same for `count` tokens, several times as fast, with the status of edhs_verify_each. */
EDHS_CHECK_RESULT int edhs_token_verify_each(edhs_answer** answers, edhs_token_verifier* verifier,
                                             const edhs_bytes* tokens, size_t count,
                                             edhs_result* results) EDHS_NOEXCEPT;

/* ---- A gate, which admits each message once. See docs/qr.md ---- */

typedef struct edhs_gate edhs_gate;

/* A gate needs a prefix to accept, or a context. Whatever is left zero may come from a JWK Set. */
typedef struct edhs_gate_rules {
    const edhs_bytes* accept; /* A message must begin with one of these. */
    size_t accept_count;
    const edhs_bytes* cancelled; /* Messages that are admitted no more. */
    size_t cancelled_count;
    edhs_bytes context;
    unsigned max_bits; /* 32 by default. */
    unsigned flags;    /* EDHS_FOLD or 0 */
} edhs_gate_rules;

/* Makes the database if it is not there. */
enum { EDHS_CREATE = 4 };

typedef struct edhs_gate_options {
    const char* seen; /* The path of the database, which gates may share. */
    const char* name; /* Is stored with each admission; may be null. */
    unsigned flags;   /* EDHS_CREATE or 0 */
} edhs_gate_options;

EDHS_CHECK_RESULT int edhs_gate_new(edhs_gate** gate, const edhs_keyring* keyring,
                                    const edhs_gate_rules* rules,
                                    const edhs_gate_options* options) EDHS_NOEXCEPT;
void edhs_gate_free(edhs_gate* gate) EDHS_NOEXCEPT;

/* EDHS_OK admits the guest, who is on disk by then. A genuine ticket that is turned away has an answer too,
 * with EDHS_KIND_DUPLICATE or EDHS_KIND_REFUSED. */
EDHS_CHECK_RESULT int edhs_gate_scan(edhs_answer** answer, edhs_gate* gate, const void* text,
                                     size_t size) EDHS_NOEXCEPT;

/* Replaces the keys and all the rules. On failure the old ones stay. */
EDHS_CHECK_RESULT int edhs_gate_update(edhs_gate* gate, const edhs_keyring* keyring,
                                       const edhs_gate_rules* rules) EDHS_NOEXCEPT;

/* Lets a message in again. EDHS_INVALID if it was not in. */
EDHS_CHECK_RESULT int edhs_gate_undo(edhs_gate* gate, const uint8_t* message, size_t size) EDHS_NOEXCEPT;

/* How many are in, at all gates together. */
EDHS_CHECK_RESULT int edhs_gate_count(uint64_t* admitted, const edhs_gate* gate) EDHS_NOEXCEPT;

#ifdef __cplusplus
}
#endif

#undef EDHS_CHECK_RESULT
#undef EDHS_NOEXCEPT

#endif
