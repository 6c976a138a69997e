// The division steps of Bernstein and Yang, one a cycle, for an inversion modulo p whose time depends on nothing.
//
// From delta = 1/2, f = p and g = x, a step is
//
//     delta > 0 and g odd:   (delta, f, g) <- (1 - delta, g, (g - f) / 2)
//     otherwise:             (delta, f, g) <- (1 + delta, f, (g + (g mod 2) * f) / 2)
//
// and for 0 <= x <= p, 590 steps leave g = 0 and f = ±gcd(p, x). A round of n steps also gathers the matrix for
// which 2^n * (f, g) after it is (u*f + v*g, q*f + r*g) before it. The field unit multiplies the rounds' matrices
// together, so only f and g need wide registers here; see gen/curve.py.
module edhs_inverter
    import edhs_isa_pkg::*;
(
    input logic         clk,
    input logic         clear,
    input logic         start,  // takes x
    input logic [254:0] x,
    input logic         round,  // the steps run in the next RoundSteps cycles

    input  logic [1:0]            index,  // u, v, q or r
    output logic [RoundSteps+1:0] entry   // plus 2^(RoundSteps + 1), which makes it positive
);
    typedef struct packed {
        logic active;
        logic odd;
        logic positive;  // delta is
    } step_t;

    // What a step adds to g, or to q or r, given f, u or v. Subtracting takes a carry as well.
    function automatic logic [64:0] addend(logic odd, logic positive, logic [64:0] other);
        return odd ? other ^ {65{positive}} : '0;
    endfunction

    function automatic logic swaps(step_t step);
        return step.active && step.odd && step.positive;
    endfunction

    // f and g are cut into parts, each a cycle behind the one below, so that a carry has a cycle to cross. The
    // halving sends one bit the other way: a part's lowest sum is the top bit that the part below needs just then.
    localparam int Parts = 4;
    localparam logic [255:0] Prime = (256'd1 << 255) - 256'd19;
    step_t steps[Parts];
    /* verilator lint_off UNUSEDSIGNAL */
    logic [64:0] sums[Parts];  // bit 0 is had sooner from `lowest_sums`
    /* verilator lint_on UNUSEDSIGNAL */
    logic lowest_sums[Parts];
    logic [255:0] first_g;

    logic [10:0] zeta_q;  // -(delta + 1/2), which is negative when delta is positive
    logic [$clog2(RoundSteps)-1:0] remaining_q;
    logic active_q;

    assign first_g = 256'(x);

    for (genvar i = 0; i < Parts; i++) begin : g_part
        localparam bit IsTop = i == Parts - 1;
        logic [63:0] f_q, g_q, g;
        logic carry;

        if (i == 0) begin : g_lowest
            assign steps[i] = '{active: active_q, odd: g_q[0], positive: zeta_q[10]};
            assign carry = swaps(steps[i]);
        end else begin : g_behind
            step_t step_q;
            always_ff @(posedge clk) {step_q, carry} <= clear ? '0 : {steps[i-1], sums[i-1][64]};
            assign steps[i] = step_q;
        end

        logic above_active, above_bit;
        assign above_active = !IsTop && steps[(i+1)%Parts].active;
        assign above_bit = lowest_sums[(i+1)%Parts];
        assign g = {above_active ? above_bit : g_q[63], g_q[62:0]};

        logic [64:0] other;
        assign other = addend(steps[i].odd, steps[i].positive, {f_q[63], f_q});
        assign sums[i] = {IsTop && g[63], g} + {IsTop && other[64], other[63:0]} + 65'(carry);
        assign lowest_sums[i] = g_q[0] ^ other[0] ^ carry;

        always_ff @(posedge clk) begin
            if (swaps(steps[i])) f_q <= g;
            if (steps[i].active) g_q <= sums[i][64:1];
            if (above_active) g_q[63] <= above_bit;
            if (start) g_q <= first_g[64*i+:64];
            if (start || clear) f_q <= Prime[64*i+:64];
            if (clear) g_q <= '0;
        end
    end

    always_ff @(posedge clk) begin
        if (active_q) begin
            zeta_q <= (swaps(steps[0]) ? ~zeta_q : zeta_q) - 11'd1;
            remaining_q <= remaining_q - 1'b1;
            active_q <= remaining_q != '0;
        end
        if (round) {active_q, remaining_q} <= {1'b1, $bits(remaining_q)'(RoundSteps - 1)};
        if (start || clear) zeta_q <= '1;
        if (clear) {active_q, remaining_q} <= '0;
    end

    // The matrix, by columns. In place of halving g's row, a step doubles f's.
    typedef logic [RoundSteps+1:0] entry_t;
    entry_t entries[4];

    for (genvar i = 0; i < 2; i++) begin : g_column
        entry_t upper_q, lower_q;

        always_ff @(posedge clk) begin
            if (active_q) begin
                upper_q <= (swaps(steps[0]) ? lower_q : upper_q) << 1;
                lower_q <= lower_q + entry_t'(addend(steps[0].odd, steps[0].positive, 65'(upper_q)))
                         + entry_t'(swaps(steps[0]));
            end
            if (round || clear) {upper_q, lower_q} <= {entry_t'(i == 0), entry_t'(i == 1)};
        end
        assign {entries[i], entries[2+i]} = {upper_q, lower_q};
    end

    assign entry = entries[index] ^ {1'b1, (RoundSteps + 1)'(0)};
endmodule
