// Where the generator's files are, seen from the directory in which the tool runs.
`ifndef EDHS_GENERATED
`define EDHS_GENERATED "build/generated"
`endif

// A block RAM that holds one of the generator's files. `data` follows `address` by one enabled cycle.
module edhs_rom #(
    parameter int Width = 64,
    parameter int Depth = 128,
    parameter     File  = ""
) (
    input  logic                     clk,
    input  logic                     enable,
    input  logic [$clog2(Depth)-1:0] address,
    output logic [Width-1:0]         data
);
    (* rom_style = "block" *) logic [Width-1:0] words[Depth];

    initial $readmemh({`EDHS_GENERATED, "/", File}, words);

    always_ff @(posedge clk) if (enable) data <= words[address];
endmodule
