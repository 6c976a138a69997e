// Makes the vectors.
#include <sodium.h>

#include <algorithm>

#include "edhs/device.hpp"
#include "hash/sha2.hpp"
#include "system/sodium.hpp"

namespace edhs::device {
namespace {

// The challenge hashes 64 bytes before the message and the nonce 32. SHA-512 needs another block for its
// padding from 112 bytes on, and fills one at 128. So the edges are at 48, 64, 80 and 96, and again 128
// later. Frames of the serial protocol fill at 250, and at 154 for a verification.
constexpr std::size_t kLengths[] = {32,  0,   47,  48,  63,  64,  79,  80,  95,  96,
                                    1,   65,  97,  111, 112, 127, 128, 154, 155, 175,
                                    176, 191, 192, 207, 208, 223, 224, 250, 251, 1023};
static_assert(kFullVectorCount == 3 * std::size(kLengths));

constexpr Bytes32 kIdentity{1};
constexpr Bytes32 kOrderEight{0x26, 0xe8, 0x95, 0x8f, 0xc2, 0xb2, 0x27, 0xb0, 0x45, 0xc3, 0xf4,
                              0x89, 0xf2, 0xef, 0x98, 0xf0, 0xd5, 0xdf, 0xac, 0x05, 0xd3, 0xc6,
                              0x33, 0x39, 0xb1, 0x38, 0x02, 0x88, 0x6d, 0x53, 0xfc, 0x05};

/// The bytes of one vector: ChaCha20 under a key made of the seed, the index and a count of the draws.
class Draws {
public:
    Draws(std::uint64_t seed, std::uint64_t index) {
        for (std::size_t i = 0; i < 8; ++i) {
            key_[8 + i] = static_cast<std::uint8_t>(seed >> (8 * i));
            key_[16 + i] = static_cast<std::uint8_t>(index >> (8 * i));
        }
    }

    void fill(std::span<std::uint8_t> bytes) {
        sodium_increment(key_.data(), 8);
        if (!bytes.empty()) randombytes_buf_deterministic(bytes.data(), bytes.size(), key_.data());
    }

    Bytes32 bytes32() {
        Bytes32 bytes;
        fill(bytes);
        return bytes;
    }

    std::size_t below(std::size_t bound) {
        const Bytes32 bytes = bytes32();
        return (bytes[0] + 256U * bytes[1]) % bound;
    }

    void flip_a_bit(std::span<std::uint8_t> bytes) {
        const std::size_t bit = below(8 * bytes.size());
        bytes[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
    }

private:
    Bytes32 key_{};
};

/// Nothing unless both encode points of the curve.
std::optional<Bytes32> point_sum(const Bytes32& p, const Bytes32& q) {
    Bytes32 sum;
    return crypto_core_ed25519_add(sum.data(), p.data(), q.data()) == 0 ? std::optional(sum) : std::nullopt;
}

/// An encoding that stands for scalar·B plus a point of small order, unless a kind has spoilt it.
struct Point {
    Bytes32 scalar{};
    Bytes32 encoding = kIdentity;

    static Point random(Draws& draws) {
        Point point;
        const Sha512::Digest wide = Sha512::of(draws.bytes32());
        crypto_core_ed25519_scalar_reduce(point.scalar.data(), wide.data());
        if (crypto_scalarmult_ed25519_base_noclamp(point.encoding.data(), point.scalar.data()) != 0) {
            throw Error(ErrorKind::internal, "drew a scalar of zero");
        }
        return point;
    }

