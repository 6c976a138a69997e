#include "list/record.hpp"

#include <algorithm>
#include <charconv>

#include "base/domain.hpp"
#include "base/names.hpp"
#include "edhs/codec.hpp"
#include "edhs/truncate.hpp"
#include "format/protocol.hpp"
#include "list/header.hpp"

namespace edhs::list {
namespace {

template <class Enum>
std::optional<Enum> read_choice(const Fields& fields, Field field, Names names) {
    const std::optional<std::string_view> text = fields.word(field);
    if (!text) return std::nullopt;
    return parse_name<Enum>(names, stream::in_lower_case(*text), name(field));
}

/// The rules' scheme and format are not forced on the key, since a key of another scheme is invalid and not
/// malformed. They help with one that cannot be read without them.
KeyFile parse_record_key(ByteView text, std::optional<Scheme> scheme, const RecordRules& rules) {
    const std::optional<KeyFormat> format = rules.any_key ? rules.key_format : std::nullopt;
    try {
        return parse_public_key(text, {format, scheme});
    } catch (const Error&) {
        if (format == rules.key_format && (scheme || !rules.scheme)) throw;
        return parse_public_key(text, {rules.key_format, scheme ? scheme : rules.scheme});
    }
}

PublicKey read_key(const Fields& fields, std::string_view text, std::optional<Scheme> scheme,
                   const RecordRules& rules) {
    // The readers try hex first, so this saves their 0.1 µs and changes no result.
    std::array<std::uint8_t, 32> bytes;
    if (!rules.key_format && scheme.value_or(Scheme::ed25519) == Scheme::ed25519 && decode_hex(text, bytes)) {
        return {Scheme::ed25519, bytes};
    }
    try {
        const KeyFile key = parse_record_key(bytes_of(text), scheme, rules);
        // Text around a PEM block is not read, so rows that two stray quotes have swallowed could hide there.
        if (key.format == KeyFormat::pem && (may_hold_signature(text.substr(0, text.find("-----"))) ||
                                             may_hold_signature(text.substr(text.rfind("-----") + 1)))) {
            throw Error(ErrorKind::malformed, "the text around the PEM block seems to hold other records",
                        "look for a stray quote");
        }
        if (key_takes(key.format, Protocol::bare, rules.signature_format)) return key.public_key;
        throw Error(ErrorKind::wrong_protocol,
                    "a key in " + std::string(name(key.format)) + " format is not for bare signatures",
                    "it takes them only if their encoding is named")
            .with(Remedy::name_signature_format);
    } catch (const Error& error) {
        throw error.in(fields.label(Field::public_key));
    }
}

ByteView read_signature_bytes(const Fields& fields, Scheme scheme, const RecordRules& rules, Arena& arena) {
    const std::optional<std::string_view> text = fields.word(Field::signature);
    if (!text) throw fields.lacking(Field::signature, "signature", "give the field signature");
    if (!rules.signature_format && scheme == Scheme::ed25519 && text->size() == 128) {  // As for the key.
        const std::span<std::uint8_t> bytes = arena.take(64);
        if (decode_hex(*text, bytes)) return bytes;
    }
    try {
        return arena.copy(parse_signature(bytes_of(*text), scheme, {rules.signature_format, true}));
    } catch (const Error& error) {
        throw error.in(fields.label(Field::signature));
    }
}

std::optional<unsigned> read_bits(const Fields& fields) {
    std::optional<std::string_view> text = fields.word(Field::bits);
    if (!text) return std::nullopt;
    if (text->ends_with(".0")) text->remove_suffix(2);  // As data frames write a column with gaps.
    unsigned bits = 0;
    const auto [stop, problem] = std::from_chars(text->begin(), text->end(), bits);
    if (problem == std::errc{} && stop == text->end()) return bits;
    throw Error(ErrorKind::malformed, fields.label(Field::bits) + " is not a whole number from 0 to 64");
}

/// Sets the signature's domain, or else its conflict.
void read_domain(const Fields& fields, Scheme scheme, const RecordRules& rules, Arena& arena,
                 RecordSignature& out) {
    Domain& domain = out.domain;
    const std::optional<Variant> variant = read_choice<Variant>(fields, Field::variant, kVariantNames);
    const bool has_context = fields.exact(Field::context_hex).has_value();
    if (has_context) domain.context = read_hex(fields, Field::context_hex, arena);
    domain.variant = domain_of(variant, domain.context).variant;
    check_domain(scheme, domain);
    if (!rules.variant && !rules.context) return;

    if (rules.context && has_context && !std::ranges::equal(domain.context, *rules.context)) {
        out.conflict = "the record's context is not the one required";
        return;
    }
    if (rules.context) domain.context = *rules.context;
    domain.variant = pinned_domain(rules).variant;
    const bool same = !variant || variant == domain.variant ||
                      (scheme == Scheme::ed448 && variant != Variant::ph && domain.variant != Variant::ph);
    const bool possible = domain.variant == Variant::pure ? domain.context.empty() || scheme == Scheme::ed448
                                                          : scheme != Scheme::p256;
    if (!same || !possible) out.conflict = "the record's variant or context is not the one required";
}

}  // namespace

std::optional<std::string_view> read_token(const Fields& fields) {
    if (fields[Field::token] == nullptr || fields.word(Field::signature)) {
        if (!fields.shape().is_given(Field::token)) return std::nullopt;
        throw fields.lacking(Field::token, "token", "");
    }
    const std::optional<std::string_view> token = fields.word(Field::token);
    if (!token) throw fields.lacking(Field::token, "token", "");
    for (const Field field : kMessageFields) {
        if (fields[field] == nullptr || fields[field]->is_absent()) continue;
        throw Error(ErrorKind::ambiguous, "the record has a token, and a message without a signature",
                    "say that the token alone is meant")
            .with(Remedy::name_field, "token=token");
    }
    return token;
}

Domain pinned_domain(const RecordRules& rules) {
    return domain_of(rules.variant, rules.context ? ByteView(*rules.context) : ByteView());
}

Record read_record(const Fields& fields, const RecordRules& rules, Arena& arena) {
    Record record{read_message(fields, arena)};
    record.scheme = read_choice<Scheme>(fields, Field::scheme, kSchemeNames);
    if (const std::optional<std::string_view> text = fields.word(Field::public_key)) {
        record.key = read_key(fields, *text, record.scheme, rules);
        record.scheme = record.key->scheme();
    } else if (rules.any_key) {
        throw fields.lacking(Field::public_key, "public key", "give the field public_key")
            .with(Remedy::give_public_key);
    }
    if (!record.scheme) record.scheme = rules.scheme;
    if (rules.scheme && record.scheme != rules.scheme)
        record.conflict = "the record's scheme is not the one required";
    if (!rules.claims.empty()) record.conflict = "the record is no token, so it has no claims";
    return record;
}

RecordSignature read_signature(const Fields& fields, Scheme scheme, const RecordRules& rules, Arena& arena) {
    RecordSignature signature{read_signature_bytes(fields, scheme, rules, arena)};
    const std::optional<unsigned> bits = read_bits(fields);
    if (bits.value_or(0) != 0 || signature.bytes.size() != signature_size(scheme)) {
        signature.bits = dropped_bits(scheme, signature.bytes, {.bits = bits, .max_bits = rules.max_bits});
    }
    read_domain(fields, scheme, rules, arena, signature);
    return signature;
}

void require_text_encoding(SignatureFormat encoding) {
    if (encoding != SignatureFormat::raw && encoding != SignatureFormat::der) return;
    throw Error(ErrorKind::bad_argument, "the signatures in a list are text",
                "name hex or base64; DER is found in either");
}

}  // namespace edhs::list
