// QR codes: libqrencode lays out the modules.
#include <qrencode.h>

#include <cerrno>
#include <memory>
#include <new>

#include "edhs/payload.hpp"
#include "edhs/qr.hpp"

namespace edhs {
namespace {

constexpr std::size_t kQuietZone = 4;
constexpr std::size_t kMostQrBytes = 2953;  // Version 40, level L, binary.

using Symbol = std::unique_ptr<QRcode, decltype(&QRcode_free)>;

/// Null if the payload is too large. It is one segment, so that the version depends on the size alone.
Symbol make_symbol(ByteView payload, PayloadEncoding encoding, QrLevel level, std::string_view url) {
    const std::string prefix = url.empty() ? "" : link_prefix(url);
    if (!url.empty() && encoding != PayloadEncoding::base10) {
        throw Error(ErrorKind::bad_argument, "a link holds its payload in base10");
    }
    if (payload.empty()) throw Error(ErrorKind::bad_argument, "a QR code cannot be empty");
    if (payload.size() + prefix.size() > kMostQrBytes) return {nullptr, QRcode_free};
    constexpr QRencodeMode kModes[] = {QR_MODE_AN, QR_MODE_NUM, QR_MODE_8, QR_MODE_8};
    constexpr QRecLevel kLevels[] = {QR_ECLEVEL_L, QR_ECLEVEL_M, QR_ECLEVEL_Q, QR_ECLEVEL_H};

    const std::unique_ptr<QRinput, decltype(&QRinput_free)> input(
        QRinput_new2(0, kLevels[static_cast<std::size_t>(level)]), QRinput_free);
    const auto append = [&](QRencodeMode mode, const std::string& text) {
        if (!input ||
            QRinput_append(input.get(), mode, static_cast<int>(text.size()), bytes_of(text).data()) != 0) {
            throw std::bad_alloc();
        }
    };
    if (!url.empty()) append(QR_MODE_8, prefix);
    append(kModes[static_cast<std::size_t>(encoding)], encode_payload(payload, encoding));
    Symbol symbol(QRcode_encodeInput(input.get()), QRcode_free);
    if (!symbol && errno == ENOMEM) throw std::bad_alloc();
    return symbol;
}

}  // namespace

std::optional<unsigned> qr_version(std::size_t size, PayloadEncoding encoding, QrLevel level,
                                   std::string_view url) {
    if (size > kMostQrBytes) return std::nullopt;
    const Symbol symbol = make_symbol(Bytes(size), encoding, level, url);
    return symbol ? std::optional(static_cast<unsigned>(symbol->version)) : std::nullopt;
}

unsigned bits_to_fit(std::size_t message_size, unsigned max_bits, PayloadEncoding encoding, QrLevel level,
                     std::string_view url) {
    const auto version = [&](unsigned bits) {
        return qr_version(64 - bits / 8 + message_size, encoding, level, url);
    };
    const std::optional<unsigned> smallest = version(std::min(max_bits, 64U));
    unsigned bits = 0;
    while (version(bits) != smallest) bits += 8;
    return bits;
}

QrCode::QrCode(ByteView payload, PayloadEncoding encoding, QrLevel level, std::string_view url) {
    const Symbol symbol = make_symbol(payload, encoding, level, url);
    if (!symbol) {
        throw Error(ErrorKind::limit,
                    "a payload of " + std::to_string(payload.size()) +
                        " bytes is too large for a QR code in " +
                        std::string(kPayloadEncodingNames[static_cast<std::size_t>(encoding)]) +
                        " at level " + std::string(kQrLevelNames[static_cast<std::size_t>(level)]),
                    "shorten the message; the largest code holds 2943 bytes in base10 at level L");
    }
    const auto side = static_cast<std::size_t>(symbol->width);
    width_ = side + 2 * kQuietZone;
    dark_.resize(width_ * width_);
    for (std::size_t y = 0; y < side; ++y) {
        for (std::size_t x = 0; x < side; ++x) {
            dark_[(y + kQuietZone) * width_ + x + kQuietZone] = (symbol->data[y * side + x] & 1) != 0;
        }
    }
}

QrCode QrCode::of_text(std::string_view text, std::optional<PayloadEncoding> encoding, QrLevel level) {
    const Bytes payload = decode_payload_line(text, encoding);
    if (encoding == PayloadEncoding::binary) return {payload, *encoding, level};
    const std::size_t mark = text.find('#');
    const std::string_view url = mark == text.npos ? "" : text.substr(0, mark);
    for (const auto form : {PayloadEncoding::base10, PayloadEncoding::base45, PayloadEncoding::base64url}) {
        if (encode_payload(payload, form) == text.substr(mark + 1)) return {payload, form, level, url};
    }
    throw Error(ErrorKind::malformed, "there is more than a payload in the text");
}

}  // namespace edhs
