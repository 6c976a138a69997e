// Arithmetic modulo the group order l = 2^252 + c, in a time that depends on no operand.
//
// Every operation is made of one step. Write the accumulator, shifted by a digit or not, as q * 2^252 + low.
// Since 2^252 = -c modulo l, a step replaces it by low - q * c + digit * operand. Horner's rule over the digits of
// a multiplier then gives a product; reducing a hash is multiplying it by 1.
//
// Two steps with digit 0 finish. The first leaves a value between -2^135 and l, and the second, taken only if that
// is negative, has q = -1 and so adds l.
module edhs_scalar
    import edhs_isa_pkg::*;
#(
    parameter int DigitBits  = 4,  // 2 or 4
    parameter int StepCycles = 1   // 1 to 3
) (
    input logic clk,
    input logic clear,     // value <- 0
    input logic add,       // value <- value + operand
    input logic multiply,  // value <- operand * the bytes that follow, for an operand below l

    input logic [255:0] operand,  // held while `busy`

    // The multiplier, most significant byte first. A byte is held until it is taken.
    input  logic       in_valid,
    output logic       in_ready,
    input  logic [7:0] in_data,
    input  logic       in_last,

    output logic         busy,
    output logic [252:0] value,
    output logic         in_range  // after `clear` and `add`: the operand was below l
);
    // The accumulator is signed and stays below 18 * 2^252; q is at most 2^(2 * DigitBits), or 17.
    localparam int Width = 258;
    localparam int QuotientBits = 2 * DigitBits + 2;
    localparam int HalfBits = QuotientBits / 2;
    localparam int Terms = DigitBits + 3;
    typedef logic [Width-1:0] wide_t;

    typedef enum logic [2:0] {Idle, Add, Multiply, Fold, Correct} state_e;
    state_e state_q;
    wide_t  accumulator_q, sum;
    logic [DigitBits-1:0] digit_q;
    logic [2:0] bits_used_q;  // of the byte on `in_data`
    logic [1:0] settling_q;  // a bit for each cycle that the step still needs after this one
    logic shift_q, last_q, step_q, quotient_zero_q, quotient_one_q;

    // A step is set up in `digit_q` and `shift_q` one cycle before it starts.
    logic commit, free, next_digit;
    assign commit = step_q && !settling_q[0];
    assign free = !step_q || commit;
    assign next_digit = state_q == Multiply && free && !last_q && in_valid;
    assign in_ready = state_q == Multiply && free && !last_q && bits_used_q == 3'(8 - DigitBits);
    assign busy = state_q != Idle;
    assign value = accumulator_q[252:0];

    // -q * c comes from two small tables, one for each half of q.
    logic [251:0] low;
    logic [QuotientBits-1:0] quotient;
    logic signed [139:0] low_table[2**HalfBits], high_table[2**HalfBits];

    assign {quotient, low} = shift_q ? (252 + QuotientBits)'({accumulator_q, DigitBits'(0)})
                                     : (252 + QuotientBits)'($signed(accumulator_q));
    for (genvar i = 0; i < 2 ** HalfBits; i++) begin : g_table
        assign low_table[i] = -(140'(OrderTail) * 140'(i));
        assign high_table[i] = -(140'(OrderTail) * 140'($signed(HalfBits'(i)))) << HalfBits;
    end

    // Carry-save additions bring the terms down to two; the tables' are the last to arrive.
    wide_t terms[Terms], partial, carries;
    always_comb begin
        terms[0] = wide_t'(low);
        for (int i = 0; i < DigitBits; i++) terms[i+1] = digit_q[i] ? wide_t'(operand) << i : '0;
        terms[Terms-2] = wide_t'(low_table[quotient[0+:HalfBits]]);
        terms[Terms-1] = wide_t'(high_table[quotient[HalfBits+:HalfBits]]);
        {partial, carries} = {terms[0], terms[1]};
        for (int i = 2; i < Terms; i++) begin
            {partial, carries} = {partial ^ carries ^ terms[i],
                                  (partial & carries | terms[i] & (partial | carries)) << 1};
        end
    end

    if (StepCycles == 1) begin : g_at_once
        assign sum = partial + carries;
    end else begin : g_next_cycle
        // Each third is added both with a carry and without, so that no chain is longer than a third. The wires from
        // one third to the next take nearly as long, so with three cycles the carries get one to themselves.
        localparam int Parts = 3;
        wide_t partial_q, carries_q;
        /* verilator lint_off UNUSEDSIGNAL */
        logic carry[Parts+1]  /* verilator split_var */;

        always_ff @(posedge clk) {partial_q, carries_q} <= {partial, carries};
        assign carry[0] = 1'b0;
        for (genvar i = 0; i < Parts; i++) begin : g_part
            localparam int Low = Width * i / Parts;
            localparam int Size = Width * (i + 1) / Parts - Low;
            logic [Size+1:0] without_carry, with_carry;  // bit 0 only brings the carry in
            logic carry_q;

            assign without_carry = {1'b0, partial_q[Low+:Size], 1'b0} + {1'b0, carries_q[Low+:Size], 1'b0};
            assign with_carry = {1'b0, partial_q[Low+:Size], 1'b1} + {1'b0, carries_q[Low+:Size], 1'b1};
            assign carry[i+1] = carry[i] ? with_carry[Size+1] : without_carry[Size+1];
            always_ff @(posedge clk) carry_q <= carry[i];
            assign sum[Low+:Size] = (StepCycles == 3 ? carry_q : carry[i]) ? with_carry[Size:1] : without_carry[Size:1];
        end
        /* verilator lint_on UNUSEDSIGNAL */
    end

    logic negative, start_step;
    assign negative = accumulator_q[Width-1];
    assign start_step = add || next_digit || (commit && (last_q || state_q == Add || state_q == Fold));

    always_ff @(posedge clk) begin
        if (commit && (state_q != Correct || negative)) accumulator_q <= sum;
        step_q <= start_step || !free;
        settling_q <= start_step ? {StepCycles > 2, StepCycles > 1} : settling_q >> 1;
        if (start_step) begin
            digit_q <= next_digit ? in_data[3'd7-bits_used_q-:DigitBits] : DigitBits'(add);
            shift_q <= next_digit;
            last_q  <= next_digit && in_ready && in_last;
        end
        if (next_digit) bits_used_q <= bits_used_q + 3'(DigitBits);

        if (commit) begin
            if (state_q == Add || last_q) state_q <= Fold;
            if (state_q == Fold) begin
                state_q <= Correct;
                quotient_zero_q <= quotient == '0;
                quotient_one_q <= quotient == QuotientBits'(1);
            end
            if (state_q == Correct) begin
                state_q  <= Idle;
                in_range <= quotient_zero_q || (quotient_one_q && negative);
            end
        end
        if (add) state_q <= Add;

        if (clear || multiply) begin
            state_q <= clear ? Idle : Multiply;
            {accumulator_q, digit_q, bits_used_q, shift_q, last_q, step_q, settling_q} <= '0;
            {quotient_zero_q, quotient_one_q, in_range} <= '0;
        end
    end
endmodule
