// Finds half-size scalars: for k below l, rho and tau with rho = tau * k modulo l, 0 <= rho < 2^127 and
// 0 < |tau| < 2^126. Its time depends on k, which in a verification is public.
//
// This is Euclid's algorithm on (l, k), stopped at the first remainder below 2^127. Each row keeps r = t * k modulo
// l, and r0 * |t1| + r1 * |t0| = l, so r0 >= 2^127 bounds tau. Division is by shifting and subtracting, a bit at a
// time: more steps than with approximate quotients, but no barrel shifter, and they pass while the points are decoded.
module edhs_halver
    import edhs_isa_pkg::*;
#(
    parameter int AdderCycles = 1
) (
    input  logic         clk,
    input  logic         clear,
    input  logic         start,
    input  logic [252:0] scalar,
    output logic         busy,
    output logic [127:0] rho,
    output logic [127:0] tau   // in two's complement
);
    typedef enum logic [2:0] {Idle, Test, Align, Divide, Swap} state_e;
    state_e state_q;
    logic [253:0] r0_q, r1_q;
    logic [127:0] t0_q, t1_q, t_difference;
    logic [254:0] r_difference;
    logic [6:0] shift_q;  // how far row 1 stands shifted to the left
    logic [AdderCycles:0] phase_q;  // one-hot; in the last phase the differences and `fits_q` are settled
    logic fits_q, settled;

    edhs_adder #(.Width(255), .Chunks(AdderCycles)) u_r (
        .clk, .a({1'b0, r0_q}), .b(~{1'b0, r1_q}), .carry_in(1'b1), .sum(r_difference)
    );
    edhs_adder #(.Width(128), .Chunks((AdderCycles + 1) / 2)) u_t (
        .clk, .a(t0_q), .b(~t1_q), .carry_in(1'b1), .sum(t_difference)
    );

    assign settled = phase_q[AdderCycles];
    assign busy = state_q != Idle;
    assign rho = r1_q[127:0];
    assign tau = t1_q;

    always_ff @(posedge clk) begin
        fits_q  <= !r_difference[254];
        phase_q <= {phase_q[AdderCycles-1:0], state_q == Test || settled};
        if (state_q == Idle || state_q == Swap) phase_q <= '0;
        if (state_q == Test) state_q <= r1_q[253:127] == '0 ? Idle : Align;

        if (settled) begin
            if (state_q == Align && fits_q) begin
                r1_q <= r1_q << 1;
                t1_q <= t1_q << 1;
                shift_q <= shift_q + 7'd1;
            end else if (shift_q != '0) begin
                r1_q <= r1_q >> 1;
                t1_q <= $signed(t1_q) >>> 1;
                shift_q <= shift_q - 7'd1;
                state_q <= Divide;
            end else begin
                state_q <= Swap;
            end
            if (state_q == Divide && fits_q) {r0_q, t0_q} <= {r_difference[253:0], t_difference};
        end

        if (state_q == Swap) begin
            {r0_q, r1_q, t0_q, t1_q} <= {r1_q, r0_q, t1_q, t0_q};
            state_q <= Test;
        end

        if (start || clear) begin
            r0_q <= {2'b01, 252'(OrderTail)};
            r1_q <= clear ? '0 : 254'(scalar);
            t0_q <= 128'd0;
            t1_q <= 128'd1;
            {shift_q, phase_q} <= '0;
            state_q <= clear ? Idle : Test;
        end
    end
endmodule
