// Multiplies modulo p = 2^255 - 19 by four levels of Karatsuba's method, with 81 DSPs. It takes operands in every
// cycle; `product`, which is below 2^255 + 2^18, follows them by four clock edges and a stage of logic.
module edhs_karatsuba (
    input  logic         clk,
    input  logic [257:0] x,
    input  logic [257:0] y,
    input  logic         twice,  // doubles the product
    output logic [255:0] product
);
    // Stage 1: 258 bits are split into 3 operands of 130 bits, 9 of 66, 27 of 34 and 81 of 18.
    logic [17:0] leaves_q[2][81];

    for (genvar side = 0; side < 2; side++) begin : g_split
        logic [257:0] level0[1];
        logic [129:0] level1[3];
        logic [65:0]  level2[9];
        logic [33:0]  level3[27];
        logic [17:0]  level4[81];

        assign level0[0] = side == 0 ? x : y;
        edhs_karatsuba_split #(.Count(1), .Half(129)) u_1 (.whole(level0), .parts(level1));
        edhs_karatsuba_split #(.Count(3), .Half(65))  u_2 (.whole(level1), .parts(level2));
        edhs_karatsuba_split #(.Count(9), .Half(33))  u_3 (.whole(level2), .parts(level3));
        edhs_karatsuba_split #(.Count(27), .Half(17)) u_4 (.whole(level3), .parts(level4));
        for (genvar i = 0; i < 81; i++) begin : g_leaf
            logic [17:0] leaf_q;
            always_ff @(posedge clk) leaf_q <= level4[i];
            assign leaves_q[side][i] = leaf_q;
        end
    end

    // Stage 2: the products, and two levels of merging. A DSP48 takes 24 by 17 unsigned bits, so the eighteenth bit
    // of one operand, which only the sums have, goes through the DSP's adder.
    logic [35:0]  products4[81];
    logic [67:0]  products3[27];
    logic [131:0] products2[9], products2_q[9];

    for (genvar i = 0; i < 81; i++) begin : g_dsp
        logic [17:0] a, b;
        assign {a, b} = {leaves_q[0][i], leaves_q[1][i]};
        if (i % 3 == 2) begin : g_sums
            assign products4[i] = 36'(a) * 36'(b[16:0]) + {1'b0, a & {18{b[17]}}, 17'b0};
        end else begin : g_halves
            assign products4[i] = 36'(a[16:0]) * 36'(b[16:0]);
            logic unused;
            assign unused = a[17] | b[17];
        end
    end
    edhs_karatsuba_merge #(.Count(27), .Half(17)) u_merge4 (.parts(products4), .whole(products3));
    edhs_karatsuba_merge #(.Count(9), .Half(33))  u_merge3 (.parts(products3), .whole(products2));
    always_ff @(posedge clk) products2_q <= products2;

    // Stage 3: the third level, and the middle term of the last.
    logic [259:0] products1[3];
    logic [257:0] low_q, high_q;
    logic [258:0] middle_q;

    edhs_karatsuba_merge #(.Count(3), .Half(65)) u_merge2 (.parts(products2_q), .whole(products1));
    always_ff @(posedge clk) begin
        low_q <= products1[0][257:0];
        high_q <= products1[1][257:0];
        middle_q <= products1[2][258:0] - products1[0][258:0] - products1[1][258:0];
    end

    // Stage 4: the last merge is interleaved with the reduction. What stands at 2^258 and above comes down
    // multiplied by 2^258 mod p = 152 = 128 + 16 + 8.
    logic [265:0] above, folded_q;
    logic [3:0] twice_q;

    assign above = 266'(high_q) + 266'(middle_q[258:129]);
    always_ff @(posedge clk) begin
        folded_q <= 266'(low_q) + 266'({middle_q[128:0], 129'b0}) + (above << 7) + (above << 4) + (above << 3);
        twice_q  <= {twice_q[2:0], twice};
    end

    // Stage 5: the 12 bits from 2^255 up come down multiplied by 19.
    logic [266:0] scaled;
    logic [16:0] top, top_times_19;

    assign scaled = twice_q[3] ? {folded_q, 1'b0} : {1'b0, folded_q};
    assign top = 17'(scaled[266:255]);
    assign top_times_19 = (top << 4) + (top << 1) + top;
    assign product = {1'b0, scaled[254:0]} + 256'(top_times_19);
endmodule
