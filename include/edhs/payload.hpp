// A message and its truncated signature as one short string, and that as a QR code. See docs/qr.md.
#pragma once

#include <optional>
#include <string>

#include "edhs/truncate.hpp"

namespace edhs {

/// The longest message in a payload. A QR code holds under 3 KB.
inline constexpr std::size_t kMaxPackedMessage = std::size_t{1} << 20;

/// `truncate(scheme, signature, bits, fold)`, then the message. It does not verify.
[[nodiscard]] Bytes pack(Scheme scheme, ByteView signature, ByteView message, unsigned bits,
                         bool fold = false);

struct Unpacked {
    Verdict verdict = Verdict::mismatch;
    unsigned bits = 0;  ///< If valid, how many were dropped; otherwise, how deep the search went.
    Bytes message{};    ///< Empty unless valid.
};

/// Tries each whole number of dropped bytes, from none up to `options.max_bits` or the scheme's limit; or
/// `options.bits` alone. Throws `Error` for a payload too short for any signature, and where `untruncate`
/// would.
///
/// One signed message has several valid payloads, so tell duplicates by the message.
[[nodiscard]] Unpacked unpack(const PublicKey& key, ByteView payload, const UntruncateOptions& options = {});

enum class PayloadEncoding : std::uint8_t {
    base45,     ///< RFC 9285, for a QR code's alphanumeric mode.
    base10,     ///< One big-endian number, with as many digits as the largest of its length; numeric mode.
    base64url,  ///< RFC 4648, written without padding.
    binary,
};

[[nodiscard]] std::string encode_payload(ByteView payload, PayloadEncoding encoding);

/// Text may have a byte order mark before it and white space after it, and may be UTF-16; binary is taken as
/// it is. Without an `encoding`, the characters tell it. Throws `Error` for text that is not in the encoding.
[[nodiscard]] Bytes decode_payload(std::string_view text, std::optional<PayloadEncoding> encoding = {});

/// Error correction: about 7, 15, 25 and 30% of a code can be restored.
enum class QrLevel : std::uint8_t { low, medium, quartile, high };

/// The smallest QR version (1 to 40) that holds a payload of `size` bytes, if any does.
[[nodiscard]] std::optional<unsigned> qr_version(std::size_t size, PayloadEncoding encoding, QrLevel level);

/// The fewest dropped bits, up to `max_bits`, that reach the smallest QR version; 0 if no version holds it.
[[nodiscard]] unsigned bits_to_fit(std::size_t message_size, unsigned max_bits, PayloadEncoding encoding,
                                   QrLevel level);

/// A payload as a QR code, in the densest mode for its encoding. Every picture includes the quiet zone.
class QrCode {
public:
    /// Throws `Error` if the payload is too large.
    QrCode(ByteView payload, PayloadEncoding encoding, QrLevel level);

    /// Modules along one side, the quiet zone included.
    [[nodiscard]] std::size_t width() const noexcept { return width_; }
    [[nodiscard]] bool is_dark(std::size_t x, std::size_t y) const { return dark_.at(y * width_ + x); }

    [[nodiscard]] Bytes png() const;
    [[nodiscard]] std::string svg() const;
    /// Lines of Unicode half blocks for light text on a dark ground, which `colors` sets with ANSI codes.
    [[nodiscard]] std::string text(bool colors) const;

private:
    std::size_t width_;
    std::vector<bool> dark_;
};

}  // namespace edhs
