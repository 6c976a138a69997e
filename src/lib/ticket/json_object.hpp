#pragma once

#include "edhs/types.hpp"
#include "stream/members.hpp"

namespace edhs::ticket {

/// A JSON object, whose text must outlive it. A member that is null counts as absent. Each call throws
/// `Error` for a member that is not what it asks for, or is there twice.
class JsonObject {
public:
    explicit JsonObject(std::string_view text);
    JsonObject(const JsonObject&) = delete;
    JsonObject& operator=(const JsonObject&) = delete;

    [[nodiscard]] std::optional<std::string_view> string(std::string_view name) const;
    /// The same, but empty if it is absent.
    [[nodiscard]] std::string text(std::string_view name) const {
        return std::string(string(name).value_or(""));
    }
    [[nodiscard]] std::optional<std::vector<std::string>> strings(std::string_view name) const;
    [[nodiscard]] std::optional<unsigned> number(std::string_view name, unsigned most) const;
    [[nodiscard]] std::optional<bool> truth(std::string_view name) const;
    /// From `message` or `message_base64`.
    [[nodiscard]] Bytes message() const;

private:
    [[nodiscard]] const stream::Member* find(std::string_view name) const;

    stream::ParsedRow row_;
};

}  // namespace edhs::ticket
