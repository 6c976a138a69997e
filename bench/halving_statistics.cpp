#include "bench/halving_statistics.hpp"

#include <cmath>

#include "bench/halving.hpp"
#include "bench/inputs.hpp"
#include "bench/report.hpp"
#include "scalar/halve.hpp"

namespace edhs::bench {
namespace {

class Tally {
public:
    void add(unsigned value) {
        count_ += 1;
        sum_ += value;
        squares_ += static_cast<double>(value) * value;
    }

    /// The mean, and the standard deviation in brackets.
    [[nodiscard]] std::string cell() const {
        if (count_ == 0) return std::string(14, ' ') + "-";
        const double mean = sum_ / count_;
        return fixed(mean, 2, 8) + " (" +
               fixed(std::sqrt(std::max(squares_ / count_ - mean * mean, 0.0)), 2) + ")";
    }

private:
    double count_ = 0, sum_ = 0, squares_ = 0;
};

template <std::size_t N>
std::string statistics_line(std::string name, std::uint64_t draws, HalfPair<N> (*halve)(const UInt<N>&),
                            unsigned (*count_steps)(const UInt<N>&) = nullptr) {
    Tally steps, rho, tau, longer;
    for (std::uint64_t done = 0; done < draws; done += kInputCount) {
        const std::size_t count = std::min<std::uint64_t>(draws - done, kInputCount);
        for (const UInt<N>& h : seeded_numbers(count, kGroupOrder<N>, done)) {
            const HalfPair<N> pair = halve(h);
            if (count_steps != nullptr) steps.add(count_steps(h));
            rho.add(pair.rho.bit_length());
            tau.add(pair.tau.bit_length());
            longer.add(std::max(pair.rho, pair.tau).bit_length());
        }
    }
    name.resize(17, ' ');
    return name + steps.cell() + rho.cell() + tau.cell() + longer.cell() + "\n";
}

}  // namespace

std::string halving_statistics(std::uint64_t draws) {
    return "mean (deviation)           steps    bits of rho    bits of tau     the longer\n" +
           statistics_line<4>("ed25519/lagrange", draws, halve_lagrange, lagrange_steps) +
           statistics_line<4>("ed25519/heea", draws, halve_heea, heea_steps) +
           statistics_line<4>("ed25519/hgcd-2", draws, halve_hgcd_2) +
           statistics_line<4>("ed25519/auto", draws, ed25519::halve_vartime) +
           statistics_line<4>("ed25519/odd", draws, ed25519::halve_odd_vartime) +
           statistics_line<7>("ed448/lagrange", draws, halve_lagrange, lagrange_steps) +
           statistics_line<7>("ed448/heea", draws, halve_heea, heea_steps) +
           statistics_line<7>("ed448/auto", draws, ed448::halve_vartime);
}

}  // namespace edhs::bench
