// Drives edhs_axi as software would, with random stalls on all five channels and resets at random moments.
// libsodium is the oracle.
#include <sodium.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "Vedhs_axi.h"

namespace {

using Bytes = std::vector<std::uint8_t>;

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
constexpr std::uint32_t kKeygen = 0, kSign = 1, kVerify = 2, kClear = 3, kProtect = 4;
constexpr std::uint32_t kOk = 0, kInvalid = 1, kNoKey = 2, kChanged = 3, kAborted = 4, kNoOutcome = 7;
constexpr std::uint32_t kBusy = 1, kDone = 2, kKeyLoaded = 4;

void check(bool holds, const char* text, int line) {
    if (holds) return;
    std::printf("%s:%d: failed: %s\n", __FILE__, line, text);
    std::exit(1);
}
#define CHECK(condition) check(condition, #condition, __LINE__)

/// Thrown out of a transfer when the bench's reset has struck.
struct Interrupted {};

class Bench {
public:
    unsigned stall_percent = 0;
    bool entropy_flows = true;
    unsigned reset_in = 0;  ///< Cycles until a reset; 0 for never.

    Bench() { reset(); }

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

struct Signed {
    Bytes seed, message, key = Bytes(32), signature = Bytes(64);

    Signed(Bench& bench, std::size_t size) : seed(bench.bytes(32)), message(bench.bytes(size)) {
        Bytes secret(64);
        crypto_sign_seed_keypair(key.data(), secret.data(), seed.data());
        crypto_sign_detached(signature.data(), nullptr, message.data(), size, secret.data());
    }

    [[nodiscard]] Bytes signature_and_key() const {
        Bytes bytes = signature;
        for (const std::uint8_t byte : key) bytes.push_back(byte);
        return bytes;
    }
};

void check_blank(Bench& bench) {
    CHECK(bench.read(kStatus) == kNoOutcome << 4 && bench.read(kCycles) == 0 && bench.result() == Bytes(64));
}

void check_registers(Bench& bench) {
    CHECK(bench.read(kId) == 0x73686465 && bench.read(kVersion) == 1);
    check_blank(bench);
    for (unsigned address = kCommand; address < kResult; address += 4) CHECK(bench.read(address, false) == 0);
    for (unsigned address = 0; address < 128; address += 4) {
        if (address < kCommand || address > kAck) CHECK(!bench.try_write(address, 0));
    }
    CHECK(!bench.try_write(kCommand, 8) && !bench.try_write(kCommand, kClear, 0));
    check_blank(bench);
}

/// Returns the cycles of the signature.
std::uint32_t check_round_trip(Bench& bench, const Signed& item) {
    Bytes padded_key = item.key;
    padded_key.resize(64);
    CHECK(bench.run(kKeygen, item.seed) == kOk && bench.result() == padded_key);
    CHECK(bench.run(kSign, {}, {item.message, item.message}) == kOk && bench.result() == item.signature);
    const std::uint32_t cycles = bench.read(kCycles);
    CHECK(bench.irq());
    bench.write(kAck);
    CHECK(!bench.irq() && bench.read(kStatus) == kKeyLoaded);
    CHECK(bench.run(kVerify, item.signature_and_key(), {item.message}) == kOk && bench.result() == Bytes(64));
    return cycles;
}

void check_failures(Bench& bench, const Signed& item) {
    const Bytes other = bench.bytes(item.message.size());
    CHECK(bench.run(kVerify, item.signature_and_key(), {other}) == kInvalid);
    CHECK(bench.run(kSign, {}, {item.message, other}) == kChanged && bench.result() == Bytes(64));

    bench.write(kCommand, kVerify);
    CHECK(!bench.try_write(kCommand, kClear));
    bench.send(item.signature);
    bench.write(kCancel);
    CHECK(bench.outcome() == kAborted);

    CHECK(bench.run(kSign | kProtect, {}, {item.message, item.message}) == kOk);
    const Bytes randomised = bench.result();
    CHECK(randomised != item.signature);
    CHECK(crypto_sign_verify_detached(randomised.data(), item.message.data(), item.message.size(),
                                      item.key.data()) == 0);

    // With a dead generator the core stops taking input. The bus must get its answer all the same.
    bench.entropy_flows = false;
    bench.write(kCommand, kSign | kProtect);
    unsigned ends = 0;
    while (bench.try_write(kEnd, 0)) CHECK(++ends < 10);
    CHECK(bench.outcome() == kAborted);
    bench.entropy_flows = true;

    CHECK(bench.run(kClear, {}) == kOk && (bench.read(kStatus) & kKeyLoaded) == 0);
    CHECK(bench.run(kSign, {}, {item.message, item.message}) == kNoKey);
}

void check_reset(Bench& bench, unsigned after, const Signed& item) {
    bench.reset_in = after;
    try {
        for (;;) check_round_trip(bench, item);
    } catch (const Interrupted&) {
        check_blank(bench);
    }
    CHECK(bench.run(kSign, {}) == kNoKey);
}

}  // namespace

int main() {
    CHECK(sodium_init() >= 0);
    Bench bench;
    const Signed item(bench, 131);
    check_registers(bench);
    const std::uint32_t cycles = check_round_trip(bench, item);
    bench.stall_percent = 80;
    CHECK(check_round_trip(bench, item) == cycles);
    bench.stall_percent = 40;
    check_failures(bench, item);
    // Resets within the first transfers, and then ever later: in key generation, signing and verification.
    for (unsigned after = 1; after < 60'000; after += 1 + after / 3) check_reset(bench, after, item);
    check_round_trip(bench, Signed(bench, 0));
    std::puts("edhs_axi: passed");
}
