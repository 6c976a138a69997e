// The UART's clocks per bit, as a constant with a LUT for each bit. synth/configure.py sets them after synthesis, so
// that they change no cell or wire: a design that routes at one baud has the same route at every other.
module ecp5_bit_time (
    output wire [15:0] clocks_per_bit
);
    genvar i;
    for (i = 0; i < 16; i = i + 1) begin : bit_time
        (* keep *) LUT4 #(.INIT(16'h0000)) constant (.A(1'b0), .B(1'b0), .C(1'b0), .D(1'b0), .Z(clocks_per_bit[i]));
    end
endmodule
