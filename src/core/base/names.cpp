#include "base/names.hpp"

#include "base/text.hpp"
#include "edhs/error.hpp"

namespace edhs {

std::size_t index_of_name(Names names, std::string_view text, std::string_view what) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == text) return i;
    }
    std::string known;
    for (const std::string_view name : names) known.append(known.empty() ? "" : ", ").append(name);
    throw Error(ErrorKind::bad_argument, "unknown " + std::string(what) + " " + quoted_text(text),
                "use one of: " + known);
}

std::string_view name(Scheme scheme) noexcept { return kSchemeNames[static_cast<std::size_t>(scheme)]; }
std::string_view name(Variant variant) noexcept { return kVariantNames[static_cast<std::size_t>(variant)]; }
std::string_view name(Policy policy) noexcept { return kPolicyNames[static_cast<std::size_t>(policy)]; }

Scheme parse_scheme(std::string_view text) { return parse_name<Scheme>(kSchemeNames, text, "scheme"); }
Variant parse_variant(std::string_view text) { return parse_name<Variant>(kVariantNames, text, "variant"); }
Policy parse_policy(std::string_view text) { return parse_name<Policy>(kPolicyNames, text, "policy"); }

std::string_view describe(Verdict verdict) noexcept {
    switch (verdict) {
        case Verdict::valid: return "valid";
        case Verdict::scalar_out_of_range: return "a scalar of the signature is out of range";
        case Verdict::key_not_canonical: return "the public key is not canonically encoded";
        case Verdict::key_small_order: return "the public key has small order";
        case Verdict::r_not_canonical: return "the signature's R is not canonically encoded";
        case Verdict::r_small_order: return "the signature's R has small order";
        case Verdict::key_not_on_curve: return "the public key is not a curve point";
        case Verdict::r_not_on_curve: return "the signature's R is not a curve point";
        case Verdict::mismatch: break;
    }
    return "the signature does not match the message and key";
}

}  // namespace edhs
