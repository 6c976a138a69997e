// The plain types that the whole API is written in.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace edhs {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

/// The bytes of `text`, without a copy.
inline ByteView bytes_of(std::string_view text) noexcept {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// The inverse of `bytes_of`.
inline std::string_view text_of(ByteView bytes) noexcept {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

enum class Scheme : std::uint8_t { ed25519, ed448, p256 };

/// RFC 8032's variants. Ed448 always hashes its context, so there `pure` and `ctx` are one thing.
enum class Variant : std::uint8_t { pure, ctx, ph };

/// What a signature is bound to besides its message. The context is not copied.
struct Domain {
    Variant variant = Variant::pure;
    ByteView context{};  ///< At most 255 bytes.
};

/// Throws `Error` unless `scheme` can bind a signature to `domain`.
void check_domain(Scheme scheme, const Domain& domain);

/// Which Ed25519 edge cases are accepted; see docs/policies.md. `standard` is the tool's `default`.
enum class Policy : std::uint8_t { standard, rfc8032, zip215, libsodium, openssl };

/// `valid`, or the first rule that a signature breaks, in the order of this list.
enum class Verdict : std::uint8_t {
    mismatch =
        0,  ///< The equation does not hold. It is checked last, and is zero so that a blank is invalid.
    valid = 1,
    scalar_out_of_range,
    key_not_canonical,
    key_small_order,
    r_not_canonical,
    r_small_order,
    key_not_on_curve,
    r_not_on_curve,
};

/// An encoded public key of the right length. Whether it is a curve point is part of the verdict.
class PublicKey {
public:
    /// Takes 32 bytes for Ed25519, 57 for Ed448, and 33 or 65 (SEC 1) for P-256; throws `Error` otherwise.
    PublicKey(Scheme scheme, ByteView bytes);

    [[nodiscard]] Scheme scheme() const noexcept { return scheme_; }
    [[nodiscard]] ByteView bytes() const noexcept { return {bytes_.data(), size_}; }

    /// Compares encodings, so the two SEC 1 forms of one P-256 point differ.
    friend bool operator==(const PublicKey&, const PublicKey&) = default;

private:
    std::array<std::uint8_t, 65> bytes_{};
    std::uint8_t size_ = 0;
    Scheme scheme_;
};

/// The length of a whole signature: 114 bytes for Ed448, else 64 (for P-256, big-endian r then s).
constexpr std::size_t signature_size(Scheme scheme) noexcept { return scheme == Scheme::ed448 ? 114 : 64; }

/// Names as the command line spells them.
std::string_view name(Scheme scheme) noexcept;
std::string_view name(Variant variant) noexcept;
std::string_view name(Policy policy) noexcept;

/// The inverses of `name`. They throw `Error` for any other text.
Scheme parse_scheme(std::string_view text);
Variant parse_variant(std::string_view text);
Policy parse_policy(std::string_view text);

/// A short phrase for people, such as "the public key has small order".
std::string_view describe(Verdict verdict) noexcept;

}  // namespace edhs
