// The syntax of a JWS in compact form (RFC 7515). Nothing here says whether one is valid.
#pragma once

#include "edhs/types.hpp"
#include "stream/members.hpp"

namespace edhs::list {

/// Whether `line` seems meant as a token, though it may be malformed.
bool looks_like_token(std::string_view line);

/// The member of that name, or null.
const stream::Member* find_member(stream::Members object, std::string_view name);

/// One serves for token after token. What it gives is valid until the next `parse`.
class Jws {
public:
    /// Throws `Error` unless there are three parts in strict base64url, and neither the header nor the claims
    /// have a member twice.
    void parse(std::string_view token);

    /// All that comes before the last dot. It points into the token.
    [[nodiscard]] std::string_view signed_text() const { return signed_text_; }
    [[nodiscard]] stream::Members header() const { return header_.members; }
    [[nodiscard]] std::string_view payload() const { return text_of(payload_); }
    /// Whether the payload is a JSON object.
    [[nodiscard]] bool has_claims() const { return has_claims_; }
    [[nodiscard]] stream::Members claims() const { return claims_.members; }
    [[nodiscard]] ByteView signature() const { return signature_; }

private:
    std::string_view signed_text_;
    Bytes header_text_, payload_, signature_;
    stream::ParsedRow header_, claims_;
    bool has_claims_ = false;
};

}  // namespace edhs::list
