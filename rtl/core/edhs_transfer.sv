// The transfer register X, through which values pass between the field unit, the scalar unit and the byte streams,
// with the one-bit flag F and the tests and bit operations of encoding and decoding.
module edhs_transfer
    import edhs_isa_pkg::*;
(
    input logic    clk,
    input logic    clear,
    input opcode_e op,

    input logic [3:0]   load_lanes,
    input logic [255:0] load_data,
    input logic         shift,       // by a byte, towards the low end
    input logic [7:0]   shift_in,
    input logic [252:0] scalar,
    input logic         scalar_in_range,
    input logic [RoundSteps+1:0] entry,

    output logic [255:0] value,
    output logic         flag
);
    // A product is below 2^255 + 2^77. So if it is p or more, the reduced value is the low 80 bits of X + 19.
    // The comparison gathers 256 bits and steers as many, so it has a cycle to itself.
    logic at_least_p, at_least_p_q;
    assign at_least_p = value[255] || (&value[254:5] && value[4:0] >= 5'd13);
    always_ff @(posedge clk) at_least_p_q <= at_least_p;

    always_ff @(posedge clk) begin
        for (int lane = 0; lane < 4; lane++) if (load_lanes[lane]) value[64*lane+:64] <= load_data[64*lane+:64];
        if (shift) value <= {shift_in, value[255:8]};

        case (op)
            OpCanonical: begin
                if (at_least_p_q) value <= {176'b0, value[79:0] + 80'd19};
                flag <= at_least_p_q;
            end
            OpClamp: {value[255:254], value[2:0]} <= 5'b01_000;
            OpTakeSign: {flag, value[255]} <= {value[255], 1'b0};
            OpTakeParity: flag <= value[0];
            OpTakeZero: flag <= value == '0;
            OpTakeInRange: flag <= scalar_in_range;
            OpPutSign: value[255] <= flag;
            OpPutFlag: value <= 256'(flag);
            OpPutScalar: value <= 256'(scalar);
            OpPutEntry: value <= 256'(entry);
            default: ;
        endcase

        if (clear) {value, flag} <= '0;
    end

`ifndef SYNTHESIS
    compared_in_time: assert property (@(posedge clk) clear || op != OpCanonical || $stable(value));
`endif
endmodule
