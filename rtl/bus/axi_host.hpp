// An AXI4-Lite master for the Verilated edhs_axi, with random stalls on all five channels and resets on
// demand.
#pragma once

#include "../bench/check.hpp"
#include "Vedhs_axi.h"

namespace bench {

// Written out, and not taken from the driver's header, so that the two check each other.
enum Register : std::uint8_t {
    kId = 0x00,
    kVersion = 0x04,
    kStatus = 0x08,
    kCycles = 0x0c,
    kCommand = 0x10,
    kInput = 0x14,
    kEnd = 0x18,
    kCancel = 0x1c,
    kAck = 0x20,
    kResult = 0x40
};
inline constexpr std::uint32_t kKeygen = 0, kSign = 1, kVerify = 2, kClear = 3, kProtect = 4;
inline constexpr std::uint32_t kOk = 0, kInvalid = 1, kNoKey = 2, kChanged = 3, kAborted = 4, kNoOutcome = 7;
inline constexpr std::uint32_t kBusy = 1, kDone = 2, kKeyLoaded = 4;

/// Thrown out of a transfer when the bench's reset has struck.
struct Interrupted {};

class AxiHost {
public:
    unsigned stall_percent = 0;
    bool entropy_flows = true;
    unsigned reset_in = 0;  ///< Cycles until a reset; 0 for never.

    AxiHost() { reset(); }

    unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }

    Bytes bytes(std::size_t size) {
        Bytes result(size);
        for (std::uint8_t& byte : result) byte = static_cast<std::uint8_t>(random_());
        return result;
    }

    [[nodiscard]] bool irq() const { return top_.irq != 0; }

    /// Whether the response was OKAY. Address and data go in either order, and are noise while not valid.
    bool try_write(unsigned address, std::uint32_t data, unsigned strobes = 15) {
        bool address_sent = false, data_sent = false;
        for (unsigned cycles = 0;; ++cycles) {
            CHECK(cycles < 70'000);
            CHECK(!top_.s_axi_bvalid || (address_sent && data_sent));
            top_.s_axi_awvalid = !address_sent && (top_.s_axi_awvalid || go());
            top_.s_axi_wvalid = !data_sent && (top_.s_axi_wvalid || go());
            top_.s_axi_awaddr = static_cast<std::uint8_t>(top_.s_axi_awvalid ? address : below(128));
            top_.s_axi_wdata = top_.s_axi_wvalid ? data : static_cast<std::uint32_t>(random_());
            top_.s_axi_wstrb = static_cast<std::uint8_t>(top_.s_axi_wvalid ? strobes : below(16));
            top_.s_axi_bready = go();
            address_sent |= top_.s_axi_awvalid && top_.s_axi_awready;
            data_sent |= top_.s_axi_wvalid && top_.s_axi_wready;
            const bool answered = top_.s_axi_bvalid && top_.s_axi_bready, okay = top_.s_axi_bresp == 0;
            tick();
            if (answered) return okay;
        }
    }

    void write(unsigned address, std::uint32_t data = 0) { CHECK(try_write(address, data)); }

    std::uint32_t read(unsigned address, bool okay = true) {
        bool sent = false;
        for (unsigned cycles = 0;; ++cycles) {
            CHECK(cycles < 1000);
            CHECK(!top_.s_axi_rvalid || sent);
            top_.s_axi_arvalid = !sent && (top_.s_axi_arvalid || go());
            top_.s_axi_araddr = static_cast<std::uint8_t>(top_.s_axi_arvalid ? address : below(128));
            top_.s_axi_rready = go();
            sent |= top_.s_axi_arvalid && top_.s_axi_arready;
            const bool answered = top_.s_axi_rvalid && top_.s_axi_rready;
            const std::uint32_t data = top_.s_axi_rdata;
            CHECK(!answered || (top_.s_axi_rresp == 0) == okay);
            tick();
            if (answered) return data;
        }
    }

    /// In words with random strobes, whose other lanes hold noise.
    void send(const Bytes& input) {
        for (std::size_t at = 0; at < input.size();) {
            std::uint32_t word = 0, strobes = 0;
            for (unsigned lane = 0; lane < 4; ++lane) {
                const bool used = at < input.size() && go();
                word |= (used ? input[at++] : below(256)) << (8 * lane);
                strobes |= (used ? 1U : 0U) << lane;
            }
            CHECK(try_write(kInput, word, strobes));
        }
    }

    std::uint32_t outcome() {
        for (unsigned polls = 0;; ++polls) {
            CHECK(polls < 200'000);
            const std::uint32_t status = read(kStatus);
            if ((status & kDone) != 0) return status >> 4;
            CHECK((status & kBusy) != 0 && status >> 4 == kNoOutcome);
        }
    }

    /// All 64 bytes.
    Bytes result() {
        Bytes bytes;
        for (unsigned at = 0; at < 64; at += 4) {
            const std::uint32_t word = read(kResult + at);
            for (unsigned lane = 0; lane < 4; ++lane)
                bytes.push_back(static_cast<std::uint8_t>(word >> (8 * lane)));
        }
        return bytes;
    }

    /// Sends `head`, then each of `messages` with its end.
    std::uint32_t run(std::uint32_t command, const Bytes& head, const std::vector<Bytes>& messages = {}) {
        write(kCommand, command);
        send(head);
        for (const Bytes& message : messages) {
            send(message);
            write(kEnd);
        }
        return outcome();
    }

private:
    bool go() { return below(100) >= stall_percent; }

    void clock() {
        top_.aclk = 0;
        top_.eval();
        top_.aclk = 1;
        top_.eval();
    }

    void tick() {
        top_.entropy_valid = entropy_flows && go();
        top_.entropy_data = static_cast<std::uint8_t>(random_());
        clock();
        if (reset_in == 0 || --reset_in != 0) return;
        reset();
        throw Interrupted{};
    }

    void reset() {
        top_.aresetn = top_.s_axi_awvalid = top_.s_axi_wvalid = top_.s_axi_arvalid = 0;
        clock();
        top_.aresetn = 1;
        CHECK(!top_.s_axi_bvalid && !top_.s_axi_rvalid && !irq());
    }

    Vedhs_axi top_;
    std::mt19937 random_{1};
};

}  // namespace bench
