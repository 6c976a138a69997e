// SHA-512 of a stream of up to 2^61 - 1 bytes, at one round a cycle.
//
// There is no block buffer: each of a block's 16 words runs its round as soon as it has arrived. The stream then
// waits for the other 64 rounds and for the addition to the chaining value.
module edhs_sha512 (
    input logic clk,
    input logic init,  // starts a new message, and erases every trace of the last one

    input  logic       in_valid,
    output logic       in_ready,
    input  logic [7:0] in_data,

    input  logic finish,  // a pulse, in any cycle after the last byte
    output logic busy,    // from the cycle after `finish` until the digest is ready

    input  logic [5:0] digest_index,
    output logic [7:0] digest_byte
);
    typedef logic [63:0] word_t;

    localparam word_t InitialValue[8] = '{
        64'h6a09e667f3bcc908, 64'hbb67ae8584caa73b, 64'h3c6ef372fe94f82b, 64'ha54ff53a5f1d36f1,
        64'h510e527fade682d1, 64'h9b05688c2b3e6c1f, 64'h1f83d9abfb41bd6b, 64'h5be0cd19137e2179
    };
    // Steps 0 to 79 each put one word into the schedule, and its round runs two cycles later. Four more steps
    // add the working variables to the chaining value, two at a time.
    localparam logic [6:0] Rounds = 7'd80, FirstAddition = 7'd82, LastStep = 7'd85;

    function automatic word_t rotate(word_t x, int n);
        return (x >> n) | (x << (64 - n));
    endfunction

    // Gathering and padding.
    typedef enum logic [2:0] {Absorb, Mark, Pad, LastShift, Done} phase_e;
    phase_e      phase_q;
    logic [6:0]  step_q;
    logic [60:0] length_q;
    word_t       word_q;
    logic        word_full_q;
    logic        last_block_q;  // word 14 was all padding, so word 15 is the length
    logic gathering, has_room, marking, taking, pushing, adding_d, adding_q;

    assign gathering = step_q < 7'd16;
    assign has_room = gathering && !(word_full_q && step_q == 7'd15);
    assign in_ready = has_room && phase_q == Absorb;
    assign marking = has_room && phase_q == Mark;
    assign taking = in_valid && in_ready;
    assign pushing = gathering ? word_full_q || phase_q == Pad : step_q < Rounds;
    assign adding_d = step_q >= FirstAddition - 7'd1 && step_q != LastStep;
    assign busy = phase_q != Absorb && phase_q != Done;

    always_ff @(posedge clk) begin
        if (word_full_q) word_q <= '0;
        for (int lane = 0; lane < 8; lane++) begin
            if ((taking || marking) && length_q[2:0] == 3'(lane)) word_q[56-8*lane+:8] <= marking ? 8'h80 : in_data;
        end
        word_full_q <= marking || (taking && length_q[2:0] == 3'd7);
        if (taking) length_q <= length_q + 61'd1;

        if (step_q == LastStep) step_q <= '0;
        else if (pushing || !gathering) step_q <= step_q + 7'd1;
        if (step_q == 7'd14) last_block_q <= phase_q == Pad && !word_full_q;
        adding_q <= adding_d;

        if (finish) phase_q <= Mark;
        if (marking) phase_q <= Pad;
        if (step_q == LastStep && last_block_q) phase_q <= LastShift;
        if (phase_q == LastShift) phase_q <= Done;

        if (init) begin
            phase_q <= Absorb;
            {step_q, length_q, word_q, word_full_q, last_block_q, adding_q} <= '0;
        end
    end

    // The message schedule: w_q[i] is the word of i + 1 rounds ago. The oldest is needed only in the next word's
    // sum, so its place holds three of that sum's four terms, added a cycle ahead.
    logic [14:0][63:0] w_q;
    word_t ahead_q, w_next, round_constant, addend_q;
    logic pushed_q;

    edhs_rom #(.Width(64), .Depth(128), .File("sha512.hex")) u_constants (
        .clk, .enable(1'b1), .address(step_q), .data(round_constant)
    );

    always_comb begin
        w_next = ahead_q + (rotate(w_q[1], 19) ^ rotate(w_q[1], 61) ^ (w_q[1] >> 6));
        if (gathering) w_next = last_block_q ? {length_q, 3'b0} : word_q;
    end

    always_ff @(posedge clk) begin
        if (pushing) begin
            w_q <= {w_q[13:0], w_next};
            ahead_q <= (w_q[14] + w_q[5]) + (rotate(w_q[13], 1) ^ rotate(w_q[13], 8) ^ (w_q[13] >> 7));
        end
        addend_q <= w_q[0] + round_constant;
        pushed_q <= pushing;
        if (init || !pushed_q) addend_q <= '0;
        if (init) {w_q, ahead_q, pushed_q} <= '0;
    end

    // The rounds. A round's new e is d + T1 and its new a is T1 + T2, which is the new e - d + T2. So a to d run
    // one shift behind e to h, where they find the new e in a register, and no path has more than three sums.
    //
    // The final addition is four more shifts, through the same adders, with the chaining value shifting along. The
    // last of a to d's is still due when the next block begins, or is made by one more shift after the last block.
    logic [3:0][63:0] a_q, e_q, a_chain_q, e_chain_q;  // a to d, and e to h
    word_t sigma_a, majority, sigma_e, choice, a_next, e_next;
    logic shifting_q, a_adding_q;

    always_comb begin
        sigma_a = rotate(a_q[0], 28) ^ rotate(a_q[0], 34) ^ rotate(a_q[0], 39);
        majority = (a_q[0] & a_q[1]) | (a_q[2] & (a_q[0] | a_q[1]));
        if (a_adding_q) {sigma_a, majority} = '0;
        a_next = (sigma_a + majority)
               + 64'(({a_adding_q ? a_chain_q[3] : e_q[0], 1'b1} + ({a_q[3], 1'b0} ^ {65{!a_adding_q}})) >> 1);

        sigma_e = rotate(e_q[0], 14) ^ rotate(e_q[0], 18) ^ rotate(e_q[0], 41);
        choice = (e_q[0] & e_q[1]) | (~e_q[0] & e_q[2]);
        if (adding_q) {sigma_e, choice} = '0;
        e_next = (sigma_e + choice) + ((e_q[3] + addend_q) + (adding_q ? e_chain_q[3] : a_q[2]));
    end

    always_ff @(posedge clk) begin
        shifting_q <= pushed_q || adding_d || (step_q == LastStep && last_block_q);
        if (shifting_q) {a_q, e_q, a_adding_q} <= {a_q[2:0], a_next, e_q[2:0], e_next, adding_q};
        if (shifting_q && a_adding_q) a_chain_q <= {a_chain_q[2:0], a_next};
        if (adding_q) e_chain_q <= {e_chain_q[2:0], e_next};
        if (init) begin
            for (int i = 0; i < 4; i++) begin
                {e_q[i], e_chain_q[i]} <= {2{InitialValue[4+i]}};
                {a_q[i], a_chain_q[i]} <= {i < 3 ? InitialValue[(i+1)%4] : 64'b0, InitialValue[(i+1)%4]};
            end
            {shifting_q, a_adding_q} <= 2'b01;
        end
    end

    logic [7:0][63:0] digest;
    assign digest = {e_chain_q, a_chain_q};
    assign digest_byte = digest[digest_index[5:3]][{~digest_index[2:0], 3'b0}+:8];
endmodule
