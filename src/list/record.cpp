#include "list/record.hpp"

#include <algorithm>
#include <charconv>

#include "base/domain.hpp"
#include "base/hex.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "format/encoding.hpp"
#include "format/protocol.hpp"
#include "list/decoder.hpp"
#include "list/plain_bytes.hpp"
#include "truncate/wire.hpp"

namespace edhs::list {
namespace {

std::string field_label(Field field) {
    return "'" + std::string(kFieldNames[static_cast<std::size_t>(field)]) + "'";
}

/// Runs `step`, and names `field` in an `Error` that it throws. The hints of the readers that it calls speak
/// of files and flags, so they give way to one about lists.
template <class Step>
auto reading_field(Field field, const char* hint, Step step) {
    try {
        return step();
    } catch (const Error& error) {
        throw Error(field_label(field) + ": " + error.what(), hint);
    }
}

/// A row's members by their field.
class Fields {
public:
    explicit Fields(Members members) {
        for (const Member& member : members) {
            const std::optional<Field> field = field_named(member.name);
            if (!field) continue;
            const Member*& slot = members_[static_cast<std::size_t>(*field)];
            if (slot != nullptr) throw Error("the field " + field_label(*field) + " is repeated");
            slot = &member;
        }
    }

    [[nodiscard]] bool is_empty_cell(Field field) const {
        const Member* member = members_[static_cast<std::size_t>(field)];
        return member != nullptr && member->kind == Member::Kind::cell && member->text.empty();
    }

    /// The text as it stands; nothing for a field that is missing, null or an empty cell.
    [[nodiscard]] std::optional<std::string_view> exact(Field field) const {
        const Member* member = members_[static_cast<std::size_t>(field)];
        if (member == nullptr || member->kind == Member::Kind::null || is_empty_cell(field))
            return std::nullopt;
        if (member->kind == Member::Kind::other ||
            (member->kind == Member::Kind::number && field != Field::bits)) {
            throw Error(field_label(field) +
                        (field == Field::bits ? " is not a number" : " is not a string"));
        }
        return member->text;
    }

    /// The same without blanks around it, and nothing if that leaves none.
    [[nodiscard]] std::optional<std::string_view> word(Field field) const {
        const std::string_view text = trim_blanks(exact(field).value_or(""));
        return text.empty() ? std::nullopt : std::optional(text);
    }

