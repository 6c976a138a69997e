#include "edhs_axi.h"

#include "edhs_axi_regs.h"

// A poll takes two cycles or more, and no command runs for 50,000 after its input.
#define MOST_POLLS 100000U

#ifndef EDHS_AXI_CUSTOM_IO
static uint32_t edhs_axi_read32(uintptr_t address) { return *(volatile uint32_t*)address; }
static void edhs_axi_write32(uintptr_t address, uint32_t value) { *(volatile uint32_t*)address = value; }
static void edhs_axi_write8(uintptr_t address, uint8_t value) { *(volatile uint8_t*)address = value; }
#endif

// The last status that was read, which is still busy after a timeout.
static uint32_t wait_until_idle(uintptr_t base) {
    uint32_t status = EDHS_AXI_STATUS_BUSY;
    for (uint32_t polls = 0; polls < MOST_POLLS && (status & EDHS_AXI_STATUS_BUSY) != 0; ++polls) {
        status = edhs_axi_read32(base + EDHS_AXI_STATUS);
    }
    return status;
}

static bool begin(uintptr_t base, uint32_t command, bool protect) {
    edhs_axi_write32(base + EDHS_AXI_CANCEL, 0);
    if ((wait_until_idle(base) & EDHS_AXI_STATUS_BUSY) != 0) return false;
    edhs_axi_write32(base + EDHS_AXI_COMMAND, command | (protect ? EDHS_AXI_COMMAND_PROTECT : 0));
    return true;
}

static void send(uintptr_t base, const uint8_t* bytes, size_t size) {
    for (; size >= 4; size -= 4, bytes += 4) {
        edhs_axi_write32(base + EDHS_AXI_INPUT, bytes[0] | (uint32_t)bytes[1] << 8 |
                                                    (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24);
    }
    for (; size > 0; --size) edhs_axi_write8(base + EDHS_AXI_INPUT, *bytes++);
}

static void send_message(uintptr_t base, const uint8_t* message, size_t size) {
    send(base, message, size);
    edhs_axi_write32(base + EDHS_AXI_END, 0);
}

static enum edhs_axi_result finish(uintptr_t base, uint8_t* output, size_t size) {
    uint32_t words[16];
    if ((wait_until_idle(base) & EDHS_AXI_STATUS_BUSY) != 0) return EDHS_AXI_TIMED_OUT;
    for (size_t i = 0; i < size / 4; ++i) words[i] = edhs_axi_read32(base + EDHS_AXI_RESULT + 4 * i);

    // The status is read after the result, which a reset in between would have blanked.
    const uint32_t status = edhs_axi_read32(base + EDHS_AXI_STATUS);
    if ((status & EDHS_AXI_STATUS_DONE) == 0) return EDHS_AXI_WAS_RESET;
    edhs_axi_write32(base + EDHS_AXI_ACK, 0);
    if (EDHS_AXI_STATUS_OUTCOME(status) == EDHS_AXI_OK) {
        for (size_t i = 0; i < size; ++i) output[i] = (uint8_t)(words[i / 4] >> 8 * (i % 4));
    }
    return (enum edhs_axi_result)EDHS_AXI_STATUS_OUTCOME(status);
}

enum edhs_axi_result edhs_axi_probe(uintptr_t base) {
    const bool known = edhs_axi_read32(base + EDHS_AXI_ID) == EDHS_AXI_ID_VALUE &&
                       EDHS_AXI_VERSION_MAP(edhs_axi_read32(base + EDHS_AXI_VERSION)) == 1;
    return known ? EDHS_AXI_OK : EDHS_AXI_NO_DEVICE;
}

enum edhs_axi_result edhs_axi_keygen(uintptr_t base, const uint8_t seed[32], bool protect,
                                     uint8_t public_key[32]) {
    if (!begin(base, EDHS_AXI_COMMAND_KEYGEN, protect)) return EDHS_AXI_TIMED_OUT;
    send(base, seed, 32);
    return finish(base, public_key, 32);
}

enum edhs_axi_result edhs_axi_sign(uintptr_t base, const uint8_t* message, size_t size, bool protect,
                                   uint8_t signature[64]) {
    if (!begin(base, EDHS_AXI_COMMAND_SIGN, protect)) return EDHS_AXI_TIMED_OUT;
    send_message(base, message, size);
    send_message(base, message, size);
    return finish(base, signature, 64);
}

enum edhs_axi_result edhs_axi_verify(uintptr_t base, const uint8_t signature[64],
                                     const uint8_t public_key[32], const uint8_t* message, size_t size) {
    if (!begin(base, EDHS_AXI_COMMAND_VERIFY, false)) return EDHS_AXI_TIMED_OUT;
    send(base, signature, 64);
    send(base, public_key, 32);
    send_message(base, message, size);
    return finish(base, NULL, 0);
}

enum edhs_axi_result edhs_axi_clear(uintptr_t base) {
    return begin(base, EDHS_AXI_COMMAND_CLEAR, false) ? finish(base, NULL, 0) : EDHS_AXI_TIMED_OUT;
}

uint32_t edhs_axi_cycles(uintptr_t base) { return edhs_axi_read32(base + EDHS_AXI_CYCLES); }
