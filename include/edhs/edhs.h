/* The C API, for C and for other languages. See docs/library.md.
 *
 * No function throws, keeps a pointer or needs setting up, and all may be called from many threads at once.
 * A pointer to bytes may be null where its size is 0. */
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

/* A flag of edhs_truncate and edhs_untruncate: three of the dropped bits travel in R. */
enum { EDHS_FOLD = 1 };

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

/* EDHS_OK if the signature is valid; EDHS_ERROR for a wrong length or an unknown constant. */
EDHS_CHECK_RESULT int edhs_verify(const edhs_signed* item, int policy) EDHS_NOEXCEPT;

/* EDHS_OK if there is at least one item and all are valid, else the highest of their statuses. Unless it is
 * null, `statuses` receives what edhs_verify gives for each of the `count` items. */
EDHS_CHECK_RESULT int edhs_verify_batch(const edhs_signed* items, size_t count, int policy,
                                        int* statuses) EDHS_NOEXCEPT;

/* Writes the 64 - bits/8 bytes that remain of a whole signature. It does not verify. */
EDHS_CHECK_RESULT int edhs_truncate(uint8_t* truncated, const uint8_t signature[64], int scheme,
                                    unsigned bits, unsigned flags) EDHS_NOEXCEPT;

/* Verifies an item whose signature edhs_truncate wrote, on the calling thread. One that lacks more than
 * `max_bits` bits is an error. `whole` receives the whole signature if it is valid, and zeros otherwise; it
 * may be null, or the buffer that holds the truncated signature. */
EDHS_CHECK_RESULT int edhs_untruncate(uint8_t whole[64], const edhs_signed* item, int policy,
                                      unsigned max_bits, unsigned flags) EDHS_NOEXCEPT;

/* Why this thread's last call did not give EDHS_OK, as text for people, which lasts until its next call. */
const char* edhs_last_reason(void) EDHS_NOEXCEPT;

#ifdef __cplusplus
}
#endif

#undef EDHS_CHECK_RESULT
#undef EDHS_NOEXCEPT

#endif
