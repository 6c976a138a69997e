#include "ticket/file_names.hpp"

#include <utf8/unchecked.h>

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <iterator>

#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "base/text.hpp"
#include "stream/members.hpp"

namespace edhs::ticket {
namespace {

constexpr std::size_t kLongestName = 255;

/// Windows opens a device for these, whatever follows a dot.
bool names_device(std::string_view name) {
    const std::string lower = stream::in_lower_case(name.substr(0, name.find('.')));
    const std::string_view stem = stream::trim_blanks(lower);
    if (stem.starts_with("com") || stem.starts_with("lpt")) {
        const std::string_view number = stem.substr(3);
        return (number.size() == 1 && number[0] >= '0' && number[0] <= '9') || number == "¹" ||
               number == "²" || number == "³";
    }
    constexpr std::string_view kDevices[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    return std::ranges::count(kDevices, stem) != 0;
}

}  // namespace

std::string_view flaw_of_name(std::string_view name, std::size_t suffix_size) {
    if (name.empty()) return "it is empty";
    if (name.find_first_of("/\\") != name.npos) return "it holds a slash";
    if (name.front() == '.') return "it starts with a dot";
    if (name.size() + suffix_size > kLongestName) return "it is too long";
    if (printable(name) != name) return "it holds a character that cannot be printed";
    if (name.find_first_of("<>:\"|?*") != name.npos) return "Windows allows none of < > : \" | ? *";
    if (name.back() == '.' || name.back() == ' ') return "Windows allows no dot or space at the end";
    return names_device(name) ? "Windows takes it for a device" : "";
}

std::string without_case(std::string_view name) {
    // The C library knows the cases of all alphabets, but only within a locale. The user's plays no part.
    static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    if (unicode == nullptr) return stream::in_lower_case(name);
    std::string plain;
    for (const char* next = name.data(); next != name.data() + name.size();) {
        const auto letter = static_cast<wint_t>(utf8::unchecked::next(next));
        utf8::unchecked::append(static_cast<char32_t>(towlower_l(towupper_l(letter, unicode), unicode)),
                                std::back_inserter(plain));
    }
    return plain;
}

}  // namespace edhs::ticket
