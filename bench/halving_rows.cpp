#include "bench/checked_calls.hpp"
#include "bench/halving.hpp"
#include "scalar/halve.hpp"

namespace edhs::bench {
namespace {

template <std::size_t N>
Row halving_row(const std::string& name, HalfPair<N> (*halve)(const UInt<N>&),
                UInt<N> modulus = kGroupOrder<N>) {
    const auto is_right = [=](const UInt<N>& h, const HalfPair<N>& pair) {
        // Uniform scalars give no pair that is longer than this, even modulo 8ℓ.
        const bool is_short = std::max(pair.rho, pair.tau).bit_length() <= 32 * N + 24;
        return is_short && !pair.tau.is_zero() &&
               product_modulo(pair.tau, h, modulus) == (pair.negative ? modulus - pair.rho : pair.rho);
    };
    return {"halve/" + name, [=] { return checked_calls(halve, kGroupOrder<N>, is_right); }};
}

template <std::size_t N>
void add_curve(Rows& rows, const std::string& curve, HalfPair<N> (*product)(const UInt<N>&)) {
    rows.push_back(halving_row<N>(curve + "/auto", product));
    rows.push_back(halving_row<N>(curve + "/heea", halve_heea));
    rows.push_back(halving_row<N>(curve + "/lagrange", halve_lagrange));
    rows.push_back(halving_row<N>(curve + "/division", halve_division));
    rows.push_back(halving_row<N>(curve + "/hgcd", halve_hgcd));
}

}  // namespace

void add_halving_rows(Rows& rows) {
    add_curve<4>(rows, "ed25519", ed25519::halve_vartime);
    rows.push_back(halving_row<4>("ed25519/hgcd-1", halve_hgcd_1));
    rows.push_back(halving_row<4>("ed25519/hgcd-2", halve_hgcd_2));
    rows.push_back(halving_row<4>("ed25519/odd", ed25519::halve_odd_vartime, ed25519::kOrder << 3));
    add_curve<7>(rows, "ed448", ed448::halve_vartime);
}

}  // namespace edhs::bench
