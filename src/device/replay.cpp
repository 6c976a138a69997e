#include "device/replay.hpp"

#include <strings.h>

#include <algorithm>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "edhs/verify.hpp"
#include "list/read_list.hpp"

namespace edhs::device {
namespace {

/// Spreadsheets write TRUE and Python True.
bool parse_truth(std::string_view text) {
    if (text.size() == 4 && strncasecmp(text.data(), "true", 4) == 0) return true;
    if (text.size() == 5 && strncasecmp(text.data(), "false", 5) == 0) return false;
    throw Error("valid is " + quoted_text(text), "write true or false");
}

bool verifies(const Vector& vector, ByteView signature) {
    return signature.size() == vector.signature.size() &&
           edhs::verify({Scheme::ed25519, vector.key}, signature, vector.message) == Verdict::valid;
}

Vector vector_of(const list::Record& record, const list::RecordSignature& signature,
                 const list::Fields& fields) {
    if (record.key->scheme() != Scheme::ed25519 || signature.domain.variant != Variant::pure ||
        record.message.field == list::Field::file || signature.bits != 0) {
        throw Error("the accelerator takes whole signatures of pure Ed25519, with the message in the record",
                    "leave this record out");
    }
    Vector vector{.id = std::string(fields.extra("id").value_or("")),
                  .message = {record.message.bytes.begin(), record.message.bytes.end()}};
    std::ranges::copy(record.key->bytes(), vector.key.begin());
    std::copy_n(signature.bytes.begin(), vector.signature.size(), vector.signature.begin());
    const std::optional<std::string_view> valid = fields.extra("valid");
    vector.valid = valid ? parse_truth(*valid) : verifies(vector, vector.signature);
    if (std::optional<std::string_view> seed = fields.extra("seed")) {
        if (seed->starts_with("0x")) seed->remove_prefix(2);
        if (!decode_hex(*seed, vector.seed.emplace()))
            throw Error("seed is not 32 bytes in hex", "give 64 digits");
    }
    return vector;
}

std::string output_text(const Reply& reply) {
    if (reply.status != Status::ok) return "says " + describe(reply.status);
    return "gives " + (reply.output.empty() ? "nothing" : to_hex(reply.output));
}

}  // namespace

void read_vectors(const ListInput& input,
                  const std::function<void(std::uint64_t line, const Vector&)>& consume) {
    list::read_list(input, [&](std::uint64_t line, const list::Record& record,
                               const list::RecordSignature& signature, const list::Fields& fields) {
        Vector vector;
        try {
            vector = vector_of(record, signature, fields);
        } catch (const Error& error) {
            throw list::at_line(input, line, error);
        }
        consume(line, vector);
    });
}

void Cycles::add(std::uint32_t cycles) {
    least = count++ == 0 ? cycles : std::min(least, cycles);
    most = std::max(most, cycles);
    total += cycles;
}

std::string Replay::check(const Vector& vector) {
    const std::string verifying = check_verification(vector);
    const std::string signing = vector.seed ? check_signing(vector) : "";
    return verifying + (verifying.empty() || signing.empty() ? "" : "; ") + signing;
}

std::string Replay::check_verification(const Vector& vector) {
    const Reply reply = device_.verify(vector.key, vector.signature, vector.message);
    if (reply.status <= Status::invalid) verify.add(reply.cycles);
    const Status expected = vector.valid ? Status::ok : Status::invalid;
    if (reply.status == expected) return "";
    return "verify: expected " + describe(expected) + ", and the device says " + describe(reply.status);
}

std::string Replay::check_signing(const Vector& vector) {
    const Reply key = device_.keygen(*vector.seed, protect_);
    if (key.status == Status::ok) keygen.add(key.cycles);
    if (key.status != Status::ok || !std::ranges::equal(key.output, vector.key)) {
        return "keygen: expected " + to_hex(vector.key) + ", and the device " + output_text(key);
    }
    const Reply signature = device_.sign(vector.message, protect_);
    if (signature.status == Status::ok) {
        sign.add(signature.cycles);
        // The protected mode's nonce is random, so there any valid signature will do.
        if (protect_ ? verifies(vector, signature.output)
                     : std::ranges::equal(signature.output, vector.signature))
            return "";
    }
    return "sign: expected " + (protect_ ? "a valid signature" : to_hex(vector.signature)) +
           ", and the device " + output_text(signature);
}

}  // namespace edhs::device
