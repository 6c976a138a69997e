// The multiplier of `medium`: x * y modulo p = 2^255 - 19 in three steps, with 75 DSPs of 18 by 18 bits.
//
// A number is three limbs, 85 bits apart, with room above each so that no carry has to pass between them. Step s
// multiplies limb s of x by all of y * 2^(85 s), so every DSP feeds one column's accumulator and nothing else.
// With `start` in cycle t, `x` has its limbs in t to t + 2, `y` is read in t, and `product` is there in t + 6.
//
// Each + has two operands and is meant to be one carry chain: trees of full adders take twice the LUTs and wires.
module edhs_rows (
    input  logic             clk,
    input  logic             rst,
    input  logic             start,
    input  logic [89:0]      x,
    input  logic [2:0][88:0] y,
    output logic [2:0][87:0] product  // each limb is below 5 * 2^85
);
    logic [5:1] started_q;  // this many cycles ago
    logic first_q;          // the accumulators start afresh, or rest

    always_ff @(posedge clk) begin
        started_q <= rst ? '0 : {started_q[4:1], start};
        first_q <= started_q[3:2] == '0;
    end

    // Cycles 0 to 2: the operands. Multiplying y by 2^85 moves its limbs up, and the last comes down times 19.
    logic [89:0] x_q, wrapped;
    logic [2:0][89:0] y_q;
    logic [8:0] times_19[16];

    for (genvar i = 0; i < 16; i++) begin : g_times_19
        assign times_19[i] = 9'(19 * i);
    end
    assign wrapped = 90'(y_q[2][84:0]) + {4'b0, y_q[2][84:0], 1'b0} + {1'b0, y_q[2][84:0], 4'b0};

    always_ff @(posedge clk) begin
        if (start || started_q[2:1] != '0) x_q <= x;
        if (started_q[2:1] != '0) y_q <= {y_q[1], y_q[0] + 90'(times_19[y_q[2][88:85]]), wrapped};
        if (start) y_q <= {1'b0, y[2], 1'b0, y[1], 1'b0, y[0]};
    end

    // Cycles 1 to 3: the products of pieces. Cycles 2 to 4: their sums.
    //
    // Column c of limb k stands at bit 85 k + 18 c. Its term i is piece i of x times piece c - i of limb k of y, or
    // for i > c piece c + 5 - i of limb k - 1, which stands 5 * 18 - 85 = 5 bits higher. Limb 3 is what wraps round.
    localparam int ColumnBits[5] = '{45, 45, 44, 43, 40};
    logic [44:0] columns[4][5];

    for (genvar k = 0; k < 4; k++) begin : g_limb
        for (genvar c = 0; c < 5; c++) begin : g_column
            localparam int Zeros = k == 3 ? 5 : 0;  // low bits that no term has
            typedef logic [ColumnBits[c]-Zeros-1:0] column_t;
            column_t terms[5], sum_q;

            for (genvar i = 0; i < 5; i++) begin : g_term
                localparam int Limb = i > c ? k - 1 : k;
                if (Limb >= 0 && Limb < 3) begin : g_dsp
                    logic [35:0] product_q;
                    always_ff @(posedge clk) product_q <= 36'(x_q[18*i+:18]) * 36'(y_q[Limb][18*((c+5-i)%5)+:18]);
                    assign terms[i] = column_t'(product_q) << (i > c ? 5 - Zeros : 0);
                end else begin : g_none
                    assign terms[i] = '0;
                end
            end

            always_ff @(posedge clk) begin
                sum_q <= ((terms[0] + terms[1]) + (terms[3] + terms[4])) + (terms[2] + (first_q ? '0 : sum_q));
            end
            assign columns[k][c] = 45'(sum_q) << Zeros;
        end
    end

    // Cycle 5: a limb is its columns, and what the last two columns of the limb below have from bit 85 up. They lie
    // in three rows without overlap. The wrapping limb is cut at bit 80, so that 19 times it still fits a limb.
    logic [21:0] top, top_times_19;
    logic [16:0] top_q;
    logic [86:0] limbs_q[4];

    assign top = 22'(columns[3][3][42:26]);
    assign top_times_19 = top + (top << 1) + (top << 4);

    for (genvar k = 0; k < 4; k++) begin : g_merge
        logic [84:0] rows[3];

        always_comb begin
            rows[0] = {columns[k][3][30:0], 9'b0, columns[k][0]};
            rows[1] = {columns[k][4][12:0], 9'b0, columns[k][1], 18'b0};
            rows[2] = {5'b0, columns[k][2][43:0], 36'b0};
            if (k > 0) {rows[1][11:0], rows[2][26:0]} = {columns[(k+3)%4][3][42:31], columns[(k+3)%4][4][39:13]};
            if (k == 0) rows[2][84:80] = top_times_19[4:0];
            if (k == 3) {rows[0][84:80], rows[1][84:72]} = '0;
        end
        always_ff @(posedge clk) if (started_q[5]) limbs_q[k] <= 87'(rows[0]) + 87'(rows[1]) + 87'(rows[2]);
    end
    always_ff @(posedge clk) if (started_q[5]) top_q <= top_times_19[21:5];

    // Cycle 6: the wrapping limb comes down times 19.
    logic [87:0] above;
    assign above = 88'(limbs_q[3][81:0]);
    assign product[0] = (88'(limbs_q[0]) + (above << 4)) + (above + (above << 1));
    assign product[1] = 88'(limbs_q[1]) + 88'(top_q);
    assign product[2] = 88'(limbs_q[2]);
endmodule
