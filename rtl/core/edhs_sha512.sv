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
    typedef enum logic [1:0] {Absorb, Mark, Pad, Done} phase_e;
    phase_e      phase_q;
    logic [6:0]  step_q;
    logic [60:0] length_q;
    word_t       word_q;
    logic        word_full_q;
    logic        last_block_q;  // word 14 was all padding, so word 15 is the length
    logic gathering, has_room, marking, taking, pushing, adding_q;

    assign gathering = step_q < 7'd16;
    assign has_room = gathering && !(word_full_q && step_q == 7'd15);
    assign in_ready = has_room && phase_q == Absorb;
    assign marking = has_room && phase_q == Mark;
    assign taking = in_valid && in_ready;
    assign pushing = gathering ? word_full_q || phase_q == Pad : step_q < Rounds;
    assign busy = phase_q == Mark || phase_q == Pad;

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
        adding_q <= step_q >= FirstAddition - 7'd1 && step_q != LastStep;

        if (finish) phase_q <= Mark;
        if (marking) phase_q <= Pad;
        if (step_q == LastStep && last_block_q) phase_q <= Done;

        if (init) begin
            phase_q <= Absorb;
            {step_q, length_q, word_q, word_full_q, last_block_q, adding_q} <= '0;
        end
    end

    // The message schedule: w_q[i] is the word of i + 1 rounds ago.
    logic [15:0][63:0] w_q;
    word_t w_next, round_constant, addend_q;
    logic pushed_q, round_q;

    edhs_rom #(.Width(64), .Depth(128), .File("sha512.hex")) u_constants (
        .clk, .enable(1'b1), .address(step_q), .data(round_constant)
    );

    always_comb begin
        w_next = (w_q[15] + (rotate(w_q[14], 1) ^ rotate(w_q[14], 8) ^ (w_q[14] >> 7)))
               + (w_q[6] + (rotate(w_q[1], 19) ^ rotate(w_q[1], 61) ^ (w_q[1] >> 6)));
        if (gathering) w_next = last_block_q ? {length_q, 3'b0} : word_q;
    end

    always_ff @(posedge clk) begin
        if (pushing) w_q <= {w_q[14:0], w_next};
        addend_q <= w_q[0] + round_constant;
        {round_q, pushed_q} <= {pushed_q, pushing};
        if (init) {w_q, addend_q, pushed_q, round_q} <= '0;
    end

    // The rounds. The final addition shifts a..d and e..h as a round does, and the chaining value along with
    // them, so that it takes two adders and not eight.
    logic [7:0][63:0] v_q, chain_q;  // v_q[0] is a, and v_q[7] is h
    word_t a, e, t1, t2, sum_a, sum_e;

    assign a = v_q[0];
    assign e = v_q[4];
    assign t1 = (v_q[7] + addend_q)
              + ((rotate(e, 14) ^ rotate(e, 18) ^ rotate(e, 41)) + ((e & v_q[5]) | (~e & v_q[6])));
    assign t2 = (rotate(a, 28) ^ rotate(a, 34) ^ rotate(a, 39)) + ((a & v_q[1]) | (v_q[2] & (a | v_q[1])));
    assign sum_a = v_q[3] + chain_q[3];
    assign sum_e = v_q[7] + chain_q[7];

    always_ff @(posedge clk) begin
        if (round_q) v_q <= {v_q[6:4], v_q[3] + t1, v_q[2:0], t1 + t2};
        if (adding_q) begin
            v_q <= {v_q[6:4], sum_e, v_q[2:0], sum_a};
            chain_q <= {chain_q[6:4], sum_e, chain_q[2:0], sum_a};
        end
        if (init) begin
            for (int i = 0; i < 8; i++) {v_q[i], chain_q[i]} <= {2{InitialValue[i]}};
        end
    end

    assign digest_byte = chain_q[digest_index[5:3]][{~digest_index[2:0], 3'b0}+:8];
endmodule
