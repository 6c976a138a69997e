// What a row's fields mean.
#pragma once

#include "edhs/keys.hpp"
#include "edhs/signature.hpp"
#include "list/members.hpp"

namespace edhs::list {

/// What the reader of a list fixes. A record that leaves one out takes it, and one that differs is invalid.
struct Pins {
    std::optional<PublicKey> key;
    std::optional<Scheme> scheme;
    std::optional<Variant> variant;
    std::optional<Bytes> context;
};

struct RecordRules {
    Pins pins{};
    unsigned max_bits = 0;  ///< A signature that lacks more is malformed.
    /// Detected if empty. Naming the encoding also lets a key of another protocol take bare signatures.
    std::optional<KeyFormat> key_format{};
    std::optional<SignatureEncoding> signature_encoding{};
};

struct Record {
    /// Why the record breaks a pin. Unless this is empty, nothing else here is to be used.
    std::string_view conflict;

    std::optional<PublicKey> key;
    Bytes signature;
    unsigned bits = 0;  ///< How many were dropped. For 0 the signature is whole, in its usual form.
    Bytes message;
    std::optional<std::string> file;  ///< In place of the message.
    Variant variant = Variant::pure;
    Bytes context;

    [[nodiscard]] Domain domain() const { return {variant, context}; }
};

/// Throws `Error` for a malformed record.
Record parse_record(Members members, const RecordRules& rules = {});

}  // namespace edhs::list
