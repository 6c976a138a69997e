#include "trust/joined_revocations.hpp"

#include <algorithm>

namespace edhs {

std::vector<std::string_view> joined_revocations(std::string_view comment, ReadTo purpose) {
    constexpr std::string_view kApart = " \t#";
    std::vector<std::string_view> tails;
    const auto add = [&](std::size_t start) {
        if (start == 0 || start >= comment.size() || kApart.find(comment[start - 1]) != kApart.npos) return;
        tails.push_back(comment.substr(start));
    };
    add(comment.rfind("@revoked"));
    if (purpose != ReadTo::revoke) return tails;

    const std::size_t security_key = std::min(comment.rfind("sk-ssh-"), comment.rfind("sk-ecdsa-"));
    add(security_key != comment.npos ? security_key
                                     : std::min(comment.rfind("ssh-ed"), comment.rfind("ecdsa-")));
    add(comment.find("{\""));
    // Ed25519 in base64, minisign's form and hex; then Ed448 and P-256 in hex.
    const std::size_t last_word = comment.size() - (comment.find_last_of(kApart) + 1);
    for (const std::size_t digits : {44U, 56U, 64U, 114U, 130U}) {
        if (digits < last_word) add(comment.size() - digits);
    }
    return tails;
}

}  // namespace edhs
