#include "field_kernels.hpp"

#include "backend/isa.hpp"

namespace edhs::test {
namespace {

template <class R, unsigned M>
Fe<R, M> from_raw(const RawLimbs& raw) {
    Fe<R, M> x;
    if constexpr (R::kLargestMagnitude == 1) {
        x.limbs = {{raw[0][0], raw[1][0], raw[2][0], raw[3][0]}};
    } else {
        for (unsigned i = 0; i < R::kLimbs; ++i) {
            std::memcpy(&x.limbs.v[i], raw[i], sizeof(typename R::Lanes));
        }
    }
    return x;
}

/// By R's `Squarer`, if it has one.
template <class R>
Fe<R> fourth_power(Fe<R> x) {
    if constexpr (requires { sizeof(typename R::Squarer); }) {
        typename R::Squarer squarer;
        squarer.set(x.limbs.v);
        for (int i = 0; i < 2; ++i) squarer.square();
        squarer.get(x.limbs.v);
        if (!R::is_within(x.limbs, 1)) std::abort();
    } else {
        for (int i = 0; i < 2; ++i) x = times(x, x);
    }
    return x;
}

/// By `times_small`, where R has that.
template <class R>
Fe<R> times_largest_small(const Fe<R>& x) {
#ifdef __AVX2__
    if constexpr (R::kLanes == 4) {
        Fe<R> product = times_small(x, Words4{} + kLargestSmall);
        if (!R::is_within(product.limbs, 1)) std::abort();
        return product;
    }
#endif
    return times(x, broadcast<R>({{kLargestSmall}}));
}

template <class R, unsigned A, unsigned B>
void run_probe(const RawLimbs& raw_a, const RawLimbs& raw_b, FieldResults* results) {
    const auto a = from_raw<R, A>(raw_a);
    const auto b = from_raw<R, B>(raw_b);
    if (!R::is_within((a * b).limbs, R::kProductMagnitude) ||
        !R::is_within(square(a).limbs, R::kProductMagnitude))
        std::abort();
    const Packed<R::kLanes> all[] = {to_words(a),
                                     to_words(a + b),
                                     to_words(a - b),
                                     to_words(-a),
                                     to_words(a * b),
                                     to_words(square(a)),
                                     to_words(from_words<R>(to_words(a))),
                                     to_words(fourth_power(carried(a))),
                                     to_words(times_largest_small(carried(a)))};
    for (unsigned i = 0; i < R::kLanes; ++i) {
        results[i] = {all[0].lane(i), all[1].lane(i), all[2].lane(i), all[3].lane(i), all[4].lane(i),
                      all[5].lane(i), all[6].lane(i), all[7].lane(i), all[8].lane(i)};
    }
}

template <class R, unsigned A, unsigned B>
constexpr FieldProbe probe(const char* name) {
    constexpr Word kFull = ~Word{0};
    FieldProbe p{name,
                 R::kLanes,
                 4,
                 {0, 64, 128, 192, 256},
                 {{kFull, kFull, kFull, kFull}, {kFull, kFull, kFull, kFull}},
                 run_probe<R, A, B>};
    if constexpr (R::kLargestMagnitude > 1) {
        p.limbs = R::kLimbs;
        for (unsigned i = 0; i < p.limbs; ++i) {
            p.starts[i + 1] = R::start(i + 1);
            p.bounds[0][i] = R::bound(i, A);
            p.bounds[1][i] = R::bound(i, B);
        }
    }
    return p;
}

// The magnitudes are the largest that are multiplied without a carry, and ones near the largest of all.
#ifndef __ADX__
static_assert(Portable51::can_multiply(9, 9) && !Portable51::can_multiply(10, 10));
static_assert(Portable26::can_multiply(1, 31) && !Portable26::can_multiply(1, 32));
constexpr FieldProbe kProbes[] = {probe<Portable51, 9, 9>("5x51"),
                                  probe<Portable51, 1, 83>("5x51, lopsided"),
                                  probe<Portable51, 2000, 2000>("5x51, carried"),
                                  probe<Portable26, 5, 5>("10 words"),
                                  probe<Portable26, 1, 31>("10 words, lopsided"),
                                  probe<Portable26, 2000, 2000>("10 words, carried")};
#elif !defined(__AVX2__)
constexpr FieldProbe kProbes[] = {probe<Adx64, 1, 1>("4x64")};
#elif !defined(__AVX512IFMA__)
static_assert(!Fmax4::can_multiply(1, 2));
constexpr FieldProbe kProbes[] = {probe<Fmax4, 1, 1>("doubles"),
                                  probe<Fmax4, 2000, 2000>("doubles, carried")};
#else
constexpr FieldProbe kProbes[] = {
    probe<Ifmax4, 1, 1>("4 lanes"), probe<Ifmax4, 2000, 2000>("4 lanes, carried"),
    probe<Ifmax8::Half, 1, 1>("half of 8 lanes"), probe<Ifmax8, 1, 1>("8 lanes"),
    probe<Ifmax8, 2000, 2000>("8 lanes, carried")};
#endif

}  // namespace

constinit const FieldProbes FieldProbes::EDHS_ISA = {kProbes};

}  // namespace edhs::test
