#include "list/jws.hpp"

#include "edhs/codec.hpp"
#include "stream/members.hpp"

namespace edhs::list {

bool looks_like_token(std::string_view line) {
    line = stream::trim_blanks(line);
    const std::optional<Bytes> start = from_base64(line.substr(0, 4));
    return start && start->size() == 3 && (*start)[0] == '{' &&
           std::string_view("\" \t\r\n").find(static_cast<char>((*start)[1])) != std::string_view::npos &&
           line.find('.') != line.npos && line.find_first_of(",;|\t") == line.npos;
}

}  // namespace edhs::list
