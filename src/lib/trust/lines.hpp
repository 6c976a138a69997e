// Files of one entry a line.
#pragma once

#include <algorithm>

#include "base/saved_text.hpp"
#include "edhs/error.hpp"
#include "format/scan.hpp"

namespace edhs {

/// Calls `visit` with each line that is not blank, without its end, and puts the line's number before an
/// `Error`. Where LF ends lines a lone CR does not, lest a comment or a name hide an entry that the file's
/// own tool would not see. Files that were joined bring their byte order marks along, and those are dropped.
template <class Visitor>
void for_each_line(std::string_view text, Visitor visit) {
    const char ending = text.find('\n') == std::string_view::npos ? '\r' : '\n';
    for (std::size_t number = 1; !text.empty(); ++number) {
        std::string_view line = text.substr(0, text.find(ending));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        line = without_byte_order_mark(line);
        if (line.ends_with('\r')) line.remove_suffix(1);
        try {
            if (!trimmed_start(line).empty()) visit(line);
        } catch (const Error& error) {
            throw error.in("line " + std::to_string(number));
        }
    }
}

}  // namespace edhs
