// The field unit of `small`: registers, table ROM and multiplier, all one 64-bit limb wide.
//
// A product takes n = 16 steps, a square 10 and a load 4; the next of them may be issued n cycles later. A product
// issued in cycle t is written in t + n + 6 to t + n + 9, low limb first, and an operation issued in t + n + 8 can
// use it. A store writes in t + 1 to t + 4, and must not meet a product. gen/machine.py holds the same figures.
//
// Column k of a product is the sum of x[i] * y[j] over i + j = k, and of 38 times that over i + j = k + 4, since
// 2^256 = 38 modulo p. What the last column has from 2^255 up comes down multiplied by 19 while the limbs are
// written, which leaves a result below 2^255 + 2^77.
module edhs_field_small
    import edhs_isa_pkg::*;
(
    input logic      clk,
    input logic      rst,
    input opcode_e   op,
    input operands_t operands,

    input  logic [255:0] store_data,  // held until it has been written
    output logic [3:0]   load_lanes,  // which 64-bit lanes of `load_data` are valid
    output logic [255:0] load_data
);
    typedef logic [63:0] limb_t;

    // Step s works on column s / 4. It takes i in the order 0, 2, 1, 3, so that an operand's high limbs, which are
    // written last, are needed last. A square skips i > j and doubles i < j; a load takes only i = 0.
    function automatic logic [1:0] x_limb(logic [1:0] position);
        return {position[0], position[1]};
    endfunction

    function automatic logic [1:0] y_limb(logic [3:0] s);
        return s[3:2] - x_limb(s[1:0]);
    endfunction

    function automatic logic [3:0] next_square_step(logic [3:0] s);
        logic [3:0] next = '0;
        for (int later = 15; later > 0; later--) begin
            if (4'(later) > s && x_limb(2'(later)) <= y_limb(4'(later))) next = 4'(later);
        end
        return next;
    endfunction

    // What travels down the pipeline beside the data of a step.
    typedef struct packed {
        logic       multiplying;
        logic       loading;
        logic       from_table;
        logic       negate_b;
        logic       negate_d;
        logic       x_lowest;
        logic       y_lowest;
        logic       doubled;
        logic       wrapped;
        logic       first;   // of its column
        logic       last;    // of the product
        logic [1:0] column;
    } tag_t;

    logic issuing;
    opcode_e op_q, current_op;
    operands_t operands_q, current;
    logic [3:0] step_q, step_d;
    logic [1:0] i, j;
    tag_t tag;
    /* verilator lint_off UNUSEDSIGNAL */
    tag_t [6:1] tag_q;  // each stage uses a few of the fields
    /* verilator lint_on UNUSEDSIGNAL */

    assign issuing = op == OpMultiply || op == OpSquare || op == OpLoad;
    assign current_op = step_q != '0 ? op_q : op;
    assign current = issuing ? operands : operands_q;
    assign i = x_limb(step_q[1:0]);
    assign j = y_limb(step_q);

    always_comb begin
        unique case (current_op)
            OpMultiply: step_d = step_q + 4'd1;
            OpSquare: step_d = next_square_step(step_q);
            OpLoad: step_d = step_q + 4'd4;
            default: step_d = '0;
        endcase
        tag = '{
            multiplying: current_op == OpMultiply || current_op == OpSquare,
            loading: current_op == OpLoad,
            from_table: current.d_from_table,
            negate_b: current.negate_b,
            negate_d: current.negate_d,
            x_lowest: i == '0,
            y_lowest: j == '0,
            doubled: current_op == OpSquare ? i != j : current.twice,
            wrapped: i > step_q[3:2],
            first: i == '0,
            last: step_d == '0,
            column: step_q[3:2]
        };
    end

    always_ff @(posedge clk) begin
        {op_q, operands_q, step_q} <= {current_op, current, step_d};
        tag_q <= {tag_q[5:1], tag};
        if (rst) {step_q, tag_q} <= '0;
    end

    // Cycles 0 and 1: reading.
    (* no_rw_check *) limb_t registers[512];
    limb_t a, b, c, d, table_limb, a_q, b_q, c_q, d_q;

    edhs_rom #(.Width(64), .Depth(16384), .File("table-64.hex")) u_table (
        .clk, .enable(1'b1), .address({current.table_address, j}), .data(table_limb)
    );

    always_ff @(posedge clk) begin
        a <= registers[{current.a, i}];
        b <= registers[{current.b, i}];
        c <= registers[{current.c, j}];
        d <= registers[{current.d, j}];
        {a_q, b_q, c_q, d_q} <= {a, b, c, tag_q[1].from_table ? table_limb : d};
    end

    assign load_data  = {4{d_q}};
    assign load_lanes = 4'(tag_q[2].loading) << tag_q[2].column;

    // Cycle 2: the factors, without carries between limbs. A difference gets 4p added, written with limbs of
    // 2^65 - 2 and a lowest of 2^65 - 76; the complement below is -second - 1.
    function automatic logic [65:0] factor(limb_t first, limb_t second, logic negate, logic lowest);
        logic [65:0] bias = (66'd1 << 65) - (lowest ? 66'd75 : 66'd1);
        return 66'(first) + (66'(second) ^ {66{negate}}) + (negate ? bias : '0);
    endfunction

    logic [65:0] x, y_q;
    logic [66:0] x_q;
    assign x = factor(a_q, b_q, tag_q[2].negate_b, tag_q[2].x_lowest);
    always_ff @(posedge clk) begin
        x_q <= tag_q[2].doubled ? {x, 1'b0} : {1'b0, x};
        y_q <= factor(c_q, d_q, tag_q[2].negate_d, tag_q[2].y_lowest);
    end

    // Cycles 3 and 4: the product of two limbs. Cycle 5: its column, where 38 = 32 + 4 + 2.
    logic [132:0] product;
    logic [139:0] column_q, carried, once, wrapped;
    limb_t [3:0] result_q;
    logic folding;

    edhs_schoolbook u_multiplier (.clk, .x(x_q), .y(y_q), .product);

    assign carried = !tag_q[5].first ? column_q : tag_q[5].column != '0 ? column_q >> 64 : '0;
    assign once = 140'(product) << tag_q[5].wrapped;
    assign wrapped = tag_q[5].wrapped ? 140'(product) : '0;

    always_ff @(posedge clk) begin
        if (tag_q[5].multiplying) column_q <= carried + once + (wrapped << 2) + (wrapped << 5);
        for (int k = 0; k < 3; k++) begin
            if (tag_q[5].multiplying && tag_q[5].first && tag_q[5].column == 2'(k + 1)) result_q[k] <= column_q[63:0];
        end
        if (folding) result_q[3] <= {1'b0, column_q[62:0]};
    end

    // Cycle 6 of the last step folds the top down, and the next four write. A store uses those four too.
    logic storing_q, writing_q;
    logic [1:0] lane_q, next_lane;
    logic [77:0] top, carry_q, total;
    limb_t limb_q;  // of the lane being written
    register_t product_dst_q, write_dst_q;

    assign folding = tag_q[6].multiplying && tag_q[6].last;
    assign next_lane = lane_q + 2'd1;
    assign top = 78'(column_q[135:63]);
    assign total = carry_q + 78'(limb_q);

    always_ff @(posedge clk) begin
        if (tag_q[1].multiplying && tag_q[1].last) product_dst_q <= operands_q.dst;
        if (writing_q) begin
            registers[{write_dst_q, lane_q}] <= total[63:0];
            limb_q <= storing_q ? store_data[64*next_lane+:64] : result_q[next_lane];
            carry_q <= total >> 64;
            lane_q <= next_lane;
            writing_q <= lane_q != 2'd3;
        end
        if (folding || op == OpStore) begin
            limb_q <= folding ? result_q[0] : store_data[63:0];
            carry_q <= folding ? (top << 4) + (top << 1) + top : '0;
            {writing_q, storing_q} <= {1'b1, !folding};
            write_dst_q <= folding ? product_dst_q : operands.dst;
        end
        if (rst) {writing_q, lane_q} <= '0;
    end

`ifndef SYNTHESIS
    one_reader: assert property (@(posedge clk) rst || !(issuing && step_q != '0));
    one_writer: assert property (@(posedge clk) rst || $onehot0({folding, op == OpStore, writing_q && lane_q != 2'd3}));
`endif
endmodule
