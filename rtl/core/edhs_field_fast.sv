// The field unit of `fast`: registers, table ROM and multiplier, all 256 bits wide.
//
// It takes an operation in every cycle. One that is issued in cycle t reads its operands in t + 1 and, if it is a
// product, writes it in t + 6, so that an operation issued in t + 6 can use it. A store writes at once, and must
// not meet a product. gen/machine.py holds the same figures.
module edhs_field_fast
    import edhs_isa_pkg::*;
(
    input logic      clk,
    input logic      rst,
    input opcode_e   op,
    input operands_t operands,

    input  logic [255:0] store_data,
    output logic [3:0]   load_lanes,  // which 64-bit lanes of `load_data` are valid
    output logic [255:0] load_data
);
    localparam int Latency = 6;

    (* ram_style = "distributed" *) logic [255:0] registers[128];
    logic [255:0] table_entry, d, product;
    logic [257:0] x_q, y_q;
    logic multiplying, reading, twice_q, loading_q;
    logic [Latency-1:0] valid_q;
    register_t [Latency-2:0] dst_q;
    /* verilator lint_off UNUSEDSIGNAL */
    operands_t issued_q;  // the ROM keeps its own copy of the address
    /* verilator lint_on UNUSEDSIGNAL */

    function automatic logic [257:0] factor(logic [255:0] first, logic [255:0] second, logic negate);
        return 258'(first) + (258'(second) ^ {258{negate}}) + (negate ? FourP + 258'd1 : '0);
    endfunction

    assign multiplying = op == OpMultiply || op == OpSquare;
    assign reading = multiplying || op == OpLoad;

    edhs_rom #(.Width(256), .Depth(4096), .File("table-256.hex")) u_table (
        .clk, .enable(reading), .address(operands.table_address), .data(table_entry)
    );
    edhs_karatsuba u_multiplier (.clk, .x(x_q), .y(y_q), .twice(twice_q), .product);

    assign d = issued_q.d_from_table ? table_entry : registers[issued_q.d];
    assign load_data = d;
    assign load_lanes = {4{loading_q}};

    always_ff @(posedge clk) begin
        if (reading) issued_q <= operands;
        if (valid_q[0]) begin
            x_q <= factor(registers[issued_q.a], registers[issued_q.b], issued_q.negate_b);
            y_q <= factor(registers[issued_q.c], d, issued_q.negate_d);
        end
        twice_q <= issued_q.twice;
        dst_q <= {dst_q[Latency-3:0], issued_q.dst};
        valid_q <= rst ? '0 : {valid_q[Latency-2:0], multiplying};
        loading_q <= !rst && op == OpLoad;
    end

    logic storing, writing;
    assign storing = op == OpStore;
    assign writing = valid_q[Latency-1];
    always_ff @(posedge clk) begin
        if (storing || writing) registers[writing ? dst_q[Latency-2] : operands.dst] <= writing ? product : store_data;
    end

`ifndef SYNTHESIS
    one_writer: assert property (@(posedge clk) rst || !(storing && writing));
`endif
endmodule
