// The clock, from 25 MHz on the ECP5's PLL. Its oscillator runs at 25 MHz * CLKOP_DIV, and `clk` at that over
// CLKOS_DIV; synth/configure.py sets both. The attributes set the loop filter to the values that ecppll gives.
//
// This file is plain Verilog because Yosys passes parameters to a primitive only from read_verilog.
module ecp5_pll (
    input  wire reference,
    output wire clk,
    output wire locked
);
`ifdef SYNTHESIS
    wire feedback;

    (* FREQUENCY_PIN_CLKI = "25", ICP_CURRENT = "12", LPF_RESISTOR = "8", MFG_ENABLE_FILTEROPAMP = "1",
       MFG_GMCREF_SEL = "2" *)
    EHXPLLL #(
        .CLKI_DIV(1),
        .CLKFB_DIV(1),
        .CLKOP_ENABLE("ENABLED"),
        .CLKOS_ENABLE("ENABLED"),
        .FEEDBK_PATH("CLKOP")
    ) pll (
        .CLKI(reference),
        .CLKFB(feedback),
        .CLKOP(feedback),
        .CLKOS(clk),
        .LOCK(locked),
        .RST(1'b0),
        .STDBY(1'b0),
        .PLLWAKESYNC(1'b0),
        .ENCLKOP(1'b0),
        .PHASESEL0(1'b0),
        .PHASESEL1(1'b0),
        .PHASEDIR(1'b1),
        .PHASESTEP(1'b1),
        .PHASELOADREG(1'b1)
    );
`else
    assign clk = reference;
    assign locked = 1'b1;
`endif
endmodule
