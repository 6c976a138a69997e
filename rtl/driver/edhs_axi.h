// A polling driver for edhs_axi, in freestanding C99. It keeps no state; one caller at a time may use a
// device.
#ifndef EDHS_AXI_H
#define EDHS_AXI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Only EDHS_AXI_OK means valid or done: compare with it. The first five are the device's outcomes.
enum edhs_axi_result {
    EDHS_AXI_OK = 0,
    EDHS_AXI_INVALID = 1,
    EDHS_AXI_NO_KEY = 2,
    EDHS_AXI_MESSAGE_CHANGED = 3,  // The message changed in memory while it was being signed.
    EDHS_AXI_CANCELLED = 4,
    EDHS_AXI_WAS_RESET = 8,  // The device was reset during the command, and has lost its key.
    EDHS_AXI_TIMED_OUT = 9,
    EDHS_AXI_NO_DEVICE = 10  // Another device is at that address, or another version of this one.
};

// `base` is the address of the registers, mapped as device memory. Every command first cancels one that was
// left running, and writes its output only with EDHS_AXI_OK. `protect` needs a generator on the entropy
// input: without one, a write may end in a bus error.
enum edhs_axi_result edhs_axi_probe(uintptr_t base);
enum edhs_axi_result edhs_axi_keygen(uintptr_t base, const uint8_t seed[32], bool protect,
                                     uint8_t public_key[32]);
enum edhs_axi_result edhs_axi_sign(uintptr_t base, const uint8_t* message, size_t size, bool protect,
                                   uint8_t signature[64]);
enum edhs_axi_result edhs_axi_verify(uintptr_t base, const uint8_t signature[64],
                                     const uint8_t public_key[32], const uint8_t* message, size_t size);
enum edhs_axi_result edhs_axi_clear(uintptr_t base);

// The device's count for the last command.
uint32_t edhs_axi_cycles(uintptr_t base);

// With this defined, the platform supplies the three accesses. Otherwise they are volatile loads and stores.
#ifdef EDHS_AXI_CUSTOM_IO
uint32_t edhs_axi_read32(uintptr_t address);
void edhs_axi_write32(uintptr_t address, uint32_t value);
void edhs_axi_write8(uintptr_t address, uint8_t value);
#endif

#ifdef __cplusplus
}
#endif

#endif
