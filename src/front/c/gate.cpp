#include "c/keyring.hpp"

struct edhs_gate {
    edhs::Gate gate;
};

namespace edhs::capi {
namespace {

GateRules rules_of(const edhs_gate_rules* pointer) {
    GateRules rules;
    if (pointer == nullptr) return rules;
    const edhs_gate_rules& given = *pointer;
    for (const edhs_bytes& prefix : items_of(given.accept, given.accept_count, "the accepted prefixes"))
        rules.accept.emplace_back(text_of(view(prefix.data, prefix.size, "an accepted prefix")));
    for (const edhs_bytes& message :
         items_of(given.cancelled, given.cancelled_count, "the cancelled messages"))
        rules.cancel(view(message.data, message.size, "a cancelled message"));
    const ByteView context = view(given.context.data, given.context.size, "the context");
    if (!context.empty()) rules.context.emplace(context.begin(), context.end());
    if (given.max_bits != 0) rules.max_bits = given.max_bits;
    if (has_flag(given.flags, EDHS_FOLD)) rules.fold = true;
    return rules;
}

}  // namespace
}  // namespace edhs::capi

using namespace edhs;
using namespace edhs::capi;

int edhs_gate_new(edhs_gate** gate, const edhs_keyring* keyring, const edhs_gate_rules* rules,
                  const edhs_gate_options* options) noexcept {
    return create(gate, [&] {
        const edhs_gate_options& given = required(options, "the gate's options");
        return edhs_gate{Gate(usable(keyring).keys, {.rules = rules_of(rules),
                                                     .seen = &required(given.seen, "the database's path"),
                                                     .create = has_flag(given.flags, EDHS_CREATE),
                                                     .name = given.name != nullptr ? given.name : "",
                                                     .trust = keyring->trust})};
    });
}

void edhs_gate_free(edhs_gate* gate) noexcept { delete gate; }

int edhs_gate_scan(edhs_answer** answer, edhs_gate* gate, const void* text, size_t size) noexcept {
    AnswerOutput output(answer);
    return catching([&] {
        return status_of(
            required(gate, "the gate").gate.scan(text_of(view(text, size, "the payload's text"))), output);
    });
}

int edhs_gate_update(edhs_gate* gate, const edhs_keyring* keyring, const edhs_gate_rules* rules) noexcept {
    return catching([&] {
        required(gate, "the gate").gate.update(usable(keyring).keys, rules_of(rules));
        return EDHS_OK;
    });
}

int edhs_gate_undo(edhs_gate* gate, const uint8_t* message, size_t size) noexcept {
    return catching([&] {
        const ByteView given = view(message, size, "the message");
        const bool was_in =
            required(gate, "the gate").gate.admissions().undo({.message = Bytes(given.begin(), given.end())});
        return was_in ? EDHS_OK : fail(EDHS_INVALID, EDHS_KIND_REFUSED, "that message is not admitted");
    });
}

int edhs_gate_count(uint64_t* admitted, const edhs_gate* gate) noexcept {
    return catching([&] {
        required(admitted, "the place for the count") =
            required(gate, "the gate").gate.admissions().count().admitted;
        return EDHS_OK;
    });
}
