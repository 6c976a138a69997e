// Keys with nothing around them, which only their length can identify.
#include "base/compiler.hpp"
#include "format/encoding.hpp"
#include "format/key_formats.hpp"
#include "format/protocol.hpp"

namespace edhs {
namespace {

/// Compressed, uncompressed or hybrid.
bool is_sec1_point(ByteView bytes) {
    if (bytes.size() != 33 && bytes.size() != 65) return false;
    const char tag = text_of(bytes).front();
    return declassified(bytes.size() == 33 ? in_range(tag, 2, 3) : is_char(tag, 4) | in_range(tag, 6, 7)) !=
           0;
}

/// A JSON array of numbers from 0 to 255. Not constant-time, and out of line so that tests/ctime can say so.
template <class Buffer>
EDHS_NOINLINE std::optional<Buffer> decode_byte_array(std::string_view text) {
    if (!take_prefix(text, "[")) return std::nullopt;
    Buffer bytes;
    bytes.reserve(64);
    do {
        text = trimmed_start(text);
        unsigned value = 0;
        std::size_t digits = 0;
        for (; digits < 3 && digits < text.size() && in_range(text[digits], '0', '9') != 0; ++digits) {
            value = 10 * value + static_cast<unsigned>(text[digits] - '0');
        }
        if (digits == 0 || value > 255) return std::nullopt;
        bytes.push_back(static_cast<std::uint8_t>(value));
        text = trimmed_start(text.substr(digits));
    } while (take_prefix(text, ","));
    if (!take_prefix(text, "]") || !text.empty()) return std::nullopt;
    return bytes;
}

template <class Buffer>
std::optional<Buffer> decode_key_text(std::string_view text, KeyFormat format) {
    switch (format) {
        case KeyFormat::hex: return decode_hex_text<Buffer>(text);
        case KeyFormat::base58: return decode_base58<Buffer>(text);
        case KeyFormat::solana: return decode_byte_array<Buffer>(text);
        case KeyFormat::base64:
        case KeyFormat::minisign:
        case KeyFormat::signify: return decode_base64<Buffer>(text);
        default: return std::nullopt;
    }
}

KeyFile read_seed_or_public(ByteView bytes, KeyFormat format, const KeyRequest& request) {
    const Scheme scheme =
        request.options.scheme.value_or(bytes.size() == 57 ? Scheme::ed448 : Scheme::ed25519);
    if (request.type == KeyType::public_key) return public_key_file(scheme, bytes, format);
    if (request.takes_bare_seed) return secret_key_file(scheme, bytes, format);
    const std::string cause =
        std::to_string(bytes.size()) + " bare bytes could be a secret seed or a public key";
    if (!request.type) throw Error(ErrorKind::ambiguous, cause).with(Remedy::name_key_type);
    throw Error(ErrorKind::ambiguous, cause, "a seed is taken only if its format is named")
        .with(Remedy::name_key_format, std::string(name(format)));
}

[[noreturn]] void refuse_key_length(std::string_view bytes, KeyFormat format, const KeyRequest& request) {
    const std::string cause = "read as " + std::string(name(format)) + ", the key has " +
                              std::to_string(bytes.size()) + " bytes, which is the wrong length";
    if (format == KeyFormat::raw && bytes.size() == 33 && has_prefix(bytes.substr(32), "\n")) {
        throw Error(ErrorKind::malformed, cause, "raw bytes are never trimmed: remove the final newline");
    }
    if (format == KeyFormat::raw && is_plain_text(bytes.substr(bytes.size() / 2, 12))) {
        throw Error(ErrorKind::malformed, cause,
                    "if it is meant as text, look for a stray character, such as a non-breaking space");
    }
    if (bytes.size() == 64)
        throw Error(ErrorKind::malformed, cause, "it may be a P-256 key's x and y")
            .with(Remedy::name_scheme, "p256");
    throw Error(ErrorKind::malformed, cause,
                request.type == KeyType::public_key
                    ? "a public key has 32 bytes (Ed25519), 57 (Ed448), or 33 or 65 in SEC 1's form (P-256)"
                    : "a seed has 32 bytes (57 for Ed448), and a seed with its public key has 64");
}

/// An Ed25519 seed and its public key, or else a P-256 point's x and y.
KeyFile read_two_halves(ByteView bytes, KeyFormat format, const KeyRequest& request) {
    const bool may_be_point = request.options.scheme == Scheme::p256 && request.type != KeyType::secret_key;
    const auto as_point = [&] {
        return public_key_file(Scheme::p256, joined<Bytes>({Bytes{4}, bytes}), format);
    };
    if (may_be_point && request.type) return as_point();
    KeyFile pair = secret_key_file(Scheme::ed25519, bytes.first(32), format);
    if (!same_bytes(pair.public_key.bytes(), bytes.last(32))) {
        if (may_be_point) return as_point();
        if (request.type == KeyType::public_key) refuse_key_length(text_of(bytes), format, request);
    }
    check_public_half(pair, bytes.last(32));
    request.accept(KeyType::secret_key);
    return pair;
}

KeyFile read_key_bytes(ByteView bytes, KeyFormat format, const KeyRequest& request) {
    const std::string_view text = text_of(bytes);
    if (bytes.size() == 32 || bytes.size() == 57) return read_seed_or_public(bytes, format, request);
    if (bytes.size() == 64) return read_two_halves(bytes, format, request);
    if (is_sec1_point(bytes)) {
        request.accept(KeyType::public_key);
        return public_key_file(Scheme::p256, bytes, format);
    }
    if (bytes.size() > 40 && bytes.size() != 65 && has_prefix(text, "0")) {
        KeyFile key = read_der_key(bytes, request);  // PEM's body without its BEGIN and END lines, say.
        if (request.options.format && protocol_of(format) == Protocol::bare) key.format = format;
        return key;
    }
    if (bytes.size() > 40 && has_prefix(text, "Ed")) return read_minisign_bytes(bytes, request);
    refuse_key_length(text, format, request);
}

template <class Buffer>
KeyFile read_undeclared(ByteView saved, std::string_view text, const KeyRequest& request) {
    for (const KeyFormat format : {KeyFormat::hex, KeyFormat::solana}) {
        if (const auto bytes = decode_key_text<Buffer>(text, format))
            return read_key_bytes(*bytes, format, request);
    }
    const auto base64 = decode_base64<Buffer>(text);
    if (!base64 && !is_plain_text(text)) return read_key_bytes(saved, KeyFormat::raw, request);
    // Base58's digits are all base64's too. It is tried only at the lengths that its keys have.
    const bool base64_fits =
        base64 && (base64->size() == 32 || base64->size() == 64 || is_sec1_point(*base64));
    const bool base58_length =
        (text.size() >= 32 && text.size() <= 44) || (text.size() >= 84 && text.size() <= 88);
    const bool padded = has_prefix(text.substr(text.size() - 1), "=");
    const auto base58 = base58_length && !padded ? decode_base58<Buffer>(text) : std::nullopt;
    if (base58 && (base58->size() == 32 || base58->size() == 64)) {
        const bool ruled_out =
            base64 && is_sec1_point(*base64) &&
            (request.type == KeyType::secret_key || request.options.scheme == Scheme::ed25519);
        if (!base64_fits || ruled_out) return read_key_bytes(*base58, KeyFormat::base58, request);
        throw Error(ErrorKind::ambiguous, "the key could be base58 or base64, which give different keys")
            .with(Remedy::name_key_format, "base58 or base64");
    }
    if (!base64)
        throw Error(ErrorKind::malformed, "this is not a key in any format that edhs reads",
                    "check that it is the right file");
    return read_key_bytes(*base64, KeyFormat::base64, request);
}

}  // namespace

template <class Buffer>
KeyFile read_bare_key(ByteView saved, std::string_view text, const KeyRequest& request) {
    const std::optional<KeyFormat> format = request.options.format;
    if (format == KeyFormat::raw) return read_key_bytes(saved, KeyFormat::raw, request);
    if (!format) return read_undeclared<Buffer>(saved, text, request);
    const std::optional<Buffer> bytes = decode_key_text<Buffer>(text, *format);
    if (!bytes) {
        throw Error(ErrorKind::malformed, "the key is not in " + std::string(name(*format)) + " format")
            .with(Remedy::detect_key_format);
    }
    if (protocol_of(*format) == Protocol::minisign) return read_minisign_bytes(*bytes, request);
    return read_key_bytes(*bytes, *format, request);
}
template KeyFile read_bare_key<Bytes>(ByteView, std::string_view, const KeyRequest&);
template KeyFile read_bare_key<Secret>(ByteView, std::string_view, const KeyRequest&);

template <class Buffer>
Buffer write_bare_key(ByteView bytes, KeyFormat format) {
    if (format == KeyFormat::hex) return as_line(encode_hex<Buffer>(bytes));
    if (format == KeyFormat::base64) return as_line(encode_base64<Buffer>(bytes));
    if (format == KeyFormat::base58) return as_line(encode_base58<Buffer>(bytes));
    if (format == KeyFormat::raw) return joined<Buffer>({bytes});
    Buffer array;
    array.reserve(4 * bytes.size() + 2);
    for (const unsigned byte : bytes) {
        array.push_back(array.empty() ? '[' : ',');
        for (const unsigned unit : {100U, 10U, 1U}) {
            if (byte >= unit || unit == 1) array.push_back(static_cast<std::uint8_t>('0' + byte / unit % 10));
        }
    }
    append(array, "]\n");
    return array;
}
template Bytes write_bare_key(ByteView, KeyFormat);
template Secret write_bare_key(ByteView, KeyFormat);

}  // namespace edhs
