// Moves a string of bytes, one a cycle, from one source to any of the hashes, the transfer register, the scalar
// unit and the host.
module edhs_mover
    import edhs_isa_pkg::*;
(
    input  logic  clk,
    input  logic  clear,
    input  logic  start,
    input  move_t move,
    input  logic  mute,      // keeps the core's three streams still
    output logic  busy,
    output logic  external,  // the move uses one of the core's three streams
    output logic  waiting,   // and only that stream holds it up
    output logic  mismatch,  // a comparing move met a byte that differs

    input  logic       in_valid,
    output logic       in_ready,
    input  logic [7:0] in_data,
    input  logic       in_end,
    output logic       out_valid,
    input  logic       out_ready,
    output logic [7:0] out_data,
    input  logic       entropy_valid,
    output logic       entropy_ready,
    input  logic [7:0] entropy_data,

    output logic [7:0] data,
    output logic [1:0] hash_valid,
    input  logic [1:0] hash_ready,
    output logic [5:0] digest_index,
    input  logic [7:0] digest_bytes[2],
    output logic       transfer_shift,
    input  logic [7:0] transfer_byte,
    output logic       scalar_valid,
    input  logic       scalar_ready,
    output logic [7:0] digest_byte,  // `data` again, without the other sources in its path
    output logic       scalar_last
);
    move_t move_q;
    logic [5:0] remaining_q;  // bytes after the present one
    logic digest_valid_q;
    logic from_host, from_entropy, to_scalar, source_valid, hashes_ready, offered, moving;

    assign from_host = move_q.source == FromHost || move_q.source == FromMessage;
    assign from_entropy = move_q.source == FromEntropy;
    assign to_scalar = move_q.source == FromDigestDown;

    always_comb begin
        unique case (move_q.source)
            FromHost, FromMessage: {source_valid, data} = {in_valid && !in_end, in_data};
            FromEntropy: {source_valid, data} = {entropy_valid, entropy_data};
            FromTransfer: {source_valid, data} = {1'b1, transfer_byte};
            default: {source_valid, data} = {digest_valid_q, digest_byte};
        endcase
    end

    assign hashes_ready = (move_q.to_hashes & ~hash_ready) == '0;
    assign offered = busy && source_valid && hashes_ready && (out_ready || !move_q.to_host);
    assign moving = offered && (scalar_ready || !to_scalar);

    assign in_ready = busy && !mute && from_host && hashes_ready;
    assign entropy_ready = busy && !mute && from_entropy && hashes_ready;
    assign out_valid = busy && !mute && move_q.to_host;
    assign out_data = out_valid ? transfer_byte : '0;
    assign external = busy && (from_host || from_entropy || move_q.to_host);
    assign waiting = (in_ready && !in_valid) || (entropy_ready && !entropy_valid) || (out_valid && !out_ready);

    // A move to the scalar unit has no other sink, so the wide enables need not wait for its ready.
    assign hash_valid = {2{offered}} & move_q.to_hashes;
    assign transfer_shift = offered && move_q.to_transfer;
    assign scalar_valid = busy && to_scalar && digest_valid_q;
    assign scalar_last = remaining_q == '0;
    assign mismatch = transfer_shift && move_q.compare && digest_byte != transfer_byte;

    always_ff @(posedge clk) begin
        if (moving) remaining_q <= remaining_q - 6'd1;
        if (move_q.source == FromMessage ? in_valid && in_ready && in_end : moving && remaining_q == '0) busy <= 1'b0;

        // A digest is read one byte ahead, which keeps the wide multiplexer off the paths above.
        if (busy && move_q.source >= FromDigestLow && (moving || !digest_valid_q)) begin
            digest_byte <= digest_bytes[move_q.digest];
            digest_index <= to_scalar ? digest_index - 6'd1 : digest_index + 6'd1;
            digest_valid_q <= 1'b1;
        end

        if (start) begin
            {busy, move_q, digest_valid_q} <= {1'b1, move, 1'b0};
            remaining_q  <= move.source == FromDigestDown ? 6'd63 : 6'd31;
            digest_index <= move.source == FromDigestDown ? 6'd63 : move.source == FromDigestHigh ? 6'd32 : 6'd0;
        end
        if (clear) {busy, move_q, remaining_q, digest_index, digest_valid_q, digest_byte} <= '0;
    end
endmodule
