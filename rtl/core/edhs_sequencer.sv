// Runs a microprogram: fetches instructions, looks up the digits that they name, and issues them on time.
//
// The program counter only ever counts up, and stalls only for `await`. A scalar's digits reach the addresses and
// signs of operands and nothing else, so no key can change the order or the timing of operations.
module edhs_sequencer
    import edhs_isa_pkg::*;
#(
    parameter int Depth = 8192,
    parameter     File  = ""
) (
    input logic                     clk,
    input logic                     flush,  // stops the program
    input logic                     start,
    input logic [$clog2(Depth)-1:0] entry,
    input units_t                   busy,   // including a unit that `op` is starting

    // An instruction reads these two cycles before it is issued.
    input logic [252:0] comb,
    input logic [127:0] rho,
    input logic [127:0] tau,

    output opcode_e   op,
    output operands_t operands,
    output move_t     move
);
    logic [$clog2(Depth)-1:0] pc_q;
    instruction_t fetched, decoded_q;
    /* verilator lint_off UNUSEDSIGNAL */
    instruction_t looked_up_q;  // `idle` has been acted on by then
    /* verilator lint_on UNUSEDSIGNAL */
    logic running_q, fetched_valid_q, advance_q, fetching;
    logic [4:0] idle_q;
    units_t await_q;

    assign fetching = running_q && advance_q && idle_q == '0;

    edhs_rom #(.Width($bits(instruction_t)), .Depth(Depth), .File(File)) u_program (
        .clk, .enable(fetching), .address(pc_q), .data(fetched)
    );

    // rho and tau are read as Booth digits from -8 to 8: four bits in two's complement, plus the bit below them.
    typedef struct packed {
        logic      negative;
        register_t offset;  // of the entry in a table of multiples
    } digit_t;

    function automatic digit_t booth_digit(logic [127:0] scalar, logic [4:0] window);
        logic [128:0] padded = {scalar, 1'b0};
        logic [4:0] bits = padded[{1'b0, window, 2'b0}+:5];
        logic [3:0] size = bits[3:0] ^ {4{bits[4]}};
        return '{negative: bits[4], offset: {1'b0, 4'(size[3:1]) + 4'(size[0]), 2'b0}};
    endfunction

    // Six bits v of the comb's scalar stand for v - 31.5, whose size is column + 1/2.
    logic [5:0] comb_windows[64], comb_bits_q;
    digit_t rho_digit_q, tau_digit_q;
    for (genvar i = 0; i < 64; i++) begin : g_window
        assign comb_windows[i] = i < 42 ? comb[6*(i%42)+:6] : '0;
    end

    function automatic digit_t digit_of(mode_e mode);
        return mode == ModeRho ? rho_digit_q : mode == ModeTau ? tau_digit_q : '0;
    endfunction

    function automatic register_t indexed(register_t register, register_t offset);
        return register >= FirstMultiple ? register + offset : register;
    endfunction

    factor_t x, y;
    digit_t x_digit, y_digit;
    logic comb_negative;
    logic [4:0] column;
    operands_t resolved;

    always_comb begin
        {x, y} = {looked_up_q.x, looked_up_q.y};
        x_digit = digit_of(x.mode);
        y_digit = digit_of(y.mode);
        comb_negative = !comb_bits_q[5];
        unique case (y.mode)
            ModeCombSwap, ModeCombNegate: column = comb_bits_q[4:0] ^ {5{comb_negative}};
            ModeCombStart: column = {looked_up_q.window[3:0], comb[252]};
            default: column = looked_up_q.window[4:0];
        endcase
        resolved = '{
            twice: looked_up_q.twice,
            dst: looked_up_q.dst,
            a: indexed(x.a, x_digit.offset),
            b: indexed(x.b, x_digit.offset),
            c: indexed(y.a, y_digit.offset),
            d: y.mode >= ModeCombSwap ? '0 : indexed(y.b, y_digit.offset),
            negate_b: x.negate ^ x_digit.negative,
            negate_d: y.negate ^ y_digit.negative ^ (y.mode == ModeCombNegate && comb_negative),
            d_from_table: y.mode >= ModeCombSwap,
            table_address: {y.b ^ 7'(y.mode == ModeCombSwap && comb_negative), column}
        };
    end

    // A move has no operands, so its description travels in their place.
    assign move = move_t'({operands.a[1:0], operands.b});

    always_ff @(posedge clk) begin
        if (fetching) begin
            pc_q <= pc_q + 1'b1;
            fetched_valid_q <= 1'b1;
            decoded_q <= fetched_valid_q ? fetched : '0;
        end

        if (advance_q) begin
            idle_q <= fetching ? decoded_q.idle : idle_q - 5'(idle_q != '0);
            looked_up_q <= fetching ? decoded_q : '0;
            comb_bits_q <= comb_windows[decoded_q.window];
            rho_digit_q <= booth_digit(rho, decoded_q.window[4:0]);
            tau_digit_q <= booth_digit(tau, decoded_q.window[4:0]);
            {op, operands, await_q} <= {looked_up_q.op, resolved, looked_up_q.await};
            advance_q <= looked_up_q.await == '0;
        end else begin
            op <= OpNop;
            advance_q <= (await_q & busy) == '0;
        end

        if (flush || start) begin
            {running_q, pc_q} <= {start, entry};
            {fetched_valid_q, decoded_q, looked_up_q, idle_q, await_q} <= '0;
            advance_q <= 1'b1;
            op <= OpNop;
        end
    end
endmodule
