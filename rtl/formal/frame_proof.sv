// The frame receiver recovers from any bytes. `used` starts in any state at all, and takes any bytes. `fresh` is held
// in reset until the byte after some delimiter. From then on, and for ever, the two give the same outputs.
module frame_proof
    import link_pkg::*;
#(
    parameter bit OnlyHello = 1'b0  // after the delimiter; spares the solver the search for a CRC when it covers
) (
    input logic       clk,
    input logic       line_valid,
    input logic [7:0] line_data,
    input logic       choose,  // this delimiter, if it is one
    input logic       wants_drop,
    input logic       wants_byte
);
    typedef enum logic [1:0] {Before, Closing, Closed, After} phase_e;
    phase_e phase_q = Before;
    logic [1:0] quiet_q = '0;  // cycles since the last byte, up to 2
    logic [7:0] last_data_q, watched_q;  // any one address of the buffers
    logic [2:0] sent_q = '0;
    logic [2:0] trouble_q;

    logic [1:0] held, valid, empty;
    logic [7:0] data[2];

    // As in link.sv, a frame is read or dropped only while it is held.
    frame_rx used (
        .clk, .rst(1'b0), .line_valid, .line_data, .drop(wants_drop && held[0]), .ready(wants_byte && held[0]),
        .held(held[0]), .valid(valid[0]), .data(data[0]), .empty(empty[0])
    );
    frame_rx fresh (
        .clk, .rst(phase_q != After), .line_valid, .line_data, .drop(wants_drop && held[1]),
        .ready(wants_byte && held[1]), .held(held[1]), .valid(valid[1]), .data(data[1]), .empty(empty[1])
    );

    always_ff @(posedge clk) begin
        quiet_q <= line_valid ? '0 : quiet_q + 2'(quiet_q < 2'd2);
        {last_data_q, watched_q} <= {line_data, watched_q};
        if (phase_q == Before) trouble_q <= {used.escaped_q, used.damaged_q, used.held};
        if (phase_q == Before && line_valid && line_data == Delimiter && choose) phase_q <= Closing;
        if (phase_q == Closing) phase_q <= Closed;
        if (phase_q == Closed && line_valid) phase_q <= After;
        if (phase_q != Before && line_valid) sent_q <= sent_q + 3'd1;
    end

    localparam logic [55:0] Hello = 56'hc0_41d912ff_00_00;  // sent from the right

    `define STATE(rx) {rx.held, rx.escaped_q, rx.damaged_q, rx.push_q, rx.count_q, rx.byte_q, \
                       rx.buffer.length_q, rx.buffer.read_q, rx.buffer.settled_q}
    `define READS_ITS_MEMORY(b) (b.length_q <= 9'd256 && b.read_q <= b.length_q && b.settled_q != 2'b10 && \
        (!b.settled_q[0] || (!b.empty && b.fetched_q == b.memory[b.read_q[7:0]])) && \
        (!b.settled_q[1] || b.data == b.fetched_q))

    always_comb begin
        // A UART's bytes are 40 cycles apart or more; 3 are enough. A byte holds for a cycle more.
        if (quiet_q < 2'd2) assume (!line_valid);
        if (quiet_q == '0) assume (line_data == last_data_q);
        if (OnlyHello && phase_q != Before && line_valid) assume (line_data == 8'(Hello >> 8 * sent_q));

        if (phase_q == After) begin
            same_frames: assert (held[0] == held[1] && valid[0] == valid[1] && empty[0] == empty[1]);
            if (valid[0] && used.buffer.read_q == 9'(watched_q)) same_bytes: assert (data[0] == data[1]);

            // What the induction needs besides.
            assert (`STATE(used) == `STATE(fresh) && used.crc_q == fresh.crc_q && used.arrived_q == fresh.arrived_q);
            assert (`READS_ITS_MEMORY(used.buffer) && `READS_ITS_MEMORY(fresh.buffer));
            if (9'(watched_q) < used.buffer.length_q) begin
                assert (used.buffer.memory[watched_q] == fresh.buffer.memory[watched_q]);
            end

            hello_after_half_an_escape: cover (trouble_q[2] && held[0] && valid[0]);
            hello_after_damage: cover (trouble_q[1] && held[0] && valid[0]);
            hello_after_an_unread_frame: cover (trouble_q[0] && held[0] && valid[0]);
        end
        if (phase_q == Closed) begin
            blank_after_a_delimiter: assert (used.held || (`STATE(used) == '0 && used.crc_q == CrcInitial));
            assert (!used.arrived_q);
        end
    end
endmodule
