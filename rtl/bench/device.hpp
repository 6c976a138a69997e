// Drives the Verilated core as a host would.
#pragma once

#include <functional>
#include <span>

#include "Vedhs_core.h"
#include "Vedhs_core___024root.h"
#include "check.hpp"

namespace bench {

// As in edhs_pkg.sv and edhs_isa_pkg.sv.
enum class Command : uint8_t { keygen, sign, verify, clear };
enum class Status : uint8_t { ok, invalid, no_key, message_changed, aborted };
enum class Op : uint8_t { set_comb = 10, put_sign = 18, stop_if_failed = 23 };

// The input stream: bytes, and END beats.
using Beats = std::vector<int>;
constexpr int kEnd = -1;

inline Beats beats(const Bytes& bytes) { return {bytes.begin(), bytes.end()}; }

inline Beats ended(const Bytes& bytes, Beats before = {}) {
    before.insert(before.end(), bytes.begin(), bytes.end());
    before.push_back(kEnd);
    return before;
}

struct Outcome {
    Status status = Status::ok;
    Bytes output;
    uint32_t cycles = 0;
    size_t entropy_taken = 0;
};

class Device {
public:
    bool protect = false;
    bool stall = false;                // each stream is then ready in a third of the cycles
    bool stuck_entropy = false;        // all zero
    std::function<void()> each_cycle;  // called after every clock edge of a command

    Device() : core_(random_start(context_)) {
        context_.assertOn(false);
        reset();
        context_.assertOn(true);
    }

    Vedhs_core& core() { return core_; }
    Op op() const { return static_cast<Op>(core_.rootp->edhs_core__DOT__op); }
    unsigned program_counter() const { return core_.rootp->edhs_core__DOT__u_sequencer__DOT__pc_q; }

    // Every register, memory and named signal of the model.
    std::span<const uint64_t> state() const {
        return {reinterpret_cast<const uint64_t*>(core_.rootp), sizeof(*core_.rootp) / sizeof(uint64_t)};
    }

    void reset() {
        rest();
        core_.rst = 1;
        tick(core_);
        core_.rst = 0;
        for (int cycle = 0; !core_.cmd_ready; ++cycle) {
            CHECK(cycle < 1000 && !core_.done && !core_.out_valid && !core_.key_loaded);
            tick(core_);
        }
    }

    // Runs a command to its end, or leaves it running after `limit` cycles.
    Outcome run(Command command, const Beats& input, long limit = -1) {
        CHECK(core_.cmd_ready);
        core_.cmd = static_cast<uint8_t>(command);
        core_.cmd_protect = protect;
        core_.cmd_valid = 1;
        tick(core_);
        rest();

        Outcome outcome;
        size_t sent = 0;
        for (long cycle = 0; !core_.done && cycle != limit; ++cycle) {
            CHECK(cycle < 200'000 + 10 * static_cast<long>(input.size()) && !core_.cmd_ready);
            core_.in_valid = sent < input.size() && willing();
            core_.in_end = core_.in_valid && input[sent] == kEnd;
            core_.in_data = core_.in_valid ? static_cast<uint8_t>(input[sent]) : 0;
            core_.out_ready = willing();
            core_.entropy_valid = willing();
            core_.entropy_data = core_.entropy_ready && !stuck_entropy ? random_below(256) : 0;

            CHECK(core_.out_valid || core_.out_data == 0);
            if (core_.in_valid && core_.in_ready) ++sent;
            if (core_.out_valid && core_.out_ready) outcome.output.push_back(core_.out_data);
            if (core_.entropy_valid && core_.entropy_ready) ++outcome.entropy_taken;
            tick(core_);
            core_.cancel = 0;
            if (each_cycle) each_cycle();
        }
        rest();
        outcome.status = static_cast<Status>(core_.status);
        outcome.cycles = core_.cycles;
        if (core_.done && outcome.status != Status::aborted) CHECK(sent == input.size());
        return outcome;
    }

    Outcome keygen(const Bytes& seed) { return run(Command::keygen, beats(seed)); }
    Outcome sign(const Bytes& first, const Bytes& second) {
        return run(Command::sign, ended(second, ended(first)));
    }
    Outcome sign(const Bytes& message) { return sign(message, message); }

    Outcome verify(const Bytes& signature, const Bytes& key, const Bytes& message) {
        Outcome outcome = run(Command::verify, ended(signature + key + message));
        CHECK(outcome.output.empty() && (outcome.status == Status::ok || outcome.status == Status::invalid));
        return outcome;
    }

    bool accepts(const Bytes& signature, const Bytes& key, const Bytes& message) {
        return verify(signature, key, message).status == Status::ok;
    }

private:
    // Flip-flops and RAMs power up with any contents; only reset may be relied on.
    static VerilatedContext* random_start(VerilatedContext& context) {
        context.randReset(2);
        context.randSeed(1);
        return &context;
    }

    bool willing() const { return !stall || random_below(3) == 0; }

    void rest() {
        core_.cmd_valid = core_.cmd = core_.cmd_protect = core_.cancel = 0;
        core_.in_valid = core_.in_end = core_.in_data = 0;
        core_.out_ready = core_.entropy_valid = core_.entropy_data = 0;
    }

    VerilatedContext context_;
    Vedhs_core core_;
};

}  // namespace bench
