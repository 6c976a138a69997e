// Sends 8N1.
module uart_tx (
    input  logic        clk,
    input  logic        rst,
    input  logic [15:0] clocks_per_bit,
    input  logic        valid,
    output logic        ready,
    input  logic [7:0]  data,
    output logic        line
);
    logic [8:0] shift_q;  // ones move in behind the data, as the stop bit and the idle line
    logic [15:0] timer_q;
    logic [3:0] bits_q;

    assign ready = bits_q == 4'd0;
    assign line  = shift_q[0];

    always_ff @(posedge clk) begin
        timer_q <= ready || timer_q == 16'd1 ? clocks_per_bit : timer_q - 1'b1;
        if (rst) begin
            shift_q <= '1;
            bits_q  <= '0;
        end else if (ready && valid) begin
            shift_q <= {data, 1'b0};
            bits_q  <= 4'd10;
        end else if (!ready && timer_q == 16'd1) begin
            shift_q <= {1'b1, shift_q[8:1]};
            bits_q  <= bits_q - 4'd1;
        end
    end
endmodule
