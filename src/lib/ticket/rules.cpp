// A gate's rules as members of a JWK Set.
#include <algorithm>

#include "base/domain.hpp"
#include "base/json_line.hpp"
#include "base/text.hpp"
#include "edhs/codec.hpp"
#include "edhs/gate.hpp"
#include "hash/sha2.hpp"
#include "ticket/json_object.hpp"

namespace edhs {
namespace {

template <class Item>
void sort_as_set(std::vector<Item>& items) {
    std::sort(items.begin(), items.end());
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

template <class Value>
void agree(std::optional<Value>& rule, std::optional<Value> stated, const char* member) {
    if (!stated) return;
    if (rule && *rule != *stated) {
        throw Error(ErrorKind::bad_argument,
                    "its " + std::string(member) + " contradicts an option, or another key set",
                    "give each rule in one place");
    }
    rule = std::move(stated);
}

void add_prefixes(std::vector<std::string>& accept, std::vector<std::string> stated) {
    if (stated.empty()) throw Error(ErrorKind::malformed, "accept must have a prefix or more");
    sort_as_set(accept);
    sort_as_set(stated);
    std::optional<std::vector<std::string>> rule;
    if (!accept.empty()) rule = accept;
    agree(rule, {std::move(stated)}, "accept");
    accept = std::move(*rule);
}

void add_members(GateRules& rules, const ticket::JsonObject& members) {
    if (auto prefixes = members.strings("accept")) add_prefixes(rules.accept, std::move(*prefixes));
    for (const std::string& hex : members.strings("cancelled_sha256").value_or(std::vector<std::string>())) {
        if (!decode_hex(hex, rules.cancelled.emplace_back())) {
            throw Error(ErrorKind::malformed, "each digest in cancelled_sha256 must have 64 hex digits");
        }
    }
    agree(rules.max_bits, members.number("max_bits", max_truncation(Scheme::ed25519)), "max_bits");
    agree(rules.fold, members.truth("fold"), "fold");
    if (const auto hex = members.string("context_hex")) {
        std::optional<Bytes> context = from_hex(*hex);
        if (!context) throw Error(ErrorKind::malformed, "context_hex must be hex");
        agree(rules.context, std::move(context), "context_hex");
    }
    if (const auto name = members.string("variant")) agree(rules.variant, {parse_variant(*name)}, "variant");
    if (const auto name = members.string("policy")) agree(rules.policy, {parse_policy(*name)}, "policy");
}

template <class Items, class Spell>
std::string json_list(const Items& items, Spell spell) {
    std::string list = "[";
    for (const auto& item : items) append_json_string(list.size() == 1 ? list : list += ',', spell(item));
    return list + ']';
}

}  // namespace

Domain GateRules::domain() const { return domain_of(variant, context ? ByteView(*context) : ByteView()); }

bool GateRules::accepts(ByteView message) const {
    const auto begins = [&](const std::string& prefix) { return text_of(message).starts_with(prefix); };
    return accept.empty() || std::ranges::any_of(accept, begins);
}

void GateRules::cancel(ByteView message) { cancelled.push_back(Sha256::of(message)); }

void GateRules::add(const Keyring& keys) {
    for (const auto& [origin, members] : keys.set_members()) {
        try {
            add_members(*this, ticket::JsonObject(members));
        } catch (const Error& error) {
            throw origin.empty() ? error : error.in(origin);
        }
    }
    sort_as_set(cancelled);  // So they can be searched, and do not tell who was refunded first.
}

std::string GateRules::json() const {
    const auto whole_characters = [](const std::string& prefix) {
        if (!is_utf8(prefix)) {
            throw Error(ErrorKind::bad_argument,
                        "the prefix " + quoted_text(prefix) + " is not UTF-8, so JSON cannot hold it");
        }
        return prefix;
    };
    std::string text;
    JsonLine object(text);
    if (!accept.empty()) object.add_json("accept", json_list(accept, whole_characters));
    if (max_bits) object.add("max_bits", *max_bits);
    if (fold) object.add("fold", *fold);
    if (context) object.add("context_hex", to_hex(*context));
    if (variant) object.add("variant", name(*variant));
    if (policy) object.add("policy", name(*policy));
    if (!cancelled.empty()) object.add_json("cancelled_sha256", json_list(cancelled, to_hex));
    object.end();
    return text;
}

}  // namespace edhs
