#include "ticket/answer.hpp"

#include "base/text.hpp"
#include "edhs/codec.hpp"

namespace edhs {

void ticket::add_message(JsonLine& line, ByteView message) {
    if (is_utf8(text_of(message))) {
        line.add("message", text_of(message));
    } else {
        line.add("message_base64", to_base64(message));
    }
}

void ticket::append_json(std::string& out, const ScanAnswer& answer, std::string (*spell)(const Error&)) {
    JsonLine line(out);
    line.add("line", answer.line).add("status", kScanStatusNames[static_cast<std::size_t>(answer.status)]);
    if (answer.is_genuine()) {
        line.add("key", answer.key);
        if (!answer.signer.empty()) line.add("signer", answer.signer);
        line.add("bits", answer.bits);
        add_message(line, answer.message);
    }
    if (!answer.first_seen.empty()) line.add("first_seen", answer.first_seen);
    if (!answer.gate.empty()) line.add("gate", answer.gate);
    if (answer.reason) line.add("reason", spell(*answer.reason));
    line.end();
}

std::string to_json(const ScanAnswer& answer) {
    std::string text;
    ticket::append_json(text, answer, [](const Error& error) {
        return error.what() + (error.hint().empty() ? "" : "; " + error.hint());
    });
    return text;
}

}  // namespace edhs
