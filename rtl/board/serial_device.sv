// The accelerator behind a UART, for any board.
module serial_device #(
    parameter bit Fast = 1'b0,
    parameter int ClocksPerBit = 434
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

    uart_rx #(.ClocksPerBit(ClocksPerBit)) receiver (.line(rx), .valid(rx_valid), .data(rx_data), .*);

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

    link #(.Fast(Fast)) server (.*);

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

    uart_tx #(.ClocksPerBit(ClocksPerBit)) sender (.line(tx), .valid(tx_valid), .ready(tx_ready), .data(tx_data), .*);
endmodule
