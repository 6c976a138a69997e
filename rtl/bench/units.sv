// The core's units side by side, so that one model serves all their benches. Each array is indexed by the
// parameter `Config`. Each kind of unit has its own clock, and rests while others run.
module units
    import edhs_isa_pkg::*;
(
    input logic         rst,
    input logic [255:0] operand,
    input logic         in_valid,
    input logic [7:0]   in_data,
    input logic         in_last,

    input  logic [2:0]   field_clk,
    input  opcode_e      op,
    input  register_t    dst,
    input  logic [2:0]   variant,  // twice, and the two signs, of (r0 ± r1) * (r2 ± r3)
    input  register_t    x_pair,   // in place of r0
    input  register_t    y_pair,   // in place of r2
    input  logic         same,     // both factors are the first
    output logic [3:0]   load_lanes[3],
    output logic [255:0] load_data[3],

    input  logic       hash_clk,
    input  logic       finish,
    input  logic [5:0] digest_index,
    output logic       hash_ready,
    output logic       hash_busy,
    output logic [7:0] digest_byte,

    input  logic [2:0]   scalar_clk,
    input  logic         add,
    input  logic         multiply,
    output logic         scalar_ready[3],
    output logic         scalar_busy[3],
    output logic         in_range[3],
    output logic [252:0] scalar[3],

    input  logic [2:0]   halver_clk,
    input  logic         halve,
    output logic         halver_busy[3],
    output logic [127:0] rho[3],
    output logic [127:0] tau[3],

    input  logic                  inverter_clk,
    input  logic                  invert,
    input  logic                  divide,
    input  logic [1:0]            entry_index,
    output logic [RoundSteps+1:0] entry
);
    operands_t operands;
    assign operands = '{
        twice: variant[2],
        dst: dst,
        a: x_pair,
        b: x_pair + 7'd1,
        c: same ? x_pair : y_pair,
        d: op == OpLoad ? dst : (same ? x_pair : y_pair) + 7'd1,
        negate_b: variant[0],
        negate_d: same ? variant[0] : variant[1],
        default: '0
    };

    edhs_field_small u_small (
        .clk(field_clk[0]), .rst, .op, .operands, .store_data(operand),
        .load_lanes(load_lanes[0]), .load_data(load_data[0])
    );
    edhs_field_fast u_fast (
        .clk(field_clk[1]), .rst, .op, .operands, .store_data(operand),
        .load_lanes(load_lanes[1]), .load_data(load_data[1])
    );
    edhs_field_medium u_medium (
        .clk(field_clk[2]), .rst, .op, .operands, .store_data(operand),
        .load_lanes(load_lanes[2]), .load_data(load_data[2])
    );

    edhs_sha512 u_hash (
        .clk(hash_clk), .init(rst), .in_valid, .in_ready(hash_ready), .in_data, .finish, .busy(hash_busy),
        .digest_index, .digest_byte
    );

    edhs_inverter u_inverter (
        .clk(inverter_clk), .clear(rst), .start(invert), .x(operand[254:0]), .round(divide), .index(entry_index), .entry
    );

    for (genvar i = 0; i < 3; i++) begin : g_config
        edhs_scalar #(.DigitBits(i == 0 ? 2 : 4), .StepCycles(i == 0 ? 2 : i == 1 ? 1 : 3)) u_scalar (
            .clk(scalar_clk[i]), .clear(rst), .add, .multiply, .operand, .in_valid, .in_ready(scalar_ready[i]),
            .in_data, .in_last, .busy(scalar_busy[i]), .value(scalar[i]), .in_range(in_range[i])
        );
        edhs_halver #(.AdderCycles(i == 0 ? 4 : i == 1 ? 1 : 3)) u_halver (
            .clk(halver_clk[i]), .clear(rst), .start(halve), .scalar(operand[252:0]), .busy(halver_busy[i]),
            .rho(rho[i]), .tau(tau[i])
        );
    end
endmodule
