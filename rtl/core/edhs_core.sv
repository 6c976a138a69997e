// The Ed25519 core: key generation, signing and verification. edhs_pkg says what each command reads and writes.
//
// Every stream moves one item in each cycle in which its valid and its ready are both high. No output depends
// on an input within a cycle, and the host may stall, or withdraw a valid, at any time.
module edhs_core
    import edhs_pkg::*;
#(
    // 1: `fast`, a pipelined Karatsuba multiplier. 0: `small`, a 64-bit schoolbook multiplier.
    parameter bit Fast = 1'b1
) (
    input logic clk,
    // Synchronous; one cycle is enough. The core then erases its memory, which takes under 1,000 cycles, with
    // `cmd_ready` low and no `done` at the end.
    input logic rst,

    // `cmd_ready` is high when the core is idle. `cmd_protect` asks for the protected mode, which applies to
    // CmdKeygen and CmdSign.
    input  logic     cmd_valid,
    output logic     cmd_ready,
    input  command_e cmd,
    input  logic     cmd_protect,
    // A pulse ends the running command with StatusAborted as soon as it next needs one of the three streams
    // below; a command that needs none any more ends as usual. A cancelled CmdKeygen leaves no key, and any
    // other command leaves the key as it was. Ignored when idle.
    input  logic     cancel,

    // A beat with `in_end` ends a message and carries no byte. Outside a message such a beat is dropped.
    input  logic       in_valid,
    output logic       in_ready,
    input  logic [7:0] in_data,
    input  logic       in_end,

    // `out_data` is zero unless `out_valid` is high.
    output logic       out_valid,
    input  logic       out_ready,
    output logic [7:0] out_data,

    // Random bytes, at most 128 for a command, taken in the protected mode only. Poor entropy weakens the
    // protection against side channels, never the signatures.
    input  logic       entropy_valid,
    output logic       entropy_ready,
    input  logic [7:0] entropy_data,

    // `done` is high for one cycle at the end of each command, after its last output byte. `status` and
    // `cycles` hold from then until the next command is taken. `cycles` leaves out the time spent waiting on
    // the three streams, so it does not depend on the host's speed; it stops at 2^32 - 1.
    output logic        done,
    output status_e     status,
    output logic [31:0] cycles,
    output logic        key_loaded
);
endmodule
