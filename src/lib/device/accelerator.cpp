#include "device/accelerator.hpp"

#include <algorithm>

#include "base/random.hpp"
#include "edhs/codec.hpp"

namespace edhs::device {
namespace {

constexpr std::uint8_t kVersion = 1;

// A request's second byte: a kind, and flags.
constexpr std::uint8_t kHello = 0, kEntropy = 1, kContinue = 2, kKeygen = 4, kSign = 5, kVerify = 6,
                       kClear = 7;
constexpr std::uint8_t kProtect = 0x20, kEndMessage = 0x40, kFinish = 0x80;

constexpr std::size_t kMaxPayload = kMaxContent - 2;
constexpr std::size_t kEntropySize = 128;

std::string byte_text(std::uint8_t byte) { return to_hex({&byte, 1}); }

std::string payload_text(ByteView bytes) { return bytes.empty() ? "" : " " + to_hex(bytes); }

std::string request_text(std::uint8_t tag, std::uint8_t kind, ByteView payload) {
    constexpr std::array kNames{"hello", "entropy", "continue", "", "keygen", "sign", "verify", "clear"};
    return byte_text(tag) + " " + kNames.at(kind % kNames.size()) +
           ((kind & kProtect) != 0 ? "+protect" : "") + ((kind & kEndMessage) != 0 ? "+end" : "") +
           ((kind & kFinish) != 0 ? "+finish" : "") + payload_text(payload);
}

std::string reply_text(const Reply& reply) {
    return byte_text(reply.tag) + " status=" + byte_text(static_cast<std::uint8_t>(reply.status)) +
           " cycles=" + std::to_string(reply.cycles) + payload_text(reply.output);
}

}  // namespace

Accelerator::Accelerator(const std::string& port, const ReplayOptions& options)
    : port_(port, options.baud), options_(options) {
    fill_random({&tag_, 1});  // so that a late reply to an earlier client is unlikely to match
    const Bytes greeting = command(kHello, {}).output;
    if (greeting.size() < 6 || !text_of(greeting).starts_with("edhs")) {
        throw Error(ErrorKind::unsupported, port + " is not an edhs accelerator",
                    "check the port, and load the bitstream");
    }
    if (greeting[4] != kVersion) {
        throw Error(ErrorKind::unsupported,
                    port + " speaks version " + std::to_string(greeting[4]) +
                        " of the protocol, and this edhs speaks " + std::to_string(kVersion),
                    "build the bitstream and the tool from one release");
    }
    configuration_ = greeting[5];
}

Reply Accelerator::keygen(ByteView seed, bool protect) {
    return command(protect ? kKeygen | kProtect : kKeygen, seed);
}

Reply Accelerator::sign(ByteView message, bool protect) {
    return command(protect ? kSign | kProtect : kSign, message, kEndMessage, 2);
}

Reply Accelerator::verify(ByteView key, ByteView signature, ByteView message) {
    Bytes input;
    for (const ByteView part : {signature, key, message}) input.insert(input.end(), part.begin(), part.end());
    return command(kVerify, input, kEndMessage);
}

Reply Accelerator::clear() { return command(kClear, {}); }

Reply Accelerator::command(std::uint8_t kind, ByteView input, std::uint8_t flags, unsigned passes) {
    heard_noise_ = false;
    for (unsigned i = 0; i < kAttempts; ++i, ++repeats_) {
        if (std::optional<Reply> reply = attempt(kind, input, flags, passes)) return std::move(*reply);
    }
    const std::string waits =
        std::to_string(kAttempts) + " attempts of " + std::to_string(options_.timeout.count()) + " ms each";
    const std::string baud = std::to_string(options_.baud) + " baud";
    if (heard_noise_) {
        throw Error(
            ErrorKind::read, port_.name() + " timed out: it sent bytes but no intact reply in " + waits,
            "check the cable, that this is the accelerator's port, and that its bitstream is for " + baud);
    }
    throw Error(ErrorKind::read, port_.name() + " timed out: no answer in " + waits,
                "check the port, and that a bitstream for " + baud + " is loaded")
        .with(Remedy::raise_timeout);
}

std::optional<Reply> Accelerator::attempt(std::uint8_t kind, ByteView input, std::uint8_t flags,
                                          unsigned passes) {
    std::optional<Reply> reply;
    if ((kind & kProtect) != 0) {
        std::array<std::uint8_t, kEntropySize> entropy;
        fill_random(entropy);
        reply = request(kEntropy, entropy);
        if (!reply || reply->status != Status::ok) return reply;
    }
    for (unsigned pass = 1; pass <= passes; ++pass) {
        ByteView rest = input;
        do {
            const ByteView payload = rest.first(std::min(rest.size(), kMaxPayload));
            rest = rest.subspan(payload.size());
            const bool last = rest.empty() && pass == passes;
            reply = request(kind | (rest.empty() ? flags : 0U) | (last ? kFinish : 0U), payload);
            if (!reply || last) return reply;
            if (reply->status != Status::taken) {
                // An outcome cannot come before the input has ended, so it must not pass for one.
                if (reply->status <= Status::invalid) reply->status = Status::aborted;
                return reply;
            }
            kind = kContinue;
        } while (!rest.empty());
    }
    return reply;
}

std::optional<Reply> Accelerator::request(unsigned kind, ByteView payload) {
    tag_ = (tag_ + 1) & 0x7f;
    Bytes content{tag_, static_cast<std::uint8_t>(kind)};
    std::copy(payload.begin(), payload.end(), std::back_inserter(content));
    log("> " + request_text(content[0], content[1], payload));
    const Deadline deadline = Deadline::clock::now() + options_.timeout;
    if (!port_.write(encode_frame(content), deadline)) return std::nullopt;

    FrameReader reader;
    std::array<std::uint8_t, 256> buffer;
    std::size_t heard = 0;
    while (const std::size_t size = port_.read(buffer, deadline)) {
        heard += size;
        for (const std::uint8_t byte : ByteView(buffer).first(size)) {
            const std::optional<Bytes> frame = reader.push(byte);
            std::optional<Reply> reply = frame ? parse_reply(*frame) : std::nullopt;
            if (reply) log("< " + reply_text(*reply));
            if (reply && reply->tag == tag_) return reply;
        }
    }
    heard_noise_ |= heard > 0;
    log("no reply, after " + std::to_string(heard) + " bytes");
    return std::nullopt;
}

void Accelerator::log(const std::string& line) const {
    if (options_.log) options_.log(line);
}

std::string describe(Status status) {
    switch (status) {
        case Status::ok: return "valid";
        case Status::invalid: return "invalid";
        case Status::no_key: return "that it has no key";
        case Status::message_changed: return "that the message changed between the passes";
        case Status::aborted: return "that the command was cut short";
        case Status::taken: return "that it wants more input";
        case Status::unknown_request: return "that it does not know the request";
        case Status::no_command: return "that no command is running";
        case Status::no_entropy: return "that it has no entropy";
    }
    return "status " + std::to_string(static_cast<unsigned>(status));
}

}  // namespace edhs::device
