// Which values of a row make a record: the fields under their own names, or wherever a `ListShape` puts them.
#pragma once

#include <array>

#include "edhs/list.hpp"
#include "stream/members.hpp"
#include "stream/row.hpp"

namespace edhs::list {

using stream::Member;
using stream::ParsedRow;
using stream::Row;
using stream::RowKind;
using stream::trim_blanks;

enum class Field : std::uint8_t {
    message,
    message_hex,
    message_base64,
    file,
    id,
    signature,
    public_key,
    bits,
    scheme,
    variant,
    context_hex,
    token,
    at,
};

inline constexpr std::string_view kFieldNames[] = {
    "message", "message_hex", "message_base64", "file",        "id",    "signature", "public_key",
    "bits",    "scheme",      "variant",        "context_hex", "token", "at"};
inline constexpr Field kMessageFields[] = {Field::message, Field::message_hex, Field::message_base64,
                                           Field::file};

constexpr std::string_view name(Field field) { return kFieldNames[static_cast<std::size_t>(field)]; }

/// What each record must have. A list of messages, which is one to be signed, has no other field but `id`. A
/// token may stand for a signature and its message.
enum class Needs : std::uint8_t { message, signature, signature_and_key };

class Shape {
public:
    static constexpr std::size_t kNone = SIZE_MAX;

    /// A column, or a place in a JSON object.
    struct Place {
        std::string text;               ///< As it was given.
        std::string member;             ///< Of the outer object.
        std::vector<std::string> path;  ///< From there on, for a JSON Pointer.
        bool is_given;                  ///< By the user, so a header must have it.
    };

    /// Of a template: text, and then the value at `place`, unless that is `kNone`.
    struct Part {
        std::string text;
        std::size_t place = kNone;
    };

    /// Throws `Error` for a shape that makes no sense.
    Shape(const ListShape& shape, Needs needs);

    [[nodiscard]] Needs needs() const { return needs_; }
    [[nodiscard]] const std::vector<Place>& places() const { return places_; }
    /// An index into `places`, or `kNone` for a field that is not read.
    [[nodiscard]] std::size_t place_of(Field field) const { return fields_[static_cast<std::size_t>(field)]; }
    [[nodiscard]] bool reads(Field field) const { return place_of(field) != kNone; }
    [[nodiscard]] bool is_given(Field field) const {
        return reads(field) && places_[place_of(field)].is_given;
    }
    /// Empty without a template.
    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

private:
    std::size_t add_place(std::string_view text, bool is_given);
    void parse_template(std::string_view text);

    Needs needs_;
    std::vector<Place> places_;
    std::array<std::size_t, std::size(kFieldNames)> fields_;
    std::vector<Part> parts_;
};

}  // namespace edhs::list
