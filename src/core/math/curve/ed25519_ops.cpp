#include "curve/ed25519_ops.hpp"

#include "curve/affine.hpp"
#include "field/portable.hpp"

namespace edhs::ed25519 {
namespace {

using Group = SerialGroup<PortableField>;
using Element = Fe<PortableField>;

using enum Extended::Coordinate;

Element coordinate(const Extended& p, unsigned which) { return broadcast<PortableField>(p.element(which)); }

Extended extended(const Group::Point& p) {
    Extended out;
    Group::store(p, &out);
    return out;
}

}  // namespace

Extended add(const Extended& p, const Extended& q, bool negative) {
    Group::Point sum = Group::load(p);
    Group::add(sum, Group::cached(Group::load(q)), negative);
    return extended(sum);
}

Extended add(const Extended& p, const Affine& q, bool negative) {
    Group::Point sum = Group::load(p);
    Group::add(sum, q, negative);
    return extended(sum);
}

// No curve point has Z = 0. Both tests refuse it anyway, since all zeros is what a fault would most likely
// leave.

bool is_identity(const Extended& p) {
    return p.element(kX).is_zero() && p.element(kY) == p.element(kZ) && !p.element(kZ).is_zero();
}

bool has_small_order(const Extended& p) {
    if (p.element(kZ).is_zero()) return false;
    // The points of order 1, 2 and 4 are those with xy = 0. Those of order 8 double to y = 0, and the
    // double's y has the numerator x² + y².
    if (p.element(kX).is_zero() || p.element(kY).is_zero()) return true;
    return to_words(square(coordinate(p, kX)) + square(coordinate(p, kY))).lane(0).is_zero();
}

U256 encode(const Extended& p) {
    const Element scale = broadcast<PortableField>(invert_p25519_vartime(p.element(kZ)));
    U256 encoding = to_words(coordinate(p, kY) * scale).lane(0);
    encoding.w[3] |= to_words(coordinate(p, kX) * scale).rows[0][0] << 63;
    return encoding;
}

void normalise(std::span<const Extended> points, Affine* out) {
    Normaliser<PortableField, PortableField> normaliser;
    for (std::size_t first = 0; first < points.size(); first += normaliser.kMost) {
        for (std::size_t i = first; i < first + normaliser.kMost && i < points.size(); ++i) {
            normaliser.push(Group::load(points[i]));
        }
        normaliser.finish([&](std::size_t i, const Element& x, const Element& y) {
            store_affine(x, y, out + first + i, 1);
        });
    }
}

}  // namespace edhs::ed25519
