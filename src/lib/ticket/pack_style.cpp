#include <algorithm>

#include "edhs/pack_list.hpp"
#include "edhs/qr.hpp"

namespace edhs {

void PackStyle::check(Scheme scheme) const {
    check_writable_truncation(scheme, bits.value_or(0), fold);
    if (bits && fit) throw Error(ErrorKind::bad_argument, "a depth cannot be both given and fitted");
    static_cast<void>(version_for(signature_size(scheme)));  // It refuses a bad link.
}

unsigned PackStyle::bits_for(Scheme scheme, std::size_t message_size) const {
    if (bits) return *bits;
    const unsigned most = std::min(max_bits, max_truncation(scheme));
    return fit ? bits_to_fit(message_size, most, encoding, level, url) : std::min(kTicketBits, most / 8 * 8);
}

std::optional<unsigned> PackStyle::version_for(std::size_t payload_size) const {
    return qr_version(payload_size, encoding, level, url);
}

std::string PackStyle::text(ByteView payload) const {
    return url.empty() ? encode_payload(payload, encoding) : payload_link(url, payload);
}

Bytes draw(const QrCode& code, ImageFormat format, unsigned scale) {
    if (format == ImageFormat::png) return code.png(scale);
    const std::string text = code.svg(scale);
    return {text.begin(), text.end()};
}

}  // namespace edhs
