// Sends a stream of bytes as a frame: a delimiter, the bytes and their CRC with escapes, a delimiter.
module frame_tx
    import link_pkg::*;
(
    input logic clk,
    input logic rst,

    // `first` begins a frame, even if the one before it was left unfinished.
    input  logic       valid,
    output logic       ready,
    input  logic [7:0] data,
    input  logic       first,
    input  logic       last,

    output logic       line_valid,
    input  logic       line_ready,
    output logic [7:0] line_data
);
    typedef enum logic [2:0] {Idle, Open, Plain, Escaped, Check, Close} state_e;

    state_e state_q;
    logic [7:0] byte_q;
    logic [31:0] crc_q;
    logic last_q;
    logic [2:0] checked_q;  // bytes of the CRC sent

    wire special = byte_q == Delimiter || byte_q == Escape;
    state_e after_byte;

    assign after_byte = !last_q ? Idle : checked_q == 3'd4 ? Close : Check;
    assign ready = state_q == Idle;
    assign line_valid = state_q != Idle && state_q != Check;

    always_comb begin
        unique case (state_q)
            Plain:   line_data = special ? Escape : byte_q;
            Escaped: line_data = byte_q == Delimiter ? EscapedDelimiter : EscapedEscape;
            default: line_data = Delimiter;
        endcase
    end

    always_ff @(posedge clk) begin
        unique case (state_q)
            Idle:
            if (valid) begin
                byte_q <= data;
                last_q <= last;
                checked_q <= '0;
                crc_q <= crc_update(first ? CrcInitial : crc_q, data);
                state_q <= first ? Open : Plain;
            end
            Open: if (line_ready) state_q <= Plain;
            Plain: if (line_ready) state_q <= special ? Escaped : after_byte;
            Escaped: if (line_ready) state_q <= after_byte;
            Check: begin
                {crc_q, byte_q} <= {8'h00, crc_q[31:8], ~crc_q[7:0]};
                checked_q <= checked_q + 3'd1;
                state_q <= Plain;
            end
            default: if (line_ready) state_q <= Idle;
        endcase
        if (rst) state_q <= Idle;
    end
endmodule
