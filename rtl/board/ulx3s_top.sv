// The ULX3S with an ECP5-85F: the accelerator at 50 MHz, on the USB serial port at 115,200 baud.
//
// The board has no random number generator, and this design does not pretend to one: the protected mode runs
// on random bytes that the host sends.
module ulx3s_top #(
    parameter bit Fast = 1'b0,
    parameter int ClocksPerBit = 50_000_000 / 115_200
) (
    input  logic       clk_25mhz,
    input  logic       btn_fire1,  // resets, which erases the key
    input  logic       ftdi_txd,   // from the host
    output logic       ftdi_rxd,   // to the host
    output logic [1:0] led         // 0: serving a request; 1: a key is loaded
);
    logic clk, locked;

    ecp5_pll pll (.reference(clk_25mhz), .*);

    logic [2:0] reset_q = '1;
    always_ff @(posedge clk) reset_q <= {reset_q[1:0], btn_fire1 || !locked};

    serial_device #(
        .Fast(Fast),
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
