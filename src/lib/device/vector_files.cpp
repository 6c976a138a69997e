// Vectors to and from text.
#include <strings.h>

#include <algorithm>

#include "base/json_line.hpp"
#include "base/text.hpp"
#include "edhs/codec.hpp"
#include "edhs/device.hpp"
#include "edhs/verify.hpp"
#include "list/read_list.hpp"

namespace edhs::device {
namespace {

/// Spreadsheets write TRUE and Python True.
bool parse_truth(std::string_view text) {
    if (text.size() == 4 && strncasecmp(text.data(), "true", 4) == 0) return true;
    if (text.size() == 5 && strncasecmp(text.data(), "false", 5) == 0) return false;
    throw Error(ErrorKind::malformed, "valid is " + quoted_text(text), "write true or false");
}

Vector vector_of(const list::Record& record, const list::RecordSignature& signature,
                 const list::Fields& fields) {
    if (record.key->scheme() != Scheme::ed25519 || signature.domain.variant != Variant::pure ||
        record.message.field == list::Field::file || signature.bits != 0) {
        throw Error(ErrorKind::unsupported,
                    "the accelerator takes whole signatures of pure Ed25519, with the message in the record",
                    "leave this record out");
    }
    Vector vector{.id = std::string(fields.extra("id").value_or("")),
                  .message = {record.message.bytes.begin(), record.message.bytes.end()}};
    std::ranges::copy(record.key->bytes(), vector.key.begin());
    std::copy_n(signature.bytes.begin(), vector.signature.size(), vector.signature.begin());
    const std::optional<std::string_view> valid = fields.extra("valid");
    vector.valid = valid ? parse_truth(*valid)
                         : edhs::verify(*record.key, vector.signature, vector.message) == Verdict::valid;
    if (std::optional<std::string_view> seed = fields.extra("seed")) {
        if (seed->starts_with("0x")) seed->remove_prefix(2);
        if (!decode_hex(*seed, vector.seed.emplace()))
            throw Error(ErrorKind::malformed, "seed is not 32 bytes in hex", "give 64 digits");
    }
    return vector;
}

/// One word of a memory for each byte, and at most 32 on a line.
std::string memory_words(ByteView bytes) {
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        text += to_hex(bytes.subspan(i, 1));
        text += i % 32 == 31 || i + 1 == bytes.size() ? '\n' : ' ';
    }
    return text;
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
            throw stream::at_line(input, line, error);
        }
        consume(line, vector);
    });
}

std::string to_json(const Vector& vector) {
    std::string text;
    JsonLine line(text);
    line.add("id", vector.id).add("public_key", to_hex(vector.key));
    line.add("signature", to_hex(vector.signature)).add("message_hex", to_hex(vector.message));
    line.add("valid", vector.valid);
    if (vector.seed) line.add("seed", to_hex(*vector.seed));
    line.end();
    return text;
}

std::string to_readmemh(const Vector& vector) {
    const std::size_t size = vector.message.size();
    if (size > 0xffff) throw Error(ErrorKind::limit, "a message for $readmemh has at most 65,535 bytes");
    const std::array head{static_cast<std::uint8_t>(0x80 | (vector.seed ? 2 : 0) | (vector.valid ? 1 : 0)),
                          static_cast<std::uint8_t>(size), static_cast<std::uint8_t>(size >> 8)};
    return "// " + printable(vector.id) + "\n" + memory_words(head) + memory_words(vector.signature) +
           memory_words(vector.key) + memory_words(vector.message) +
           (vector.seed ? memory_words(*vector.seed) : "");
}

}  // namespace edhs::device
