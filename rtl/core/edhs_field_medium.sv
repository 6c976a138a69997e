// The field unit of `medium`: registers in block RAM, table ROM, and a multiplier that takes three steps.
//
// A product or a load may be issued every third cycle. A product issued in cycle t takes the write port in t + 8 to
// t + 10, and an operation issued in t + 8 can use it. A store takes the port in t to t + 2, and can be used in t + 1.
// A load's value comes in t + 9. gen/machine.py holds the same figures.
module edhs_field_medium
    import edhs_isa_pkg::*;
(
    input logic      clk,
    input logic      rst,
    input opcode_e   op,
    input operands_t operands,

    input  logic [255:0] store_data,
    output logic [3:0]   load_lanes,  // which 64-bit lanes of `load_data` are valid
    output logic [255:0] load_data
);
    // Limbs stand 85 bits apart. A product's overlap; a stored number's do not, and all of its 256 bits are kept.
    typedef logic [87:0] limb_t;
    typedef struct packed {
        logic        is_product;
        limb_t [2:0] limbs;
    } number_t;

    function automatic number_t from_bits(logic [255:0] bits);
        return {1'b0, limb_t'(bits[255:170]), limb_t'(bits[169:85]), limb_t'(bits[84:0])};
    endfunction

    logic multiplying, storing, filling;
    logic [8:1] multiplied_q;  // this many cycles ago
    logic [9:1] loaded_q;
    register_t [8:1] dst_q;

    assign multiplying = op == OpMultiply || op == OpSquare;
    assign storing = op == OpStore;
    assign filling = storing || multiplied_q[8];

    always_ff @(posedge clk) begin
        multiplied_q <= rst ? '0 : {multiplied_q[7:1], multiplying};
        loaded_q <= rst ? '0 : {loaded_q[8:1], op == OpLoad};
        dst_q <= {dst_q[7:1], operands.dst};
    end

    // Writing. Every register is kept whole, for c and d, and limb by limb, for a and b.
    (* no_rw_check, ram_style = "block" *) number_t numbers[128];
    (* no_rw_check, ram_style = "block" *) limb_t limbs[512];
    limb_t [2:0] product;
    number_t newest_q;
    register_t newest_dst_q;
    logic [2:0] writing_q;  // which limb

    always_ff @(posedge clk) begin
        if (filling) begin
            newest_q <= multiplied_q[8] ? {1'b1, product} : from_bits(store_data);
            newest_dst_q <= multiplied_q[8] ? dst_q[8] : operands.dst;
        end
        writing_q <= rst ? '0 : {writing_q[1:0], filling};
        if (writing_q[0]) numbers[newest_dst_q] <= newest_q;
        if (writing_q != '0) limbs[{newest_dst_q, writing_q[2:1]}] <= newest_q.limbs[writing_q[2:1]];
    end

    // Cycles 0 and 1: reading. What the RAMs do not hold yet comes from `newest_q`. The last limb of a and b is
    // wanted up to a cycle after that has changed.
    function automatic logic is_newest(register_t register);
        return multiplied_q[8] ? register == dst_q[8] : writing_q[0] && register == newest_dst_q;
    endfunction

    // The table's last entry is zero, and so is d's register when the table is read: an OR joins them.
    logic [255:0] table_entry;
    edhs_rom #(.Width(256), .Depth(4096), .File("table-256.hex")) u_table (
        .clk, .enable(1'b1), .address(operands.table_address | {12{!operands.d_from_table}}), .data(table_entry)
    );

    register_t a_held_q, b_held_q, a_register, b_register;
    limb_t a, b, a_q, b_q, last_limb_q, newest_limb;
    number_t d, d_q;
    limb_t [2:0] c, c_q;
    logic a_newest_q, b_newest_q, c_newest_q, d_newest_q;
    logic [2:1] twice_q, negate_b_q, negate_d_q;

    assign {a_register, b_register} = multiplying ? {operands.a, operands.b} : {a_held_q, b_held_q};
    assign newest_limb = multiplied_q[1] ? newest_q.limbs[0] : multiplied_q[2] ? newest_q.limbs[1] : last_limb_q;

    always_ff @(posedge clk) begin
        {a_held_q, b_held_q} <= {a_register, b_register};
        a <= limbs[{a_register, multiplied_q[2:1]}];
        b <= limbs[{b_register, multiplied_q[2:1]}];
        c <= numbers[operands.c].limbs;
        d <= numbers[operands.d];
        {c_newest_q, d_newest_q} <= {is_newest(operands.c), is_newest(operands.d) && !operands.d_from_table};
        if (multiplying) begin
            {a_newest_q, b_newest_q} <= {is_newest(operands.a), is_newest(operands.b)};
            {twice_q[1], negate_b_q[1], negate_d_q[1]} <= {operands.twice, operands.negate_b, operands.negate_d};
        end

        last_limb_q <= newest_q.limbs[2];
        a_q <= a_newest_q ? newest_limb : a;
        b_q <= b_newest_q ? newest_limb : b;
        c_q <= c_newest_q ? newest_q.limbs : c;
        d_q <= d_newest_q ? newest_q : d | from_bits(table_entry);
        {twice_q[2], negate_b_q[2], negate_d_q[2]} <= {twice_q[1], negate_b_q[1], negate_d_q[1]};
    end

    // Cycle 2: the factors. A difference gets 8p added, written with limbs of 2^88 - 8 and a lowest of 2^88 - 152.
    // The 88-bit complement is 2^88 - 1 - second, and a row of full adders takes off the rest.
    function automatic logic [88:0] factor(limb_t first, limb_t second, logic negate, logic lowest);
        logic [88:0] p = 89'(first), q = {1'b0, second ^ {88{negate}}};
        logic [88:0] r = !negate ? '0 : lowest ? -89'd151 : -89'd7;
        return (p ^ q ^ r) + ((p & q | r & (p | q)) << 1);
    endfunction

    logic [88:0] x;
    logic [2:0][88:0] y;

    assign x = factor(a_q, b_q, negate_b_q[2], multiplied_q[2]);
    for (genvar i = 0; i < 3; i++) begin : g_y
        assign y[i] = factor(c_q[i], d_q.limbs[i], negate_d_q[2], i == 0);
    end

    edhs_rows u_multiplier (
        .clk, .rst, .start(multiplied_q[2]), .x(twice_q[2] ? {x, 1'b0} : {1'b0, x}), .y, .product
    );

    // Cycles 3 to 8 of a load: a product's limbs go twice round a ring, and their carries with them. The top one comes
    // down times 19 after the first round, which leaves a number below 2^255 + 2^8.
    limb_t [2:0] ring_q;
    limb_t carried;
    logic [7:0] carry_q, times_19[8];
    logic is_product_q, turning_q;

    for (genvar i = 0; i < 8; i++) begin : g_times_19
        assign times_19[i] = 8'(19 * i);
    end
    assign carried = ring_q[0] + limb_t'(carry_q);

    always_ff @(posedge clk) begin
        turning_q <= loaded_q[2] ? d_q.is_product : is_product_q && loaded_q[7:3] != '0;
        if (turning_q) begin
            ring_q  <= {2'b0, carried[85] && loaded_q[8], carried[84:0], ring_q[2:1]};
            carry_q <= loaded_q[5] ? times_19[carried[87:85]] : 8'(carried[87:85]);
        end
        if (loaded_q[2]) {is_product_q, ring_q, carry_q} <= {d_q, 8'b0};
    end

    assign load_data  = {ring_q[2][85:0], ring_q[1][84:0], ring_q[0][84:0]};
    assign load_lanes = {4{loaded_q[9]}};

`ifndef SYNTHESIS
    one_reader: assert property (@(posedge clk) rst || !(multiplying && multiplied_q[2:1] != '0));
    one_loader: assert property (@(posedge clk) rst || $onehot0(loaded_q[8:2]));
    one_writer: assert property (@(posedge clk) rst || $onehot0({storing, multiplied_q[8], writing_q[1:0]}));
`endif
endmodule