    template <class Enum>
    [[nodiscard]] std::optional<Enum> choice(Field field, Names names) const {
        const std::optional<std::string_view> text = word(field);
        if (!text) return std::nullopt;
        return parse_name<Enum>(names, in_lower_case(*text), kFieldNames[static_cast<std::size_t>(field)]);
    }

private:
    std::array<const Member*, std::size(kFieldNames)> members_{};
};

Bytes hex_field(Field field, std::string_view text) {
    std::optional<Bytes> bytes = from_hex(text);
    if (!bytes) bytes = decode_hex_text<Bytes>(text);
    if (!bytes) throw Error(field_label(field) + " is not hex", "give two digits a byte");
    return std::move(*bytes);
}

void read_message(const Fields& fields, Record& record) {
    std::optional<Field> chosen;
    bool empty_cell = false;
    for (const Field field : {Field::message, Field::message_hex, Field::message_base64, Field::file}) {
        empty_cell |= field != Field::file && fields.is_empty_cell(field);
        if (!fields.exact(field)) continue;
        if (chosen)
            throw Error("two messages: " + field_label(*chosen) + " and " + field_label(field), "give one");
        chosen = field;
    }
    if (!chosen && empty_cell) return;
    if (!chosen) throw Error("no message", "give one of message, message_hex, message_base64 and file");

    const std::string_view text = *fields.exact(*chosen);
    if (chosen == Field::file) {
        record.file = text;
    } else if (chosen == Field::message_hex) {
        record.message = hex_field(*chosen, text);
    } else if (chosen == Field::message_base64) {
        std::optional<Bytes> bytes = from_plain_base64(text);
        if (!bytes) bytes = decode_base64<Bytes>(text);
        if (!bytes) throw Error("'message_base64' is not base64");
        record.message = std::move(*bytes);
    } else {
        if (!is_utf8(text))
            throw Error("'message' is not UTF-8", "save the list as UTF-8, or use message_hex");
        record.message.assign(text.begin(), text.end());
    }
}

PublicKey read_record_key(std::string_view text, std::optional<Scheme> scheme, const RecordRules& rules) {
    if (!rules.key_format && scheme.value_or(Scheme::ed25519) == Scheme::ed25519) {
        const std::optional<Bytes> bytes = from_plain_text(text);
        if (bytes && bytes->size() == 32) return {Scheme::ed25519, *bytes};
    }
    const KeyFile key =
        reading_field(Field::public_key, "give hex, base64 or PEM, or pass --key-format", [&] {
            return parse_public_key(bytes_of(text), {rules.key_format, scheme});
        });
    if (protocol_of(key.format) != Protocol::bare && !rules.signature_encoding) {
        throw Error("'public_key' is in " + std::string(name(key.format)) +
                        " format, which is not for bare signatures",
                    "to use it for those all the same, pass --sig-format");
    }
    return key.public_key;
}

/// Whether the keys are one, though a P-256 point may be compressed in either.
bool is_same_key(const PublicKey& a, const PublicKey& b) {
    if (a.scheme() != b.scheme() || a.bytes().size() == b.bytes().size()) return a == b;
    const auto parity = [](ByteView point) {
        return (point.size() == 33 ? point.front() : point.back()) & 1;
    };
    return parity(a.bytes()) == parity(b.bytes()) &&
           std::ranges::equal(a.bytes().subspan(1, 32), b.bytes().subspan(1, 32));
}

/// Sets the record's key, or else its conflict.
void read_key_and_scheme(const Fields& fields, const RecordRules& rules, Record& record) {
    const Pins& pins = rules.pins;
    std::optional<Scheme> scheme = fields.choice<Scheme>(Field::scheme, kSchemeNames);
    if (const std::optional<std::string_view> text = fields.word(Field::public_key)) {
        record.key = read_record_key(*text, scheme, rules);
        scheme = record.key->scheme();
    } else if (!pins.key) {
        throw Error("no public key", "give public_key, or pass -p");
    }
    if (pins.key && record.key && !is_same_key(*pins.key, *record.key)) {
        record.conflict = "the record's public key is not the one required";
    } else if (scheme && scheme != (pins.key ? pins.key->scheme() : pins.scheme.value_or(*scheme))) {
        record.conflict = "the record's scheme is not the one required";
    } else if (pins.key && (!record.key || record.key->bytes().size() < pins.key->bytes().size())) {
        record.key = pins.key;  // The longer form implies the shorter.
    }
}

void read_domain(const Fields& fields, const Pins& pins, Record& record) {
    const Scheme scheme = record.key->scheme();
    const std::optional<Variant> variant = fields.choice<Variant>(Field::variant, kVariantNames);
    const std::optional<std::string_view> context = fields.exact(Field::context_hex);
    if (context) record.context = hex_field(Field::context_hex, *context);
    record.variant = variant.value_or(record.context.empty() ? Variant::pure : Variant::ctx);
    check_domain(scheme, record.domain());
    if (!pins.variant && !pins.context) return;

    if (pins.context && context && record.context != pins.context) {
        record.conflict = "the record's context is not the one required";
        return;
    }
    if (pins.context) record.context = *pins.context;
    record.variant = pins.variant.value_or(variant.value_or(Variant::ctx));
    const bool same = !variant || variant == record.variant ||
                      (scheme == Scheme::ed448 && variant != Variant::ph && record.variant != Variant::ph);
    const bool possible = record.variant == Variant::pure ? record.context.empty() || scheme == Scheme::ed448
                                                          : scheme != Scheme::p256;
    if (!same || !possible) record.conflict = "the record's variant or context is not the one required";
}

std::optional<unsigned> read_bits(const Fields& fields) {
    std::optional<std::string_view> text = fields.word(Field::bits);
    if (!text) return std::nullopt;
    if (text->ends_with(".0")) text->remove_suffix(2);  // As data frames write a column with gaps.
    unsigned bits = 0;
    const auto [stop, problem] = std::from_chars(text->begin(), text->end(), bits);
    if (problem != std::errc{} || stop != text->end())
        throw Error("'bits' is not a whole number from 0 to 64");
    return bits;
}

void read_record_signature(const Fields& fields, const RecordRules& rules, Record& record) {
    const Scheme scheme = record.key->scheme();
    const std::optional<std::string_view> text = fields.word(Field::signature);
    if (!text) throw Error("no signature", "give the field signature");

    std::optional<Bytes> plain;
    if (scheme == Scheme::ed25519 && !rules.signature_encoding) plain = from_plain_text(*text);
    if (plain && plain->size() == 64) {
        record.signature = std::move(*plain);
    } else {
        record.signature = reading_field(Field::signature, "give a bare signature in hex or base64", [&] {
            return parse_signature(bytes_of(*text), scheme, {rules.signature_encoding, true});
        });
    }
    const std::optional<unsigned> bits = read_bits(fields);
    if (bits.value_or(0) != 0 || record.signature.size() != signature_size(scheme)) {
        record.bits = dropped_bits(scheme, record.signature, {.bits = bits, .max_bits = rules.max_bits});
    }
}

}  // namespace

Record parse_record(Members members, const RecordRules& rules) {
    const Fields fields(members);
    Record record;
    read_message(fields, record);
    read_key_and_scheme(fields, rules, record);
    if (record.conflict.empty()) read_record_signature(fields, rules, record);
    if (record.conflict.empty()) read_domain(fields, rules.pins, record);
    return record;
}

}  // namespace edhs::list
