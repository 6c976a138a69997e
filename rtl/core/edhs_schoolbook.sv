// The multiplier core of `small`: one limb by another with 16 DSPs, in two cycles. A limb is 64 bits and the few
// more that additions without carries have left on it.
module edhs_schoolbook (
    input  logic         clk,
    input  logic [66:0]  x,
    input  logic [65:0]  y,
    output logic [132:0] product
);
    logic [67:0] x_pieces, y_pieces;
    logic [3:0][3:0][33:0] partial_q;
    logic [135:0] sum;

    assign x_pieces = 68'(x);
    assign y_pieces = 68'(y);

    always_ff @(posedge clk) begin
        for (int i = 0; i < 4; i++) begin
            for (int j = 0; j < 4; j++) partial_q[i][j] <= 34'(x_pieces[17*i+:17]) * 34'(y_pieces[17*j+:17]);
        end
        product <= sum[132:0];
    end

    // The products on one diagonal do not overlap, so each diagonal is a single term.
    always_comb begin
        sum = '0;
        for (int offset = -3; offset <= 3; offset++) begin
            logic [135:0] diagonal;
            diagonal = '0;
            for (int i = 0; i < 4; i++) begin
                for (int j = 0; j < 4; j++) if (i - j == offset) diagonal[17*(i+j)+:34] = partial_q[i][j];
            end
            sum += diagonal;
        end
    end

    logic unused;
    assign unused = |sum[135:133];
endmodule
