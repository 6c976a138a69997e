// The multipliers, SHA-512, the scalar unit, the halver and the inverter, each against GMP or libsodium.
#include <gmpxx.h>
#include <sodium.h>

#include <algorithm>
#include <array>

#include "Vunits.h"
#include "check.hpp"

namespace {

using namespace bench;
using Integer = mpz_class;

Integer power_of_two(unsigned exponent) { return Integer(1) << exponent; }

const Integer kPrime = power_of_two(255) - 19;
const Integer kOrder = power_of_two(252) + Integer("14def9dea2f79cd65812631a5cf5d3ed", 16);

// As in edhs_isa_pkg.sv.
enum Opcode : uint8_t { kNop, kMultiply, kSquare, kLoad, kStore };

template <size_t Words>
Integer read(const VlWide<Words>& wide) {
    Integer value;
    mpz_import(value.get_mpz_t(), Words, -1, sizeof(EData), 0, 0, wide.data());
    return value;
}

void write(VlWide<8>& wide, const Integer& value) {
    std::fill_n(wide.data(), 8, 0);
    mpz_export(wide.data(), nullptr, -1, sizeof(EData), 0, 0, value.get_mpz_t());
}

// Uniform numbers almost never carry far, so most of these are long runs of ones and zeros, or lie at an
// edge.
Integer awkward(unsigned bits) {
    static gmp_randstate_t state;
    [[maybe_unused]] static const bool seeded = (gmp_randinit_default(state), true);
    const std::array<Integer, 5> edges = {0, power_of_two(bits), kPrime, kOrder, power_of_two(252)};
    Integer value;
    switch (random_below(4)) {
        case 0: mpz_urandomb(value.get_mpz_t(), state, bits); break;
        case 1: value = edges.at(random_below(edges.size())) + random_below(5) - 2; break;
        default: mpz_rrandomb(value.get_mpz_t(), state, bits + 8);
    }
    return value & (power_of_two(bits) - 1);
}

class Unit {
public:
    Unit(Vunits& model, CData& clock, int index) : model_(model), clock_(clock), mask_(1 << index) {
        pulse(model.rst);
    }

    void tick(int cycles = 1) {
        for (int i = 0; i < cycles; ++i) {
            clock_ = 0;
            model_.eval();
            clock_ = mask_;
            model_.eval();
        }
    }

    void pulse(CData& signal, CData value = 1) {
        signal = value;
        tick();
        signal = 0;
    }

