// A message and its truncated signature as one short string. See docs/qr.md.
#pragma once

#include <optional>
#include <string>

#include "edhs/truncate.hpp"

namespace edhs {

/// The longest message in a payload. A QR code holds under 3 KB.
inline constexpr std::size_t kMaxPackedMessage = std::size_t{1} << 20;

/// What an issuer drops, and what a gate searches, unless they are told otherwise. A forged scan costs the
/// whole search, which up to here is too short to hold a queue.
inline constexpr unsigned kTicketBits = 32;

/// `truncate(scheme, signature, bits, fold)`, then the message. It does not verify.
[[nodiscard]] Bytes pack(Scheme scheme, ByteView signature, ByteView message, unsigned bits,
                         bool fold = false);

struct Scan {
    Verdict verdict = Verdict::mismatch;
    unsigned bits = 0;    ///< If valid, how many were dropped; otherwise, how deep the search went.
    Bytes message{};      ///< Empty unless valid.
    std::size_t key = 0;  ///< If valid, the place of its key among those given.
};

/// Tries each key at each whole number of dropped bytes, from none up to `options.max_bits` or the scheme's
/// limit; or at `options.bits` alone. Throws `Error` for a payload too short for any signature, and where
/// `untruncate` would.
///
/// One signed message has several valid payloads, so tell duplicates by the message.
[[nodiscard]] Scan unpack(std::span<const PublicKey> keys, ByteView payload,
                          const UntruncateOptions& options = {});

/// Unpacks one payload after another, and keeps what makes the next one quicker. That never changes an
/// answer, which depends on the payload, the keys and the options alone. For one thread at a time.
class Unpacker {
public:
    /// Up to this depth, payloads are searched many at a time.
    static constexpr unsigned kShallowBits = 32;

    /// `options.fold` is for the Ed25519 keys. A key whose scheme has no truncation, or lacks the `bits` or
    /// the `domain` of `options`, is passed over; that none is left is an `Error`. The context and the table
    /// of `options` must outlive this object.
    explicit Unpacker(std::span<const PublicKey> keys, const UntruncateOptions& options = {});
    Unpacker(Unpacker&&) noexcept;
    Unpacker& operator=(Unpacker&&) noexcept;
    ~Unpacker();

    /// Throws `Error` for a payload too short for any signature, as the calls below do.
    void check(ByteView payload) const;

    [[nodiscard]] Scan unpack(ByteView payload);

    /// `unpack` in two steps. The first is for many payloads at once, and leaves those without an answer
    /// that need the second, which may be slow.
    [[nodiscard]] std::vector<std::optional<Scan>> unpack_shallow(std::span<const ByteView> payloads);
    [[nodiscard]] Scan unpack_deep(ByteView payload);

private:
    class State;
    std::unique_ptr<State> state_;
};

enum class PayloadEncoding : std::uint8_t {
    base45,     ///< RFC 9285, for a QR code's alphanumeric mode.
    base10,     ///< One big-endian number, with as many digits as the largest of its length; numeric mode.
    base64url,  ///< RFC 4648, written without padding.
    binary,
};

inline constexpr std::string_view kPayloadEncodingNames[] = {"base45", "base10", "base64url", "binary"};

/// Room for the longest payload in base10, saved as UTF-16.
inline constexpr std::size_t kMaxEncodedPayload = 5 * kMaxPackedMessage;

[[nodiscard]] std::string encode_payload(ByteView payload, PayloadEncoding encoding);

/// `url` and a #, with what is not ASCII percent-encoded, since scanners only guess at a code's character
/// set. Throws `Error` unless `url` is http:// or https://, a host in ASCII, and no # or white space.
[[nodiscard]] std::string link_prefix(std::string_view url);

/// `link_prefix(url)`, and the payload in base10. A browser sends no server what follows the #.
[[nodiscard]] std::string payload_link(std::string_view url, ByteView payload);

/// Text may have white space around it and a byte order mark, and may be UTF-16; binary is taken as it
/// is. Without an `encoding`, the characters tell it. A link may stand for text in any encoding. Throws
/// `Error` for text that is not in the encoding.
[[nodiscard]] Bytes decode_payload(std::string_view text, std::optional<PayloadEncoding> encoding = {});

/// The same for one line of UTF-8, which is never taken for binary unless `encoding` says so.
[[nodiscard]] Bytes decode_payload_line(std::string_view line, std::optional<PayloadEncoding> encoding = {});

}  // namespace edhs
