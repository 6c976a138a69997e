// The Ed25519 core: key generation, signing and verification. edhs_pkg says what each command reads and writes.
//
// Every stream moves one item in each cycle in which its valid and its ready are both high. No output depends
// on an input within a cycle, and the host may stall, or withdraw a valid, at any time.
module edhs_core
    import edhs_pkg::*;
    import edhs_isa_pkg::*;
    import edhs_program_pkg::*;
#(
    // `Config` is 0 for `small`, 1 for `fast` or 2 for `medium`. `Fast` is another way to pick one of the first two.
    /* verilator lint_off UNUSEDPARAM */
    parameter bit Fast = 1'b1,
    /* verilator lint_on UNUSEDPARAM */
    parameter int Config = int'(Fast)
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
    localparam bit IsFast = Config == ConfigFast, IsSmall = Config == ConfigSmall;
    localparam program_t Program = IsFast ? FastProgram : IsSmall ? SmallProgram : MediumProgram;
    localparam int Depth = IsFast ? FastDepth : IsSmall ? SmallDepth : MediumDepth;

    opcode_e   op;
    operands_t operands;
    move_t     move;
    units_t    busy;
    logic flag, mismatch, external, waiting;

    // Commands. `erase_q` resets every unit and then starts the program that wipes the registers.
    command_e command_q;
    logic erase_q, start_q, running_q, silent_q, failed_q, cancel_q;
    logic accepting, refusing, aborting, stopping;
    logic [$clog2(Depth)-1:0] entry_q;

    assign cmd_ready = !running_q;
    assign accepting = cmd_valid && cmd_ready;
    assign refusing = cmd == CmdSign && !key_loaded;
    assign aborting = cancel_q && external;
    assign stopping = op == OpStop || (op == OpStopIfFailed && failed_q) || aborting;

    function automatic int entry_of(command_e command, logic protect);
        unique case (command)
            CmdKeygen: return protect ? Program.keygen_protected : Program.keygen;
            CmdSign: return protect ? Program.sign_protected : Program.sign;
            CmdVerify: return Program.verify;
            default: return Program.wipe;
        endcase
    endfunction

    always_ff @(posedge clk) begin
        {done, erase_q, start_q} <= {2'b0, erase_q};
        if (cancel) cancel_q <= 1'b1;
        if (running_q && !silent_q && !waiting && cycles != '1) cycles <= cycles + 32'd1;
        if (mismatch || (op == OpRequireSet && !flag) || (op == OpRequireClear && flag)) failed_q <= 1'b1;

        if (stopping && !erase_q) begin
            {running_q, done} <= {1'b0, !silent_q};
            if (aborting) status <= StatusAborted;
            else if (failed_q) status <= command_q == CmdSign ? StatusMessageChanged : StatusInvalid;
            else status <= StatusOk;
            if (command_q == CmdKeygen && !aborting) key_loaded <= 1'b1;
        end

        if (accepting) begin
            command_q <= cmd;
            entry_q <= $bits(entry_q)'(entry_of(cmd, cmd_protect));
            {cycles, failed_q, cancel_q, silent_q} <= '0;
            if (cmd == CmdKeygen || cmd == CmdClear) key_loaded <= 1'b0;
            if (refusing) {done, status} <= {1'b1, StatusNoKey};
            else {running_q, erase_q, start_q} <= {1'b1, cmd == CmdClear, cmd != CmdClear};
        end

        if (erase_q) failed_q <= 1'b0;
        if (rst) begin
            {running_q, erase_q, silent_q} <= '1;
            {start_q, done, cycles, key_loaded, cancel_q} <= '0;
            command_q <= CmdClear;
            entry_q <= $bits(entry_q)'(Program.wipe);
            status <= StatusOk;
        end
    end

    // The datapath.
    logic [255:0] transfer, load_data;
    logic [252:0] scalar, comb_q;
    logic [127:0] rho, tau;
    logic [RoundSteps+1:0] matrix_entry;
    logic [7:0] data, digest_byte, digest_bytes[2];
    logic [5:0] digest_index;
    logic [3:0] load_lanes;
    logic [1:0] hash_valid, hash_ready, hash_busy;
    logic transfer_shift, scalar_valid, scalar_ready, scalar_last, scalar_in_range;
    logic mover_busy, scalar_busy, halver_busy, multiply_digest;

    assign multiply_digest = op == OpMove && move.source == FromDigestDown;
    assign busy = '{
        halver: halver_busy || op == OpHalve,
        scalar: scalar_busy || op == OpScalarAdd || multiply_digest,
        hashes: hash_busy != '0 || op == OpHashFinish,
        mover: mover_busy || op == OpMove
    };

    edhs_sequencer #(.Depth(Depth), .File({"program-", 8'("0" + Config), ".hex"})) u_sequencer (
        .clk, .flush(rst || erase_q || stopping), .start(start_q && !rst), .entry(entry_q), .busy,
        .comb(comb_q), .rho, .tau, .op, .operands, .move
    );

    if (IsFast) begin : g_fast
        edhs_field_fast u_field (.clk, .rst(erase_q), .op, .operands, .store_data(transfer), .load_lanes, .load_data);
    end else if (Config == ConfigMedium) begin : g_medium
        edhs_field_medium u_field (.clk, .rst(erase_q), .op, .operands, .store_data(transfer), .load_lanes, .load_data);
    end else begin : g_small
        edhs_field_small u_field (.clk, .rst(erase_q), .op, .operands, .store_data(transfer), .load_lanes, .load_data);
    end

    edhs_transfer u_transfer (
        .clk, .clear(erase_q), .op, .load_lanes, .load_data, .shift(transfer_shift), .shift_in(data),
        .scalar, .scalar_in_range, .entry(matrix_entry), .value(transfer), .flag
    );

    edhs_mover u_mover (
        .clk, .clear(rst || erase_q || aborting), .start(op == OpMove), .move, .busy(mover_busy),
        .mute(cancel_q), .external, .waiting, .mismatch,
        .in_valid, .in_ready, .in_data, .in_end, .out_valid, .out_ready, .out_data,
        .entropy_valid, .entropy_ready, .entropy_data,
        .data, .hash_valid, .hash_ready, .digest_index, .digest_bytes, .digest_byte,
        .transfer_shift, .transfer_byte(transfer[7:0]), .scalar_valid, .scalar_ready, .scalar_last
    );

    // Signing's second pass feeds both hashes: the challenge, and the nonce over again as a check.
    for (genvar i = 0; i < 2; i++) begin : g_hash
        logic init_q;  // registered, since it resets 2,000 flip-flops
        always_ff @(posedge clk) init_q <= erase_q || (op == OpHashInit && move.to_hashes[i]);

        edhs_sha512 u_hash (
            .clk, .init(init_q), .in_valid(hash_valid[i]), .in_ready(hash_ready[i]), .in_data(data),
            .finish(op == OpHashFinish && move.to_hashes[i]), .busy(hash_busy[i]),
            .digest_index, .digest_byte(digest_bytes[i])
        );
    end

    edhs_scalar #(.DigitBits(IsSmall ? 2 : 4), .StepCycles(IsFast ? 1 : IsSmall ? 2 : 3)) u_scalar (
        .clk, .clear(erase_q || op == OpScalarClear), .add(op == OpScalarAdd), .multiply(multiply_digest),
        .operand(transfer), .in_valid(scalar_valid), .in_ready(scalar_ready), .in_data(digest_byte),
        .in_last(scalar_last), .busy(scalar_busy), .value(scalar), .in_range(scalar_in_range)
    );

    edhs_halver #(.AdderCycles(IsFast ? 1 : IsSmall ? 4 : 3)) u_halver (
        .clk, .clear(erase_q), .start(op == OpHalve), .scalar, .busy(halver_busy), .rho, .tau
    );

    if (IsSmall) begin : g_no_inverter
        assign matrix_entry = '0;
    end else begin : g_inverter
        edhs_inverter u_inverter (
            .clk, .clear(erase_q), .start(op == OpInvert), .x(transfer[254:0]), .round(op == OpDivide),
            .index(operands.b[1:0]), .entry(matrix_entry)
        );
    end

    always_ff @(posedge clk) begin
        if (op == OpSetComb) comb_q <= scalar;
        if (erase_q) comb_q <= '0;
    end

`ifndef SYNTHESIS
    // The halver is the one unit whose time depends on its input, so it must never see a secret.
    halves_no_secret: assert property (@(posedge clk) rst || erase_q || op != OpHalve || command_q == CmdVerify);
    no_output_after_failure: assert property (@(posedge clk) rst || !(out_valid && failed_q));
`endif
endmodule
