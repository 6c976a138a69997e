// edhs_axi against libsodium, and then the C driver on it, against the vectors on stdin.
#include <sodium.h>

#include <iostream>
#include <string>

#include "../driver/edhs_axi.h"
#include "axi_host.hpp"

namespace {

using namespace bench;

struct Signed {
    Bytes seed, message, key = Bytes(32), signature = Bytes(64);

    Signed(AxiHost& host, std::size_t size) : seed(host.bytes(32)), message(host.bytes(size)) {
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

void check_blank(AxiHost& host) {
    CHECK(host.read(kStatus) == kNoOutcome << 4 && host.read(kCycles) == 0 && host.result() == Bytes(64));
}

void check_registers(AxiHost& host) {
    CHECK(host.read(kId) == 0x73686465 && host.read(kVersion) == 0x201);
    check_blank(host);
    for (unsigned address = kCommand; address < kResult; address += 4) CHECK(host.read(address, false) == 0);
    for (unsigned address = 0; address < 128; address += 4) {
        if (address < kCommand || address > kAck) CHECK(!host.try_write(address, 0));
    }
    CHECK(!host.try_write(kCommand, 8) && !host.try_write(kCommand, kClear, 0));
    check_blank(host);
}

/// Returns the cycles of the signature.
std::uint32_t check_round_trip(AxiHost& host, const Signed& item) {
    Bytes padded_key = item.key;
    padded_key.resize(64);
    CHECK(host.run(kKeygen, item.seed) == kOk && host.result() == padded_key);
    CHECK(host.run(kSign, {}, {item.message, item.message}) == kOk && host.result() == item.signature);
    const std::uint32_t cycles = host.read(kCycles);
    CHECK(host.irq());
    host.write(kAck);
    CHECK(!host.irq() && host.read(kStatus) == kKeyLoaded);
    CHECK(host.run(kVerify, item.signature_and_key(), {item.message}) == kOk && host.result() == Bytes(64));
    return cycles;
}

void check_failures(AxiHost& host, const Signed& item) {
    const Bytes other = host.bytes(item.message.size());
    CHECK(host.run(kVerify, item.signature_and_key(), {other}) == kInvalid);
    CHECK(host.run(kSign, {}, {item.message, other}) == kChanged && host.result() == Bytes(64));

    host.write(kCommand, kVerify);
    CHECK(!host.try_write(kCommand, kClear));
    host.send(item.signature);
    host.write(kCancel);
    CHECK(host.outcome() == kAborted);

    CHECK(host.run(kSign | kProtect, {}, {item.message, item.message}) == kOk);
    const Bytes randomised = host.result();
    CHECK(randomised != item.signature);
    CHECK(crypto_sign_verify_detached(randomised.data(), item.message.data(), item.message.size(),
                                      item.key.data()) == 0);

    // With a dead generator the core stops taking input. The bus must get its answer all the same.
    host.entropy_flows = false;
    host.write(kCommand, kSign | kProtect);
    unsigned ends = 0;
    while (host.try_write(kEnd, 0)) CHECK(++ends < 10);
    CHECK(host.outcome() == kAborted);
    host.entropy_flows = true;

    CHECK(host.run(kClear, {}) == kOk && (host.read(kStatus) & kKeyLoaded) == 0);
    CHECK(host.run(kSign, {}, {item.message, item.message}) == kNoKey);
}

void check_reset(AxiHost& host, unsigned after, const Signed& item) {
    host.reset_in = after;
    try {
        for (;;) check_round_trip(host, item);
    } catch (const Interrupted&) {
        check_blank(host);
    }
    CHECK(host.run(kSign, {}) == kNoKey);
}

// The driver's `base` is the host's address.
constexpr std::uintptr_t kSpan = 128;
AxiHost& host_at(std::uintptr_t address) {
    return *reinterpret_cast<AxiHost*>(address / kSpan * kSpan);  // NOLINT(performance-no-int-to-ptr)
}

/// The next bytes of what `edhs vectors --format readmemh` writes to stdin.
Bytes read_bytes(std::size_t size) {
    Bytes bytes;
    for (std::string word; bytes.size() < size;) {
        CHECK(std::cin >> word);
        if (word == "//") {
            std::getline(std::cin, word);
        } else {
            bytes.push_back(static_cast<std::uint8_t>(std::stoul(word, nullptr, 16)));
        }
    }
    return bytes;
}

void check_driver_on_vectors(std::uintptr_t base) {
    unsigned count = 0;
    for (std::uint8_t flags = 0; (flags = read_bytes(1)[0]) != 0; ++count) {
        const Bytes size = read_bytes(2), signature = read_bytes(64), key = read_bytes(32);
        const Bytes message = read_bytes(size[0] + 256U * size[1]);
        CHECK(edhs_axi_verify(base, signature.data(), key.data(), message.data(), message.size()) ==
              ((flags & 1) != 0 ? EDHS_AXI_OK : EDHS_AXI_INVALID));
        if ((flags & 2) == 0) continue;
        Bytes made(32);
        CHECK(edhs_axi_keygen(base, read_bytes(32).data(), count % 2 != 0, made.data()) == EDHS_AXI_OK);
        CHECK(made == key);
        made.resize(64);
        CHECK(edhs_axi_sign(base, message.data(), message.size(), false, made.data()) == EDHS_AXI_OK);
        CHECK(made == signature && edhs_axi_cycles(base) > 1000 && !host_at(base).irq());
    }
    CHECK(count > 0);
    std::printf("the driver: passed on %u vectors\n", count);
}

void check_driver_in_trouble(std::uintptr_t base, const Signed& item) {
    AxiHost& host = host_at(base);
    Bytes made(64, 0xff);
    const auto sign = [&](bool protect) {
        return edhs_axi_sign(base, item.message.data(), item.message.size(), protect, made.data());
    };
    CHECK(edhs_axi_probe(base) == EDHS_AXI_OK && edhs_axi_probe(base + kResult) == EDHS_AXI_NO_DEVICE);
    CHECK(edhs_axi_clear(base) == EDHS_AXI_OK && sign(false) == EDHS_AXI_NO_KEY && made == Bytes(64, 0xff));

    host.write(kCommand, kVerify);  // and left running
    CHECK(edhs_axi_keygen(base, item.seed.data(), false, made.data()) == EDHS_AXI_OK);
    CHECK(sign(true) == EDHS_AXI_OK && made != item.signature);
    CHECK(edhs_axi_verify(base, made.data(), item.key.data(), item.message.data(), item.message.size()) ==
          EDHS_AXI_OK);

    host.reset_in = 1000;
    CHECK(sign(false) == EDHS_AXI_WAS_RESET);
    host.entropy_flows = false;
    CHECK(edhs_axi_keygen(base, item.seed.data(), true, made.data()) == EDHS_AXI_TIMED_OUT);
    host.entropy_flows = true;
}

}  // namespace

// A processor knows nothing of a device's reset: here the access that meets one is made again.
std::uint32_t edhs_axi_read32(std::uintptr_t address) {
    try {
        return host_at(address).read(address % kSpan);
    } catch (const Interrupted&) {
        return host_at(address).read(address % kSpan);
    }
}

void edhs_axi_write32(std::uintptr_t address, std::uint32_t value) {
    try {
        host_at(address).write(address % kSpan, value);
    } catch (const Interrupted&) {
        host_at(address).write(address % kSpan, value);
    }
}

void edhs_axi_write8(std::uintptr_t address, std::uint8_t value) {
    CHECK(host_at(address).try_write(address % kSpan, value * 0x01010101U, 1U << address % 4));
}

int main() {
    CHECK(sodium_init() >= 0);
    alignas(kSpan) AxiHost host;
    const Signed item(host, 131);
    check_registers(host);
    const std::uint32_t cycles = check_round_trip(host, item);
    host.stall_percent = 80;
    CHECK(check_round_trip(host, item) == cycles);
    host.stall_percent = 40;
    check_failures(host, item);
    // Resets within the first transfers, and then ever later: in key generation, signing and verification.
    for (unsigned after = 1; after < 17'000; after += 1 + after / 3) check_reset(host, after, item);
    check_round_trip(host, Signed(host, 0));
    std::puts("edhs_axi: passed");

    const auto base = reinterpret_cast<std::uintptr_t>(&host);
    check_driver_in_trouble(base, item);
    check_driver_on_vectors(base);
}
