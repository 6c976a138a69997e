// The registers of edhs_axi, version 1. docs/interfaces.md describes them.
#ifndef EDHS_AXI_REGS_H
#define EDHS_AXI_REGS_H

// Offsets in bytes.
#define EDHS_AXI_ID 0x00U
#define EDHS_AXI_VERSION 0x04U
#define EDHS_AXI_STATUS 0x08U
#define EDHS_AXI_CYCLES 0x0cU
#define EDHS_AXI_COMMAND 0x10U
#define EDHS_AXI_INPUT 0x14U
#define EDHS_AXI_END 0x18U
#define EDHS_AXI_CANCEL 0x1cU
#define EDHS_AXI_ACK 0x20U
#define EDHS_AXI_RESULT 0x40U

#define EDHS_AXI_ID_VALUE 0x73686465U

#define EDHS_AXI_VERSION_MAP(word) ((word)&0xffU)
#define EDHS_AXI_VERSION_CONFIG(word) ((word) >> 8 & 3U)

#define EDHS_AXI_STATUS_BUSY 0x1U
#define EDHS_AXI_STATUS_DONE 0x2U
#define EDHS_AXI_STATUS_KEY_LOADED 0x4U
#define EDHS_AXI_STATUS_OUTCOME(word) ((word) >> 4 & 7U)

#define EDHS_AXI_COMMAND_KEYGEN 0U
#define EDHS_AXI_COMMAND_SIGN 1U
#define EDHS_AXI_COMMAND_VERIFY 2U
#define EDHS_AXI_COMMAND_CLEAR 3U
#define EDHS_AXI_COMMAND_PROTECT 4U

#endif
