#include "backend/ed448_kernels.hpp"

#include "backend/isa.hpp"
#include "curve/ed448_decode.hpp"
#include "curve/straus.hpp"
#include "tables/tables.hpp"

namespace edhs::ed448 {
namespace {

void decode_pair(const Encoding (&encodings)[2], Decoded (&points)[2]) {
    using Field = Group448::Field;
    constexpr unsigned kAtOnce = Field::kLanes == 1 ? 1 : 2;
    for (unsigned i = 0; i < 2; i += kAtOnce) decode_ed448<Field, kAtOnce>(&encodings[i], &points[i]);
}

bool sum_is_identity(const UInt<7>& base_scalar, const Term (&terms)[2]) {
    const auto* table = reinterpret_cast<const Addend*>(tables::ed448_odd());
    const TableTerm<Addend, 4> halves[] = {
        {table, tables::kEd448Window, (base_scalar << 224 >> 224).words<4>()},
        {table + tables::kEd448OddMultiples, tables::kEd448Window, (base_scalar >> 224).words<4>()},
    };
    using Algorithm = Straus<Group448, 4>;
    Algorithm::Scratch scratch[4];
    return Group448::is_identity(Algorithm::sum(terms, halves, scratch));
}

}  // namespace

constinit const Kernels Kernels::EDHS_ISA = {decode_pair, sum_is_identity};

}  // namespace edhs::ed448
