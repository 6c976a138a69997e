// A payload as a QR code. See docs/qr.md.
//
// Where a function is given a `url`, the code holds `payload_link(url, payload)`, and the encoding must be
// base10.
#pragma once

#include "edhs/payload.hpp"

namespace edhs {

/// Error correction: about 7, 15, 25 and 30% of a code can be restored.
enum class QrLevel : std::uint8_t { low, medium, quartile, high };

inline constexpr std::string_view kQrLevelNames[] = {"L", "M", "Q", "H"};

/// The smallest QR version (1 to 40) that holds a payload of `size` bytes, if any does.
[[nodiscard]] std::optional<unsigned> qr_version(std::size_t size, PayloadEncoding encoding, QrLevel level,
                                                 std::string_view url = {});

/// The fewest dropped bits, up to `max_bits`, that reach the smallest QR version; 0 if no version holds it.
[[nodiscard]] unsigned bits_to_fit(std::size_t message_size, unsigned max_bits, PayloadEncoding encoding,
                                   QrLevel level, std::string_view url = {});

/// A payload as a QR code, in the densest mode for its encoding. Every picture includes the quiet zone.
class QrCode {
public:
    /// The pixels along the side of a module.
    static constexpr unsigned kDefaultScale = 8;
    static constexpr unsigned kMaxScale = 100;

    /// Throws `Error` if the payload is too large.
    QrCode(ByteView payload, PayloadEncoding encoding, QrLevel level, std::string_view url = {});

    /// The code that holds `text`, which `encode_payload` or `payload_link` wrote. Any other is an `Error`.
    /// The encoding need be named only if it is binary.
    [[nodiscard]] static QrCode of_text(std::string_view text, std::optional<PayloadEncoding> encoding,
                                        QrLevel level);

    /// Modules along one side, the quiet zone included.
    [[nodiscard]] std::size_t width() const noexcept { return width_; }
    [[nodiscard]] bool is_dark(std::size_t x, std::size_t y) const { return dark_.at(y * width_ + x); }

    [[nodiscard]] Bytes png(unsigned scale = kDefaultScale) const;
    [[nodiscard]] std::string svg(unsigned scale = kDefaultScale) const;
    /// Lines of Unicode half blocks for light text on a dark ground, which `colors` sets with ANSI codes.
    [[nodiscard]] std::string text(bool colors) const;

private:
    std::size_t width_;
    std::vector<bool> dark_;
};

enum class ImageFormat : std::uint8_t { png, svg };

inline constexpr std::string_view kImageFormatNames[] = {"png", "svg"};

/// The contents of an image file.
[[nodiscard]] Bytes draw(const QrCode& code, ImageFormat format, unsigned scale = QrCode::kDefaultScale);

}  // namespace edhs
