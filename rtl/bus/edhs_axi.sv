// The core as an AXI4-Lite subordinate. docs/interfaces.md has the register map.
//
// A write to INPUT or END is answered once the core has taken it, so software needs no flow control. A write
// that has waited 2^PatienceLog2 cycles gets SLVERR and cancels the command, so the bus can never hang.
module edhs_axi
    import edhs_pkg::*;
#(
    /* verilator lint_off UNUSEDPARAM */
    parameter bit Fast = 1'b1,
    /* verilator lint_on UNUSEDPARAM */
    parameter int PatienceLog2 = 16,
    parameter int Config = int'(Fast)  // as in edhs_core
) (
    input logic aclk,
    input logic aresetn,

    input  logic        s_axi_awvalid,
    output logic        s_axi_awready,
    input  logic [ 6:0] s_axi_awaddr,
    input  logic        s_axi_wvalid,
    output logic        s_axi_wready,
    input  logic [31:0] s_axi_wdata,
    input  logic [ 3:0] s_axi_wstrb,
    output logic        s_axi_bvalid,
    input  logic        s_axi_bready,
    output logic [ 1:0] s_axi_bresp,

    input  logic        s_axi_arvalid,
    output logic        s_axi_arready,
    input  logic [ 6:0] s_axi_araddr,
    output logic        s_axi_rvalid,
    input  logic        s_axi_rready,
    output logic [31:0] s_axi_rdata,
    output logic [ 1:0] s_axi_rresp,

    // From a random number generator, for the protected mode.
    input  logic       entropy_valid,
    output logic       entropy_ready,
    input  logic [7:0] entropy_data,

    output logic irq  // STATUS.DONE
);
    localparam logic [1:0] Okay = 2'b00, SlvErr = 2'b10;
    // Word addresses. The result is words 16 to 31.
    localparam logic [4:0] RegId = 5'd0, RegVersion = 5'd1, RegStatus = 5'd2, RegCycles = 5'd3;
    localparam logic [4:0] RegCommand = 5'd4, RegInput = 5'd5, RegEnd = 5'd6, RegCancel = 5'd7, RegAck = 5'd8;

    // The write in hand. `data_q` may be part of a seed, and is zeroed when the write is answered.
    logic have_address_q, have_data_q;
    logic [4:0] address_q;
    logic [31:0] data_q;
    logic [3:0] strobes_q;
    logic [PatienceLog2:0] waited_q;

    logic running_q, done_q, cancel_q;
    logic [2:0] outcome_q;
    logic [3:0][7:0] result[16];
    logic [6:0] result_size_q;

    logic cmd_ready, in_ready, out_valid, done, key_loaded;
    logic [7:0] out_data;
    logic [31:0] cycles;
    status_e status;

    wire writing = have_address_q && have_data_q && !s_axi_bvalid;
    wire commanding = writing && address_q == RegCommand && strobes_q[0] && data_q[7:3] == '0 && !running_q;
    wire feeding = writing && address_q == RegInput && strobes_q != '0 && running_q;
    wire ending = writing && address_q == RegEnd && running_q;
    wire waiting = feeding || (ending && !in_ready) || (commanding && !cmd_ready);
    wire answering = writing && (!waiting || waited_q[PatienceLog2]);
    wire accepted = !waiting && (commanding || address_q inside {RegInput, RegEnd, RegCancel, RegAck});
    wire [1:0] unused_byte_addresses = s_axi_awaddr[1:0] | s_axi_araddr[1:0];

    edhs_core #(
        .Config(Config)
    ) core (
        .clk(aclk),
        .rst(!aresetn),
        .cmd_valid(commanding),
        .cmd(command_e'(data_q[1:0])),
        .cmd_protect(data_q[2]),
        .cancel(cancel_q),
        .in_valid(ending || (feeding && strobes_q[0])),
        .in_data(data_q[7:0]),
        .in_end(ending),
        .out_ready(1'b1),
        .*
    );

    assign s_axi_awready = !have_address_q;
    assign s_axi_wready = !have_data_q;
    assign s_axi_arready = !s_axi_rvalid;
    assign irq = done_q;

    always_ff @(posedge aclk) begin : writes
        if (s_axi_awvalid && s_axi_awready) {have_address_q, address_q} <= {1'b1, s_axi_awaddr[6:2]};
        if (s_axi_wvalid && s_axi_wready) {have_data_q, data_q, strobes_q} <= {1'b1, s_axi_wdata, s_axi_wstrb};
        if (feeding && (in_ready || !strobes_q[0])) {data_q, strobes_q} <= {data_q >> 8, strobes_q >> 1};
        if (s_axi_bready) s_axi_bvalid <= 1'b0;
        waited_q <= waiting ? waited_q + 1'b1 : '0;
        cancel_q <= answering && (waiting || address_q == RegCancel);
        if (answering) {s_axi_bvalid, s_axi_bresp} <= {1'b1, accepted ? Okay : SlvErr};
        if (answering || !aresetn) {have_address_q, have_data_q, data_q} <= '0;
        if (!aresetn) s_axi_bvalid <= 1'b0;
    end

    always_ff @(posedge aclk) begin : commands
        if (out_valid) begin
            result[result_size_q[5:2]][result_size_q[1:0]] <= out_data;
            result_size_q <= result_size_q + 7'd1;
        end
        if (writing && address_q == RegAck) done_q <= 1'b0;
        if (done) {running_q, done_q, outcome_q} <= {2'b01, status};
        // Until a command has ended its outcome reads 7, so that no stale or blank value can mean valid.
        if (!aresetn || (commanding && cmd_ready)) begin
            {running_q, done_q, outcome_q, result_size_q} <= {aresetn, 1'b0, 3'd7, 7'd0};
        end
    end

    wire [4:0] read_address = s_axi_araddr[6:2];
    wire result_there = outcome_q == StatusOk && {1'b0, read_address[3:0]} < result_size_q[6:2];

    always_ff @(posedge aclk) begin : reads
        if (s_axi_rready) s_axi_rvalid <= 1'b0;
        if (s_axi_arvalid && s_axi_arready) begin
            s_axi_rvalid <= 1'b1;
            s_axi_rresp  <= read_address[4] || read_address <= RegCycles ? Okay : SlvErr;
            unique case (read_address)
                RegId: s_axi_rdata <= "shde";
                RegVersion: s_axi_rdata <= {22'd0, 2'(Config), 8'd1};
                RegStatus: s_axi_rdata <= {25'd0, outcome_q, 1'b0, key_loaded, done_q, running_q};
                RegCycles: s_axi_rdata <= outcome_q == 3'd7 ? '0 : cycles;
                default: s_axi_rdata <= read_address[4] && result_there ? result[read_address[3:0]] : '0;
            endcase
        end
        if (!aresetn) s_axi_rvalid <= 1'b0;
    end

`ifndef SYNTHESIS
    write_response_holds :
    assert property (@(posedge aclk) disable iff (!aresetn)
        aresetn && s_axi_bvalid && !s_axi_bready |=> s_axi_bvalid && $stable(s_axi_bresp));
    read_response_holds :
    assert property (@(posedge aclk) disable iff (!aresetn)
        aresetn && s_axi_rvalid && !s_axi_rready |=> s_axi_rvalid && $stable({s_axi_rresp, s_axi_rdata}));
    no_data_is_left_behind :
    assert property (@(posedge aclk) disable iff (!aresetn) have_data_q || data_q == '0);
`endif
endmodule
