// What the fields of a signed record mean.
#pragma once

#include "edhs/verify_list.hpp"
#include "list/message.hpp"

namespace edhs::list {

/// The part of a record that does not depend on its scheme.
struct Record {
    RecordMessage message;
    std::optional<PublicKey> key{};  ///< Its own. Without one, the rules have keys.
    std::optional<Scheme> scheme{};  ///< Its own or its key's, or else that of the rules.
    /// Why it breaks a rule, and so is invalid. Unless this is empty, nothing else here is to be used.
    std::string_view conflict{};
};

/// The rest of it, as one scheme reads that.
struct RecordSignature {
    ByteView bytes;
    unsigned bits = 0;  ///< How many were dropped. For 0 the signature is whole, in its usual form.
    Domain domain{};
    std::string_view conflict{};
};

/// The token, if the record is one. One with a signature is not, and may use the name for something else.
/// Throws `Error` if it has a message too, which "valid" would seem to vouch for.
std::optional<std::string_view> read_token(const Fields& fields);

/// The variant and context that the rules give a record which names neither.
Domain pinned_domain(const RecordRules& rules);

// Both throw `Error` for a malformed record.
Record read_record(const Fields& fields, const RecordRules& rules, Arena& arena);
RecordSignature read_signature(const Fields& fields, Scheme scheme, const RecordRules& rules, Arena& arena);

/// Throws `Error` unless signatures in `encoding` are text.
void require_text_encoding(SignatureFormat encoding);

}  // namespace edhs::list
