#include "list/message.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "edhs/codec.hpp"
#include "format/encoding.hpp"

namespace edhs::list {
namespace {

bool is_to_be_signed(const Fields& fields) { return fields.shape().needs() == Needs::message; }

/// JSON strings were checked when they were parsed.
void check_cell(const Fields& fields, std::size_t place, RecordMessage& message) {
    const Member& value = *fields.at(place);
    if (value.kind != Member::Kind::cell) return;
    const std::string& source = fields.shape().places()[place].text;
    if (!is_utf8(value.text)) {
        throw Error(ErrorKind::malformed, quoted_text(source) + " is not UTF-8",
                    "save the list as UTF-8, or use message_hex");
    }
    const bool is_in_template = !fields.shape().parts().empty();
    const bool ends_padded = is_in_template && !value.is_quoted && value.text.ends_with(' ');
    if ((value.is_padded() || ends_padded) && is_to_be_signed(fields)) {
        throw Error(ErrorKind::ambiguous,
                    quoted_text(source) + (value.is_padded() ? " begins" : " ends") +
                        " with a space, which may be padding",
                    "remove the space, or put the cell in quotes to have it signed");
    }
    message.has_leading_space |= value.is_padded();
}

/// A gap, as in a row of totals. Signatures that were made over one can still be verified.
bool is_gap(const Fields& fields, const Member& value) {
    return is_to_be_signed(fields) && (value.kind == Member::Kind::null || trim_blanks(value.text).empty());
}

RecordMessage fill_template(const Fields& fields, Arena& arena) {
    RecordMessage message;
    std::size_t size = 0;
    for (const auto& [text, place] : fields.shape().parts()) {
        size += text.size();
        if (place == Shape::kNone) continue;
        const std::string& source = fields.shape().places()[place].text;
        const Member* value = fields.at(place);
        if (value == nullptr || is_gap(fields, *value))
            throw Error(ErrorKind::malformed, "no value for the template's " + quoted_text(source));
        check_cell(fields, place, message);
        size += value->text.size();
    }
    const std::span<std::uint8_t> bytes = arena.take(size);
    auto out = bytes.begin();
    for (const auto& [text, place] : fields.shape().parts()) {
        out = std::ranges::copy(bytes_of(text), out).out;
        if (place != Shape::kNone) out = std::ranges::copy(bytes_of(fields.at(place)->text), out).out;
    }
    message.bytes = bytes;
    return message;
}

ByteView read_base64(const Fields& fields, Field field, Arena& arena) {
    const std::string_view text = *fields.exact(field);
    if (const std::optional<Bytes> bytes = from_base64(text)) return arena.copy(*bytes);
    if (const std::optional<Bytes> bytes = decode_base64<Bytes>(text)) return arena.copy(*bytes);
    const bool was_formula = text.starts_with('#') || text.starts_with('=');
    throw Error(
        ErrorKind::malformed, fields.label(field) + " is not base64",
        was_formula ? "a spreadsheet takes a leading + or - for a formula; import the column as text" : "");
}

}  // namespace

ByteView read_hex(const Fields& fields, Field field, Arena& arena) {
    const std::string_view text = *fields.exact(field);
    const std::span<std::uint8_t> room = arena.take(text.size() / 2);
    if (decode_hex(text, room)) return room;
    if (const std::optional<Bytes> bytes = decode_hex_text<Bytes>(text)) return arena.copy(*bytes);
    throw Error(ErrorKind::malformed, fields.label(field) + " is not hex", "give two digits a byte");
}

RecordMessage read_message(const Fields& fields, Arena& arena) {
    if (!fields.shape().parts().empty()) return fill_template(fields, arena);

    std::optional<Field> chosen;
    bool has_empty_cell = false;
    for (const Field field : kMessageFields) {
        if (fields[field] == nullptr) continue;
        if (!fields.exact(field)) {
            // In a column that was not written for edhs, an empty cell is a gap.
            has_empty_cell |= field != Field::file && fields[field]->kind == Member::Kind::cell &&
                              !(is_to_be_signed(fields) && fields.shape().is_given(field));
        } else if (chosen) {
            throw Error(ErrorKind::malformed,
                        "two messages: " + fields.label(*chosen) + " and " + fields.label(field), "give one");
        } else {
            chosen = field;
        }
    }
    if (!chosen && has_empty_cell) return {};
    if (!chosen) {
        const auto is_read = [&](Field field) { return fields.shape().reads(field); };
        throw fields.lacking(*std::ranges::find_if(kMessageFields, is_read), "message",
                             "give one of message, message_hex, message_base64 and file");
    }

    if (chosen == Field::message_hex) return {read_hex(fields, *chosen, arena), *chosen};
    if (chosen == Field::message_base64) return {read_base64(fields, *chosen, arena), *chosen};
    RecordMessage message{arena.copy(bytes_of(fields[*chosen]->text)), *chosen};
    if (chosen == Field::message) check_cell(fields, fields.shape().place_of(*chosen), message);
    return message;
}

RecordMessage MessageParser::parse_or_file(const Row& row) {
    arena_.clear();
    fields_.load(row);
    if (fields_.is_second_header()) throw second_header_error();
    return read_message(fields_, arena_);
}

ByteView MessageParser::parse(const Row& row) {
    const RecordMessage message = parse_or_file(row);
    if (message.field == Field::file) {
        throw Error(ErrorKind::unsupported, "the field 'file' is refused", "put the message in the record");
    }
    if (row.kind == RowKind::table && trim_blanks(text_of(message.bytes)).empty() &&
        message.field == Field::message)
        throw Error(ErrorKind::malformed, "the message's cell is empty");
    return message.bytes;
}

}  // namespace edhs::list
