// A fixed-against-random t-test on signing, in simulation.
//
// A cycle's "power" is the number of bits of the model that change in it: no glitches, no wires, no noise.
// One class of traces signs with a fixed key and the other with random keys, all on one message. Welch's t
// compares the classes in each cycle, and the usual mark of a leak is |t| above 4.5.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "device.hpp"

namespace bench {

enum Phase : uint8_t { kNonce, kCommitment, kChallenge, kResponse, kPhases };
constexpr std::array<const char*, kPhases> kPhaseNames = {"nonce hash", "r*B", "challenge hash", "r + k*a"};

class ToggleCounter {
public:
    // Most of the model is ROM. One signature shows which words can change, and only those are counted.
    explicit ToggleCounter(Device& device) : state_(device.state()), last_(state_.begin(), state_.end()) {
        std::vector<uint64_t> changed(state_.size());
        device.each_cycle = [&] {
            if (std::ranges::equal(state_, last_)) return;
            for (size_t i = 0; i < state_.size(); ++i) changed[i] |= state_[i] ^ last_[i];
        };
        device.sign({});
        device.each_cycle = nullptr;
        for (size_t i = 0; i < changed.size(); ++i) {
            if (changed[i] != 0) live_.push_back(i);
        }
    }

    int since_last_call() {
        int toggles = 0;
        for (const size_t i : live_) {
            if (state_[i] != last_[i])
                toggles += std::popcount(state_[i] ^ std::exchange(last_[i], state_[i]));
        }
        return toggles;
    }

private:
    std::span<const uint64_t> state_;
    std::vector<uint64_t> last_;
    std::vector<size_t> live_;
};

struct Moments {
    double count = 0, sum = 0, squares = 0;

    void add(double x) { count += 1, sum += x, squares += x * x; }
    double mean() const { return sum / count; }
    double variance_of_mean() const { return (squares - sum * mean()) / (count - 1) / count; }
};

inline double welch(const Moments& a, const Moments& b) {
    const double difference = std::abs(a.mean() - b.mean());
    return difference == 0 ? 0 : difference / std::sqrt(a.variance_of_mean() + b.variance_of_mean());
}

struct Leak {
    double largest_t = 0;
    int cycles = 0;
    int cycles_above_mark = 0;
};

inline std::array<Leak, kPhases> t_test(Device& device, int traces_per_class) {
    const Bytes fixed_seed = random_bytes(32), message = random_bytes(32);
    device.keygen(fixed_seed);
    ToggleCounter counter(device);
    std::vector<std::array<Moments, 2>> moments;
    std::vector<Phase> phases;

    for (int trace = 0; trace < 2 * traces_per_class; ++trace) {
        const int fixed = trace % 2;
        // What the last signature left in the registers must not tell the classes apart.
        device.run(Command::clear, {});
        device.keygen(fixed != 0 ? fixed_seed : random_bytes(32));
        counter.since_last_call();
        size_t cycle = 0;
        Phase phase = kNonce;
        device.each_cycle = [&] {
            if (cycle == moments.size()) moments.emplace_back(), phases.push_back(phase);
            moments[cycle++][fixed].add(counter.since_last_call());
            if (device.op() == Op::set_comb) phase = kCommitment;
            if (device.op() == Op::put_sign) phase = kChallenge;
            if (device.op() == Op::stop_if_failed) phase = kResponse;
        };
        device.sign(message);
        device.each_cycle = nullptr;
    }

    std::array<Leak, kPhases> leaks;
    for (size_t cycle = 0; cycle < moments.size(); ++cycle) {
        const double t = welch(moments[cycle][0], moments[cycle][1]);
        Leak& leak = leaks[phases[cycle]];
        leak.largest_t = std::max(leak.largest_t, t);
        leak.cycles += 1;
        leak.cycles_above_mark += t > 4.5 ? 1 : 0;
    }
    for (size_t phase = 0; phase < kPhases; ++phase) {
        const Leak& leak = leaks[phase];
        std::printf("  protection %-3s %-14s largest |t| %6.1f, above 4.5 in %d of %d cycles\n",
                    device.protect ? "on" : "off", kPhaseNames[phase], leak.largest_t, leak.cycles_above_mark,
                    leak.cycles);
    }
    return leaks;
}

}  // namespace bench
