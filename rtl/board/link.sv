// Serves the requests of the serial protocol with the core, one reply for each.
//
// No state here can outlast the host's patience: a byte that arrives during a request ends that request and
// cancels its command, and so the next whole frame is always answered.
module link
    import edhs_pkg::*;
    import link_pkg::*;
#(
    parameter int Config = ConfigSmall
) (
    input logic clk,
    input logic rst,

    input  logic       request_held,
    output logic       request_drop,
    input  logic       request_valid,
    output logic       request_ready,
    input  logic [7:0] request_data,
    input  logic       request_empty,

    output logic       reply_valid,
    input  logic       reply_ready,
    output logic [7:0] reply_data,
    output logic       reply_first,
    output logic       reply_last,

    output logic key_loaded
);
    typedef enum logic [3:0] {
        Tag,       // wait for a request, and take its first byte
        Kind,      // take its second
        Decode,
        Settle,    // wait for a cancelled command to end
        Dispatch,
        Fill,      // the payload goes to the entropy pool
        Start,
        Feed,      // the payload goes to the core
        End,
        Head,      // the reply: its tag,
        Identity,  // what Hello asks for,
        Output,    // or what the core puts out,
        Tail,      // and the status and cycles
        Drop
    } state_e;

    localparam logic [47:0] Greeting = {8'(Config), Version, "shde"};  // sent from the right

    state_e state_q;
    request_t request_q;
    reply_e reply_q;
    logic [6:0] tag_q;
    logic [2:0] index_q;  // into the greeting or the tail
    logic open_q;  // a command was started, and its outcome has not been reported
    logic ended_q;  // the core has finished it
    logic cancel_q;

    logic cmd_ready, in_ready, out_valid, done;
    logic entropy_valid, entropy_ready, pool_full;
    logic [7:0] out_data, entropy_data;
    logic [31:0] cycles;
    status_e status;

    wire starts = request_q.kind[4:2] == KindStart[4:2];
    wire reporting = reply_q == ReplyTaken && request_q.finish;
    wire [39:0] tail = reporting ? {cycles, 8'(status)} : {32'd0, reply_q};

    edhs_core #(
        .Config(Config)
    ) core (
        .cmd_valid(state_q == Start),
        .cmd(command_e'(request_q.kind[1:0])),
        .cmd_protect(request_q.protect),
        .cancel(cancel_q),
        .in_valid(state_q == End || (state_q == Feed && request_valid)),
        .in_data(request_data),
        .in_end(state_q == End),
        .out_ready(state_q == Output && reply_ready),
        .*
    );

    // The host's random bytes. They serve one command, so that no mask is ever used twice.
    logic unused_pool_empty;
    byte_buffer #(
        .Depth(128)
    ) pool (
        .clk,
        .clear(rst || done),
        .push(state_q == Fill && request_valid),
        .push_data(request_data),
        .full(pool_full),
        .valid(entropy_valid),
        .ready(entropy_ready),
        .data(entropy_data),
        .empty(unused_pool_empty)
    );

    assign request_ready = request_held && (state_q inside {Tag, Kind, Fill} || (state_q == Feed && in_ready));
    assign request_drop = state_q == Drop && request_held;
    assign reply_valid = state_q inside {Head, Identity, Tail} || (state_q == Output && out_valid);
    assign reply_first = state_q == Head;
    assign reply_last = state_q == Tail && index_q == 3'd4;

    always_comb begin
        unique case (state_q)
            Head: reply_data = {1'b1, tag_q};
            Identity: reply_data = Greeting[8*index_q+:8];
            Tail: reply_data = tail[8*index_q+:8];
            default: reply_data = out_data;
        endcase
    end

    always_ff @(posedge clk) begin
        // A core that has output while it is being fed was sent too much.
        cancel_q <= state_q inside {Feed, End} && out_valid;
        if (done) ended_q <= 1'b1;

        unique case (state_q)
            Tag:
            if (request_held && request_valid) begin
                tag_q   <= request_data[6:0];
                state_q <= request_data[7] ? Drop : Kind;  // an echo of a reply is not answered
            end
            Kind:
            if (request_valid) begin
                request_q <= request_data;
                state_q   <= Decode;
            end
            Decode:
            if (request_q.kind == KindContinue) begin
                reply_q <= open_q ? ReplyTaken : ReplyNoCommand;
                state_q <= open_q ? Feed : Head;
            end else begin
                cancel_q <= 1'b1;
                open_q   <= 1'b0;
                state_q  <= Settle;
            end
            Settle: if (cmd_ready && !cancel_q) state_q <= Dispatch;
            Dispatch:
            if (!starts) begin
                reply_q <= request_q.kind inside {KindHello, KindEntropy} ? ReplyOk : ReplyUnknown;
                state_q <= request_q.kind == KindEntropy ? Fill : Head;
            end else if (request_q.protect && !pool_full) begin
                reply_q <= ReplyNoEntropy;
                state_q <= Head;
            end else begin
                reply_q <= ReplyTaken;
                state_q <= Start;
            end
            Fill: if (request_empty) state_q <= Head;
            Start:
            if (cmd_ready) begin
                open_q  <= 1'b1;
                ended_q <= 1'b0;
                state_q <= Feed;
            end
            Feed: if (ended_q || request_empty) state_q <= request_q.end_message ? End : Head;
            End: if (ended_q || in_ready) state_q <= Head;
            Head: begin
                index_q <= '0;
                if (reply_ready) state_q <= reporting ? Output : request_q.kind == KindHello ? Identity : Tail;
            end
            Identity:
            if (reply_ready) begin
                index_q <= index_q == 3'd5 ? '0 : index_q + 3'd1;
                if (index_q == 3'd5) state_q <= Tail;
            end
            Output:
            if (ended_q) begin
                open_q  <= 1'b0;
                state_q <= Tail;
            end
            Tail:
            if (reply_ready) begin
                index_q <= index_q + 3'd1;
                if (reply_last) state_q <= Drop;
            end
            default: state_q <= Tag;
        endcase

        if (rst || (state_q != Tag && !request_held)) begin
            cancel_q <= 1'b1;
            open_q   <= 1'b0;
            state_q  <= Tag;
        end
    end
endmodule
