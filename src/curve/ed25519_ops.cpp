#include "curve/ed25519_ops.hpp"

#include <vector>

#include "curve/decode.hpp"
#include "curve/serial_group.hpp"
#include "field/portable.hpp"
#include "scalar/invert.hpp"

namespace edhs::ed25519 {
namespace {

using Group = SerialGroup<Portable51>;
using Element = Fe<Portable51>;

enum Coordinate : std::uint8_t { kX = 0, kY = 1, kZ = 3 };

Element coordinate(const Extended& p, Coordinate which) { return broadcast<Portable51>(p.lane(which)); }

Element inverse(const Element& a) { return broadcast<Portable51>(invert_p25519_vartime(pack(a).lane(0))); }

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
    return p.lane(kX).is_zero() && p.lane(kY) == p.lane(kZ) && !p.lane(kZ).is_zero();
}

bool has_small_order(const Extended& p) {
    if (p.lane(kZ).is_zero()) return false;
    // The points of order 1, 2 and 4 are those with xy = 0. Those of order 8 double to y = 0, and the
    // double's y has the numerator x² + y².
    if (p.lane(kX).is_zero() || p.lane(kY).is_zero()) return true;
    return pack(square(coordinate(p, kX)) + square(coordinate(p, kY))).lane(0).is_zero();
}

U256 encode(const Extended& p) {
    const Element scale = inverse(coordinate(p, kZ));
    U256 encoding = pack(coordinate(p, kY) * scale).lane(0);
    encoding.w[3] |= pack(coordinate(p, kX) * scale).rows[0][0] << 63;
    return encoding;
}

void normalise(std::span<const Extended> points, Affine* out) {
    std::vector<Element> before(points.size());  // The product of all earlier Z.
    Element product = broadcast<Portable51>({{1}});
    for (std::size_t i = 0; i < points.size(); ++i) {
        before[i] = product;
        product = product * coordinate(points[i], kZ);
    }
    product = inverse(product);
    for (std::size_t i = points.size(); i-- > 0;) {
        const Element scale = product * before[i];
        product = product * coordinate(points[i], kZ);
        store_affine(coordinate(points[i], kX) * scale, coordinate(points[i], kY) * scale, 0, 1, &out[i]);
    }
}

void fill_comb_table(const Affine& point, unsigned window, Affine* table) {
    std::vector<Extended> multiples;
    multiples.reserve(comb_entries(window));
    Group::Point multiple = Group::identity();
    Group::add(multiple, point);
    for (unsigned row = 0; row < comb_rows(window); ++row) {
        const Group::Cached step = Group::cached(multiple);
        for (unsigned i = 0; i < 1U << (window - 1); ++i) {
            if (i > 0) Group::add(multiple, step);
            multiples.push_back(extended(multiple));
        }
        Group::twice(multiple);
    }
    normalise(multiples, table);
}

}  // namespace edhs::ed25519
