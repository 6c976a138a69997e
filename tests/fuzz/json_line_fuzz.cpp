// The JSON Lines parser against nlohmann's: the same lines are accepted, with the same members.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "edhs/error.hpp"
#include "edhs/types.hpp"
#include "stream/json.hpp"

namespace {

using edhs::stream::Member;
using nlohmann::json;

void require(bool condition) {
    if (!condition) std::abort();
}

/// The members of the outer object in order, repeats included; nothing if the line is to be refused.
std::optional<std::vector<std::pair<std::string, json>>> expected_members(std::string_view text) {
    std::vector<std::pair<std::string, json>> members;
    bool too_deep = false;
    const auto watch = [&](int depth, json::parse_event_t event, json& value) {
        using Event = json::parse_event_t;
        if (event == Event::object_start || event == Event::array_start) {
            too_deep |= depth >= int{edhs::stream::kMaxJsonDepth};
        } else if (depth == 1 && event == Event::key) {
            members.emplace_back(value, nullptr);
        } else if (depth == 1 && !members.empty()) {
            members.back().second = value;
        }
        return true;
    };
    try {
        if (json::parse(text, watch).is_object() && !too_deep) return members;
    } catch (const json::parse_error&) {
        return std::nullopt;
    }
    return std::nullopt;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text = edhs::text_of({data, size});
    edhs::stream::ParsedRow row;
    bool accepted = true;
    try {
        edhs::stream::parse_json_object(text, row);
    } catch (const edhs::Error&) {
        accepted = false;
    }
    // Beyond the standard, nlohmann skips a byte order mark and stops at a zero byte.
    if (text.starts_with('\xef') || text.find('\0') != std::string_view::npos) {
        require(!accepted);
        return 0;
    }
    try {
        const auto expected = expected_members(text);
        require(accepted == (expected && expected->size() <= edhs::stream::kMaxMembers));
        if (!accepted) return 0;
        require(row.members.size() == expected->size());
        for (std::size_t i = 0; i < row.members.size(); ++i) {
            const Member& member = row.members[i];
            const json value =
                member.kind == Member::Kind::string ? json(member.text) : json::parse(member.text);
            require(member.name == (*expected)[i].first && value == (*expected)[i].second);
            require((member.kind == Member::Kind::number) == value.is_number());
            require((member.kind == Member::Kind::null) == value.is_null());
        }
    } catch (const json::out_of_range&) {  // A number too large for a double is still JSON.
        return 0;
    }
    return 0;
}