    int wait_while(const CData& busy) {
        int cycles = 0;
        for (; busy != 0; tick()) CHECK(++cycles < 10'000);
        return cycles;
    }

    void send(const Bytes& bytes, const CData& ready, bool stall) {
        for (size_t sent = 0; sent < bytes.size();) {
            while (stall && model_.in_valid == 0 && random_below(2) == 0) tick();
            model_.in_valid = 1;
            model_.in_data = bytes[sent];
            model_.in_last = sent + 1 == bytes.size() ? 1 : 0;
            const bool taken = ready != 0;
            tick();
            if (taken) model_.in_valid = 0, ++sent;
        }
    }

private:
    Vunits& model_;
    CData& clock_;
    CData mask_;
};

// As in gen/machine.py: the cycles until a result can be used, and until the write port is free again.
struct Latencies {
    int product, square, load, store;
};
constexpr std::array<Latencies, 3> kLatencies{{{24, 18, 6, 5}, {6, 6, 2, 1}, {8, 8, 10, 3}}};

// Four stored numbers, and then a chain of products among them. Each result is used as early as is promised,
// or a little later.
void multiplier(Vunits& model, int config) {
    Unit unit(model, model.field_clk, config);
    const Latencies latencies = kLatencies.at(config);
    const auto load = [&](size_t source) {
        model.dst = source;
        unit.pulse(model.op, kLoad);
        VlWide<8> loaded{};
        for (int cycle = 1; cycle < latencies.load; ++cycle, unit.tick()) {
            for (int word = 0; word < 8; ++word) {
                if ((model.load_lanes[config] >> word / 2 & 1) != 0)
                    loaded[word] = model.load_data[config][word];
            }
        }
        return read(loaded);
    };
    for (int round = 0; round < 1500; ++round) {
        std::array<Integer, 4> terms;
        for (size_t i = 0; i < terms.size(); ++i) {
            terms[i] = round < 64 ? (power_of_two(256) - 1) * (1 - i % 2 * (round / 32)) : awkward(256);
            write(model.operand, terms[i]);
            model.dst = i;
            unit.pulse(model.op, kStore);
            unit.tick(latencies.store - 1);
        }
        if (round % 8 == 0) CHECK(load(3) == terms[3]);

        for (int link = 0; link <= round % 3; ++link) {
            const bool square = random_below(2) == 0;
            const size_t first = 2 * random_below(2), third = 2 - first,
                         variant = random_below(square ? 4 : 8);
            const Integer x = terms[first] + ((variant & 1) != 0 ? -1 : 1) * terms[first + 1];
            const Integer y = square ? x : terms[third] + ((variant & 2) != 0 ? -1 : 1) * terms[third + 1];
            model.same = square ? 1 : 0, model.x_pair = first, model.y_pair = third, model.variant = variant;
            model.dst = random_below(4);
            terms.at(model.dst) = x * y * (1 + variant / 4) % kPrime;
            unit.pulse(model.op, square ? kSquare : kMultiply);
            unit.tick((square ? latencies.square : latencies.product) - 1 +
                      static_cast<int>(random_below(3)));
        }
        const Integer product = load(model.dst);
        CHECK((terms.at(model.dst) - product) % kPrime == 0);
        CHECK(product < power_of_two(255) + power_of_two(77));
    }
}

void sha512(Vunits& model) {
    for (size_t length = 0; length < 400; ++length) {
        Unit unit(model, model.hash_clk, 0);
        const Bytes message = random_bytes(length < 399 ? length : 70'000);
        unit.send(message, model.hash_ready, length % 3 == 0);
        unit.tick(length % 5 == 0 ? static_cast<int>(random_below(100)) : 0);
        unit.pulse(model.finish);
        unit.wait_while(model.hash_busy);

        Bytes expected(64);
        crypto_hash_sha512(expected.data(), message.data(), message.size());
        for (model.digest_index = 0;; ++model.digest_index) {
            model.eval();
            CHECK(model.digest_byte == expected[model.digest_index]);
            if (model.digest_index == 63) break;
        }
    }
}

void modulo_order(Vunits& model, int config) {
    Unit unit(model, model.scalar_clk, config);
    const auto add = [&](const Integer& addend) {
        write(model.operand, addend);
        unit.pulse(model.add);
        CHECK(unit.wait_while(model.scalar_busy[config]) == (config == 1 ? 3 : config == 0 ? 6 : 9));
        return read(model.scalar[config]);
    };
    for (int round = 0; round < 200; ++round) {
        const Integer factor = round % 4 == 0 ? Integer(1) : awkward(253) % kOrder, wide = awkward(512);
        Bytes bytes(64);
        mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, wide.get_mpz_t());
        std::ranges::reverse(bytes);
        write(model.operand, factor);
        unit.pulse(model.multiply);
        unit.send(bytes, model.scalar_ready[config], round % 3 == 0);
        unit.wait_while(model.scalar_busy[config]);
        CHECK(read(model.scalar[config]) == wide * factor % kOrder);

        for (int i = 0; i < 10; ++i) {
            const Integer before = read(model.scalar[config]), addend = awkward(256);
            CHECK(add(addend) == (before + addend) % kOrder);
            const Integer alone = awkward(256);
            unit.pulse(model.rst);
            CHECK(add(alone) == alone % kOrder && (model.in_range[config] != 0) == (alone < kOrder));
        }
    }
}

void halving(Vunits& model, int config) {
    Unit unit(model, model.halver_clk, config);
    // Quotients that are all 1, one huge quotient, and remainders on either side of the bound.
    const Integer golden = (sqrt(5 * kOrder * kOrder) - kOrder) / 2, bound = power_of_two(127);
    const std::vector<Integer> edges = {
        0,     1,         kOrder - 1, kOrder / 2,     golden,        bound - 1,
        bound, bound + 1, kOrder / 3, kOrder - bound, kOrder / bound};
    int slowest = 0;
    for (size_t round = 0; round < 100; ++round) {
        const Integer k = round < edges.size() ? edges[round] : awkward(253) % kOrder;
        write(model.operand, k);
        unit.pulse(model.halve);
        slowest = std::max(slowest, unit.wait_while(model.halver_busy[config]));

        const Integer rho = read(model.rho[config]), bits = read(model.tau[config]);
        const Integer tau = bits < bound ? bits : bits - 2 * bound;
        CHECK((tau * k - rho) % kOrder == 0 && rho < bound && tau != 0 && abs(tau) < bound / 2);
    }
    std::printf("  at most %d cycles\n", slowest);
}

// As gen/curve.py uses it, with rounds that follow each other at once or after a pause.
void division_steps(Vunits& model) {
    constexpr int kRounds = 10, kRoundSteps = 59;
    Unit unit(model, model.inverter_clk, 0);
    for (unsigned trial = 0; trial < 1000; ++trial) {
        const Integer x = (trial < 255 ? power_of_two(trial) : awkward(255)) % kPrime;
        write(model.operand, x);
        unit.tick(3);  // The last inversion's upper parts end.
        unit.pulse(model.invert);
        std::array<Integer, 2> column = {0, 1};
        for (int round = 0; round < kRounds; ++round) {
            unit.pulse(model.divide);
            unit.tick(kRoundSteps + static_cast<int>(random_below(6)));
            std::array<Integer, 2> next;
            for (CData index = 0; index < 4; ++index) {
                model.entry_index = index;
                model.eval();
                next.at(index / 2) += (model.entry - power_of_two(kRoundSteps + 1)) * column.at(index % 2);
            }
            column = next;
        }
        const Integer f = column[0] * x, scale = power_of_two(kRounds * kRoundSteps);
        CHECK(x == 0 || (f - scale) % kPrime == 0 || (f + scale) % kPrime == 0);
        CHECK(column[1] * x % kPrime == 0);
    }
}

}  // namespace

int main() {
    CHECK(sodium_init() >= 0);
    Vunits model;
    RUN(sha512, model);
    RUN(division_steps, model);
    for (const int config : {0, 1, 2}) {
        std::printf("== units, %s\n", kConfigurations.at(config));
        RUN(multiplier, model, config);
        RUN(modulo_order, model, config);
        RUN(halving, model, config);
    }
}
