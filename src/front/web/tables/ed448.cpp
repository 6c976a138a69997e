// Ed448's table would be a fifth of the download, and no ticket needs it, so it is computed at its first use.
#include <vector>

#include "backend/ed448_kernels.hpp"
#include "backend/isa/portable.hpp"
#include "tables/tables.hpp"

namespace edhs::tables {
namespace {

Group448::Point ed448_base_point() {
    const ed448::Encoding base{
        {{0x9808795bf230fa14, 0xfdbd132c4ed7c8ad, 0x3ad3ff1ce67c39c4, 0x87789c1e05a0c2d7, 0x4bea73736ca39840,
          0x8876203756c9c762, 0x693f46716eb6bc24}},
        false};  // RFC 8032, section 5.2.
    ed448::Decoded decoded[2];
    active_kernels<ed448::Kernels>().decode({base, base}, decoded);
    Group448::Point point = Group448::identity();
    Group448::add(point, decoded[0].addend, decoded[0].negative);
    return point;
}

/// An addend holds its 2Z, so none has to be normalised.
std::vector<ed448::Addend> make_ed448_multiples() {
    std::vector<ed448::Addend> table;
    Group448::Point first = ed448_base_point();
    for (int half = 0; half < 2; ++half) {
        Group448::Point multiple = first, doubled = first;
        Group448::twice(doubled);
        const Group448::Cached step = Group448::cached(doubled);
        for (unsigned i = 0; i < kEd448OddMultiples; ++i, Group448::add(multiple, step)) {
            const Group448::Cached parts = Group448::cached(multiple);
            ed448::Addend& addend = table.emplace_back();
            for (unsigned part = 0; part < 4; ++part) addend.set_lane(part, to_words448(parts.v[part]));
        }
        for (int doublings = 0; doublings < 224; ++doublings) Group448::twice(first);
    }
    return table;
}

}  // namespace

const std::uint64_t* ed448_odd() {
    static const std::vector<ed448::Addend> table = make_ed448_multiples();
    return reinterpret_cast<const std::uint64_t*>(table.data());
}

}  // namespace edhs::tables
