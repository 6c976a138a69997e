// Receives 8N1. `valid` is high for one cycle for each byte; one without its stop bit is dropped.
module uart_rx (
    input  logic        clk,
    input  logic        rst,
    input  logic [15:0] clocks_per_bit,  // at least 4
    input  logic        line,
    output logic        valid,
    output logic [7:0]  data
);
    logic [2:0] line_q;  // two stages against metastability, and one to find edges
    logic [15:0] timer_q;  // clocks to the middle of the next bit
    logic [3:0] bits_q;  // left to sample: 10 is the start bit, 1 the stop bit

    always_ff @(posedge clk) begin
        line_q <= {line_q[1:0], line};
        valid  <= 1'b0;
        if (bits_q == 4'd0) begin
            timer_q <= clocks_per_bit >> 1;
            if (line_q[2] && !line_q[1]) bits_q <= 4'd10;
        end else if (timer_q != 16'd1) begin
            timer_q <= timer_q - 1'b1;
        end else begin
            timer_q <= clocks_per_bit;
            bits_q  <= bits_q == 4'd10 && line_q[1] ? 4'd0 : bits_q - 4'd1;  // a glitch starts nothing
            if (bits_q == 4'd1) valid <= line_q[1];
            else data <= {line_q[1], data[7:1]};
        end
        if (rst) begin
            bits_q <= '0;
            valid  <= 1'b0;
            data   <= '0;
        end
    end
endmodule
