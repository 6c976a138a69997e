// Bytes that are written once, read once in order, and then cleared. They may be secret, so each cycle without
// a push zeroes another unused address: nothing outlives `clear` by much more than Depth cycles.
module byte_buffer #(
    parameter int Depth   = 256,  // a power of two
    parameter int Trailer = 0     // this many of the last bytes are never read
) (
    input logic clk,
    input logic clear,

    input  logic       push,  // ignored when full
    input  logic [7:0] push_data,
    output logic       full,

    output logic       valid,
    input  logic       ready,
    output logic [7:0] data,
    output logic       empty
);
    localparam int Width = $clog2(Depth);

    logic [7:0] memory[Depth];
    logic [7:0] fetched_q;
    logic [Width:0] length_q, read_q;
    logic [Width-1:0] scrub_q = '0;  // not reset, so that it sweeps during a reset too
    logic [1:0] settled_q;  // a byte takes two cycles from `memory` to `data`

    wire store = push && !full;
    wire pop = valid && ready;

    assign full  = length_q[Width];
    assign empty = read_q + (Width + 1)'(Trailer) >= length_q;
    assign valid = settled_q[1];

    always_ff @(posedge clk) begin
        if (store || {1'b0, scrub_q} >= length_q) begin
            memory[store ? length_q[Width-1:0] : scrub_q] <= store ? push_data : 8'h00;
        end
        fetched_q <= memory[read_q[Width-1:0]];
    end

    always_ff @(posedge clk) begin
        data <= fetched_q;
        settled_q <= clear || pop || empty ? 2'b00 : {settled_q[0], 1'b1};
        if (store) length_q <= length_q + 1'b1;
        else scrub_q <= scrub_q + 1'b1;
        if (pop) read_q <= read_q + 1'b1;
        if (clear) begin
            length_q <= '0;
            read_q   <= '0;
        end
    end

`ifndef SYNTHESIS
    int swept_q;  // cycles without a push since bytes were last cleared
    always_ff @(posedge clk) begin
        swept_q <= clear && length_q != '0 ? 0 : swept_q + int'(!store && swept_q <= Depth);
        if (swept_q == Depth) begin
            for (int i = int'(length_q); i < Depth; i++) assert (memory[i] == 8'h00);
        end
    end
`endif
endmodule
