// Collects a frame, and holds it if it is whole: escapes well formed, 6 to 256 bytes, the CRC right. Any other
// is dropped at its closing delimiter, so nothing of a damaged frame ever reaches the core.
module frame_rx
    import link_pkg::*;
(
    input logic clk,
    input logic rst,

    input logic       line_valid,
    input logic [7:0] line_data,  // holds for a cycle more

    // A frame is held until `drop`, or until the first byte of the next one arrives.
    output logic held,
    input  logic drop,

    // The frame without its CRC.
    output logic       valid,
    input  logic       ready,
    output logic [7:0] data,
    output logic       empty
);
    logic arrived_q;  // a byte is looked at a cycle late, once it has displaced a held frame
    logic escaped_q, damaged_q, push_q, full;
    logic [2:0] count_q;  // stops at 6
    logic [7:0] byte_q;
    logic [31:0] crc_q;

    wire closing = arrived_q && line_data == Delimiter;
    wire whole = !escaped_q && !damaged_q && count_q == 3'd6 && crc_q == CrcResidue;
    wire restart = rst || drop || (held && line_valid) || (closing && !whole);

    byte_buffer #(
        .Depth  (256),
        .Trailer(4)
    ) buffer (
        .clear(restart),
        .push(push_q),
        .push_data(byte_q),
        .*
    );

    always_ff @(posedge clk) begin
        arrived_q <= line_valid;
        push_q <= 1'b0;
        if (closing) begin
            held <= 1'b1;
        end else if (arrived_q && escaped_q) begin
            escaped_q <= 1'b0;
            push_q <= 1'b1;
            byte_q <= line_data == EscapedDelimiter ? Delimiter : Escape;
            if (line_data != EscapedDelimiter && line_data != EscapedEscape) damaged_q <= 1'b1;
        end else if (arrived_q) begin
            escaped_q <= line_data == Escape;
            push_q <= line_data != Escape;
            byte_q <= line_data;
        end
        if (push_q) begin
            crc_q <= crc_update(crc_q, byte_q);
            if (count_q != 3'd6) count_q <= count_q + 3'd1;
            if (full) damaged_q <= 1'b1;
        end
        if (restart) begin
            {held, escaped_q, damaged_q, push_q, count_q, byte_q} <= '0;
            crc_q <= CrcInitial;
        end
    end
endmodule
