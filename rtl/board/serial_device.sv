// The accelerator behind a UART, for any board.
module serial_device #(
    /* verilator lint_off UNUSEDPARAM */
    parameter bit Fast = 1'b0,
    /* verilator lint_on UNUSEDPARAM */
    parameter int ClocksPerBit = 434,  // from 4 to 65,535
    parameter int Config = int'(Fast)  // as in edhs_core
) (
    input  logic clk,
    input  logic rst,  // synchronous
    input  logic rx,
    output logic tx,
    output logic serving,  // a request
    output logic key_loaded
);
    logic rx_valid, tx_valid, tx_ready;
    logic [7:0] rx_data, tx_data, request_data, reply_data;
    logic request_held, request_drop, request_valid, request_ready, request_empty;
    logic reply_valid, reply_ready, reply_first, reply_last;

    assign serving = request_held;

    logic [15:0] clocks_per_bit;
`ifdef EDHS_ECP5
    ecp5_bit_time bit_time (.clocks_per_bit);
`else
    assign clocks_per_bit = 16'(ClocksPerBit);
`endif

    uart_rx receiver (.line(rx), .valid(rx_valid), .data(rx_data), .*);

    frame_rx requests (
        .line_valid(rx_valid),
        .line_data(rx_data),
        .held(request_held),
        .drop(request_drop),
        .valid(request_valid),
        .ready(request_ready),
        .data(request_data),
        .empty(request_empty),
        .*
    );

    link #(.Config(Config)) server (.*);

    frame_tx replies (
        .valid(reply_valid),
        .ready(reply_ready),
        .data(reply_data),
        .first(reply_first),
        .last(reply_last),
        .line_valid(tx_valid),
        .line_ready(tx_ready),
        .line_data(tx_data),
        .*
    );

    uart_tx sender (.line(tx), .valid(tx_valid), .ready(tx_ready), .data(tx_data), .*);
endmodule
