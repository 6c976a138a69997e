// One level of Karatsuba's method on the way up. The products of the low halves, the high halves and the sums give
// high * 2^(2 * Half) + (sums - low - high) * 2^Half + low.
module edhs_karatsuba_merge #(
    parameter int Count = 1,
    parameter int Half  = 17
) (
    input  logic [2*Half+1:0] parts[3*Count],
    output logic [4*Half-1:0] whole[Count]
);
    for (genvar i = 0; i < Count; i++) begin : g_product
        logic [2*Half-1:0] low, high;
        logic [2*Half:0] middle;

        assign low = parts[3*i][2*Half-1:0];
        assign high = parts[3*i+1][2*Half-1:0];
        assign middle = parts[3*i+2][2*Half:0] - {1'b0, low} - {1'b0, high};
        assign whole[i] = {{high, low[Half+:Half]} + (3 * Half)'(middle), low[0+:Half]};
    end
endmodule