    void add_torsion(std::size_t multiple) {
        while (multiple-- > 0) encoding = point_sum(encoding, kOrderEight).value();
    }
};

/// The ways in which a vector's key or R may be unusual.
enum class Shape : std::uint8_t { plain, mixed_order, small_order, not_canonical, not_on_curve, negated };

Point make_point(Shape shape, Draws& draws) {
    Point point =
        shape == Shape::small_order || shape == Shape::not_canonical ? Point{} : Point::random(draws);
    switch (shape) {
        case Shape::plain: break;
        case Shape::mixed_order: point.add_torsion(1 + draws.below(7)); break;
        case Shape::small_order: point.add_torsion(draws.below(8)); break;
        case Shape::negated: point.encoding[31] ^= 0x80; break;
        case Shape::not_on_curve:
            while (point_sum(point.encoding, kIdentity)) point.encoding = draws.bytes32();
            break;
        case Shape::not_canonical: {
            // The six such encodings of a point whose logarithm is known, so that the equation can hold:
            // y = p or p + 1 with either sign, and y = 1 or p − 1, where x = 0, with the sign bit set.
            constexpr std::uint8_t kEnds[][2] = {{0xed, 0x7f}, {0xed, 0xff}, {0xee, 0x7f},
                                                 {0xee, 0xff}, {0x01, 0x80}, {0xec, 0xff}};
            const auto& ends = kEnds[draws.below(std::size(kEnds))];
            point.encoding.fill(ends[0] == 1 ? 0 : 0xff);
            point.encoding.front() = ends[0];
            point.encoding.back() = ends[1];
        }
    }
    return point;
}

/// What is done to a vector after it has been signed.
enum class Damage : std::uint8_t { none, message, longer_message, s, r, key, s_plus_order, s_high_bit };

void apply(Damage damage, Vector& vector, Draws& draws) {
    const auto s = std::span(vector.signature).last<32>();
    switch (damage) {
        case Damage::none: break;
        case Damage::message:
            if (!vector.message.empty()) return draws.flip_a_bit(vector.message);
            [[fallthrough]];
        case Damage::longer_message: vector.message.push_back(0); break;
        case Damage::s: draws.flip_a_bit(s.first(31)); break;
        case Damage::r: std::ranges::copy(Point::random(draws).encoding, vector.signature.begin()); break;
        case Damage::key: vector.key = Point::random(draws).encoding; break;
        case Damage::s_high_bit: s[31] |= static_cast<std::uint8_t>(0x20U << draws.below(3)); break;
        case Damage::s_plus_order: {
            const Bytes32 one{1};
            Bytes32 order;
            crypto_core_ed25519_scalar_negate(order.data(), one.data());
            sodium_increment(order.data(), order.size());
            sodium_add(s.data(), order.data(), s.size());
        }
    }
}

struct Kind {
    std::string_view name;
    bool valid;
    Shape key;
    Shape r;
    Damage damage;
};

constexpr Kind kKinds[] = {
    {"changed-message", false, Shape::plain, Shape::plain, Damage::message},
    {"mixed-order-key", true, Shape::mixed_order, Shape::plain, Damage::none},
    {"s-plus-order", false, Shape::plain, Shape::plain, Damage::s_plus_order},
    {"non-canonical-r", false, Shape::plain, Shape::not_canonical, Damage::none},
    {"small-order-key", false, Shape::small_order, Shape::plain, Damage::none},
    {"mixed-order-r", true, Shape::plain, Shape::mixed_order, Damage::none},
    {"changed-s", false, Shape::plain, Shape::plain, Damage::s},
    {"non-canonical-key", false, Shape::not_canonical, Shape::plain, Damage::none},
    {"small-order-r", true, Shape::plain, Shape::small_order, Damage::none},
    {"off-curve-key", false, Shape::not_on_curve, Shape::plain, Damage::none},
    {"off-curve-r", false, Shape::plain, Shape::not_on_curve, Damage::none},
    {"changed-r", false, Shape::plain, Shape::plain, Damage::r},
    {"other-key", false, Shape::plain, Shape::plain, Damage::key},
    {"mixed-order-both", true, Shape::mixed_order, Shape::mixed_order, Damage::none},
    {"mixed-order-changed-s", false, Shape::mixed_order, Shape::mixed_order, Damage::s},
    {"s-high-bit", false, Shape::plain, Shape::plain, Damage::s_high_bit},
    {"negated-r", false, Shape::plain, Shape::negated, Damage::none},
    {"negated-key", false, Shape::negated, Shape::plain, Damage::none},
    {"longer-message", false, Shape::plain, Shape::plain, Damage::longer_message},
};

/// S = r + h·a satisfies the cofactored equation whatever torsion A and R carry. So a vector that is invalid
/// for its encodings or their orders is invalid for that reason alone, and catches a device that skips the
/// check.
void sign_as(const Kind& kind, Vector& vector, Draws& draws) {
    const Point key = make_point(kind.key, draws);
    const Point r = make_point(kind.r, draws);
    const Sha512::Digest wide =
        Sha512().update(r.encoding).update(key.encoding).update(vector.message).finish();
    Bytes32 h, product;
    crypto_core_ed25519_scalar_reduce(h.data(), wide.data());
    crypto_core_ed25519_scalar_mul(product.data(), h.data(), key.scalar.data());
    crypto_core_ed25519_scalar_add(&vector.signature[32], r.scalar.data(), product.data());
    std::ranges::copy(r.encoding, vector.signature.begin());
    vector.key = key.encoding;
    apply(kind.damage, vector, draws);
}

void sign_with_seed(Vector& vector, Draws& draws) {
    vector.seed = draws.bytes32();
    std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> secret;
    crypto_sign_seed_keypair(vector.key.data(), secret.data(), vector.seed->data());
    crypto_sign_detached(vector.signature.data(), nullptr, vector.message.data(), vector.message.size(),
                         secret.data());
}

}  // namespace

Vector make_vector(std::uint64_t seed, std::uint64_t index) {
    require_sodium();
    Draws draws(seed, index);
    // Every third vector is an ordinary signature, and those walk through the lengths. The rest walk the
    // kinds.
    const Kind* kind = index % 3 == 0 ? nullptr : &kKinds[(index - index / 3 - 1) % std::size(kKinds)];
    Vector vector;
    vector.id = std::to_string(index) + "-" + std::string(kind != nullptr ? kind->name : "ordinary");
    vector.valid = kind == nullptr || kind->valid;
    vector.message.resize(
        kLengths[kind != nullptr ? draws.below(std::size(kLengths)) : index / 3 % std::size(kLengths)]);
    draws.fill(vector.message);
    kind != nullptr ? sign_as(*kind, vector, draws) : sign_with_seed(vector, draws);
    return vector;
}

}  // namespace edhs::device
