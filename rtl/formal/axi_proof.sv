// The handshake rules of AXI4-Lite, for edhs_axi. Nothing is assumed but a reset in the first cycle: the master and
// the core may do anything in any cycle.
module axi_proof #(
    parameter int PatienceLog2 = 16
) (
    input logic        aclk, aresetn,
    input logic        s_axi_awvalid, s_axi_wvalid, s_axi_bready, s_axi_arvalid, s_axi_rready,
    input logic [6:0]  s_axi_awaddr, s_axi_araddr,
    input logic [31:0] s_axi_wdata,
    input logic [3:0]  s_axi_wstrb,
    input logic [48:0] core_outputs
);
    localparam logic [1:0] Okay = 2'b00, SlvErr = 2'b10;

    logic s_axi_awready, s_axi_wready, s_axi_bvalid, s_axi_arready, s_axi_rvalid;
    logic [1:0] s_axi_bresp, s_axi_rresp;
    logic [31:0] s_axi_rdata;

    edhs_axi #(.PatienceLog2(PatienceLog2)) dut (
        .entropy_valid(1'b0), .entropy_data(8'b0), .entropy_ready(), .irq(), .*
    );

    // The transfers that have been taken and not answered, and how long a whole write has waited for its response.
    logic [2:0] addresses_q, data_q, reads_q;
    logic [PatienceLog2+1:0] owed_q;
    logic started_q = 1'b0, was_reset_q, b_stalled_q, r_stalled_q;
    logic [1:0] b_q;
    logic [33:0] r_q;

    wire write_answered = s_axi_bvalid && s_axi_bready, read_answered = s_axi_rvalid && s_axi_rready;

    always_ff @(posedge aclk) begin
        addresses_q <= addresses_q + 3'(s_axi_awvalid && s_axi_awready) - 3'(write_answered);
        data_q <= data_q + 3'(s_axi_wvalid && s_axi_wready) - 3'(write_answered);
        reads_q <= reads_q + 3'(s_axi_arvalid && s_axi_arready) - 3'(read_answered);
        owed_q <= addresses_q != '0 && data_q != '0 && !s_axi_bvalid ? owed_q + 1'b1 : '0;
        {b_stalled_q, b_q} <= {s_axi_bvalid && !s_axi_bready, s_axi_bresp};
        {r_stalled_q, r_q} <= {s_axi_rvalid && !s_axi_rready, s_axi_rresp, s_axi_rdata};
        {started_q, was_reset_q} <= {1'b1, !aresetn};
        if (!aresetn) {addresses_q, data_q, reads_q, owed_q, b_stalled_q, r_stalled_q} <= '0;
    end

    always_comb begin
        if (!started_q) assume (!aresetn);
        if (started_q) begin
            if (was_reset_q) quiet_after_reset: assert (!s_axi_bvalid && !s_axi_rvalid);
            if (b_stalled_q) write_response_holds: assert (s_axi_bvalid && s_axi_bresp == b_q);
            if (r_stalled_q) read_response_holds: assert (s_axi_rvalid && {s_axi_rresp, s_axi_rdata} == r_q);
            if (s_axi_bvalid) write_response_was_asked_for: assert (addresses_q != '0 && data_q != '0);
            if (s_axi_bvalid) write_response_is_legal: assert (s_axi_bresp == Okay || s_axi_bresp == SlvErr);
            if (s_axi_rvalid) read_response_is_legal: assert (s_axi_rresp == Okay || s_axi_rresp == SlvErr);
            if (!s_axi_bvalid) write_is_answered_in_time: assert (owed_q <= 2 ** PatienceLog2);
            read_is_answered_at_once: assert (reads_q == 3'(s_axi_rvalid));
            if (addresses_q == '0) ready_for_an_address: assert (s_axi_awready);
            if (data_q == '0) ready_for_data: assert (s_axi_wready);
            if (reads_q == '0) ready_for_a_read: assert (s_axi_arready);

            // What the induction needs besides.
            assert (addresses_q == 3'(dut.have_address_q) + 3'(s_axi_bvalid));
            assert (data_q == 3'(dut.have_data_q) + 3'(s_axi_bvalid));
            if (!s_axi_bvalid && !was_reset_q) assert (owed_q == $bits(owed_q)'(dut.waited_q));

            data_before_its_address: cover (data_q == 3'd1 && addresses_q == '0);
            second_write_behind_a_response: cover (b_stalled_q && addresses_q == 3'd2 && data_q == 3'd2);
            write_after_a_wait: cover (write_answered && s_axi_bresp == Okay && owed_q > 2);
            write_out_of_patience: cover (write_answered && s_axi_bresp == SlvErr && owed_q > 2 ** PatienceLog2);
            stalled_read_of_a_result: cover (r_stalled_q && read_answered && s_axi_rdata == 32'h12345678);
        end
    end
endmodule

// Stands in for the core, with outputs that the solver chooses.
module edhs_core #(
    parameter int Config = 0
) (
    input  logic               clk, rst, cmd_valid, cmd_protect, cancel, in_valid, in_end, out_ready, entropy_valid,
    input  edhs_pkg::command_e cmd,
    input  logic [7:0]         in_data, entropy_data,
    output logic               cmd_ready, in_ready, out_valid, entropy_ready, done, key_loaded,
    output logic [7:0]         out_data,
    output edhs_pkg::status_e  status,
    output logic [31:0]        cycles
);
    assign {cmd_ready, in_ready, out_valid, entropy_ready, done, key_loaded} = axi_proof.core_outputs[48:43];
    assign status = edhs_pkg::status_e'(axi_proof.core_outputs[42:40]);
    assign {out_data, cycles} = axi_proof.core_outputs[39:0];
endmodule
