// With a ≥ b the two largest scalars, a·P + b·Q = (a − b)·P + b·(P + Q): one addition shortens a scalar by
// about log2(n) bits. That is repeated until one term is left.
#include <memory>

#include "backend/isa.hpp"
#include "bench/bos_coster.hpp"
#include "curve/ed25519_base.hpp"

namespace edhs::bench {
namespace {

using G = PointGroup;

struct Multiple {
    U256 scalar;
    G::Point* point;
};

/// Restores a heap, largest scalar first, whose element `at` may be too small. Such an element usually
/// belongs near the bottom, so the hole goes all the way down and the element climbs from there.
void sift_down(Multiple* heap, std::size_t size, std::size_t at) {
    const Multiple moving = heap[at];
    const std::size_t top = at;
    for (std::size_t child; (child = 2 * at + 1) < size; at = child) {
        if (child + 1 < size) child += heap[child].scalar < heap[child + 1].scalar ? 1U : 0U;
        heap[at] = heap[child];
    }
    for (; at > top && heap[(at - 1) / 2].scalar < moving.scalar; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = moving;
}

ed25519::Extended sum_terms(std::span<const ed25519::Term> terms, const U256& base_scalar) {
    const std::unique_ptr<G::Point[]> points(new G::Point[terms.size() + 1]);
    const std::unique_ptr<Multiple[]> heap(new Multiple[terms.size() + 1]);
    std::size_t size = 0;
    const auto push = [&](const ed25519::Term& term) {
        if (term.scalar.is_zero()) return;
        points[size] = G::identity();
        G::add(points[size], *term.point, term.negative);
        heap[size] = {term.scalar, &points[size]};
        ++size;
    };
    for (const ed25519::Term& term : terms) push(term);
    push({ed25519::base_term({}).odd_multiples, base_scalar});
    for (std::size_t i = size / 2; i-- > 0;) sift_down(heap.get(), size, i);

    G::Point total = G::identity();
    while (size > 0) {
        Multiple& first = heap[0];
        const Multiple* second =
            size == 1 ? nullptr : &heap[size > 2 && heap[1].scalar < heap[2].scalar ? 2 : 1];
        if (second != nullptr && (first.scalar >> 2) < second->scalar) {
            G::add(*second->point, G::cached(*first.point));
            first.scalar.subtract(second->scalar);
        } else {
            // Subtracting would take too long, or there is nothing left to subtract: a·P = ⌊a/2⌋·2P + (a mod
            // 2)·P.
            if (first.scalar.w[0] % 2 == 1) G::add(total, G::cached(*first.point));
            G::twice(*first.point);
            first.scalar = first.scalar >> 1;
        }
        if (first.scalar.is_zero()) first = heap[--size];
        sift_down(heap.get(), size, 0);
    }
    ed25519::Extended out;
    G::store(total, &out);
    return out;
}

}  // namespace

constinit const BosCosterKernels BosCosterKernels::EDHS_ISA = {sum_terms};

}  // namespace edhs::bench
