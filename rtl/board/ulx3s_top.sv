// The ULX3S with an ECP5-85F: the accelerator on the USB serial port.
//
// The board has no random number generator, and this design does not pretend to one: the protected mode runs
// on random bytes that the host sends.
module ulx3s_top #(
    /* verilator lint_off UNUSEDPARAM */
    parameter bit Fast = 1'b0,
    /* verilator lint_on UNUSEDPARAM */
    parameter int ClocksPerBit = 4,  // in simulation; a bitstream's comes from ecp5_bit_time
    parameter int Config = int'(Fast)  // as in edhs_core
) (
    input  logic       clk_25mhz,
    input  logic       btn_fire1,  // resets, which erases the key
    input  logic       ftdi_txd,   // from the host
    output logic       ftdi_rxd,   // to the host
    output logic       wifi_gpio0, // while this is low, the ESP32's firmware may load a bitstream of its own
    output logic [1:0] led         // 0: serving a request; 1: a key is loaded
);
    logic clk, locked;

    assign wifi_gpio0 = 1'b1;

    ecp5_pll pll (.reference(clk_25mhz), .*);

    logic [2:0] reset_q = '1;
    always_ff @(posedge clk) reset_q <= {reset_q[1:0], btn_fire1 || !locked};

    serial_device #(
        .Config(Config),
        .ClocksPerBit(ClocksPerBit)
    ) device (
        .clk,
        .rst(reset_q[2]),
        .rx(ftdi_txd),
        .tx(ftdi_rxd),
        .serving(led[0]),
        .key_loaded(led[1])
    );
endmodule
