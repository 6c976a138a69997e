// A wide adder whose carry chain is cut by registers into `Chunks` pieces. `sum` is right in the Chunks-th cycle
// for which the inputs have held still.
module edhs_adder #(
    parameter int Width  = 256,
    parameter int Chunks = 1
) (
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic             clk,  // one chunk needs none
    /* verilator lint_on UNUSEDSIGNAL */
    input  logic [Width-1:0] a,
    input  logic [Width-1:0] b,
    input  logic             carry_in,
    output logic [Width-1:0] sum
);
    logic carry[Chunks];
    assign carry[0] = carry_in;

    for (genvar i = 0; i < Chunks; i++) begin : g_chunk
        localparam int Low = Width * i / Chunks;
        localparam int Size = Width * (i + 1) / Chunks - Low;

        if (i == Chunks - 1) begin : g_last
            assign sum[Low+:Size] = a[Low+:Size] + b[Low+:Size] + Size'(carry[i]);
        end else begin : g_inner
            logic carry_d, carry_q;
            assign {carry_d, sum[Low+:Size]} = {1'b0, a[Low+:Size]} + {1'b0, b[Low+:Size]} + (Size + 1)'(carry[i]);
            always_ff @(posedge clk) carry_q <= carry_d;
            assign carry[i+1] = carry_q;
        end
    end
endmodule
