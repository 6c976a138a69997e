// One level of Karatsuba's method on the way down: each operand becomes its low half, its high half and their sum.
module edhs_karatsuba_split #(
    parameter int Count = 1,
    parameter int Half  = 17
) (
    input  logic [2*Half-1:0] whole[Count],
    output logic [Half:0]     parts[3*Count]
);
    for (genvar i = 0; i < Count; i++) begin : g_operand
        assign parts[3*i]   = {1'b0, whole[i][0+:Half]};
        assign parts[3*i+1] = {1'b0, whole[i][Half+:Half]};
        assign parts[3*i+2] = {1'b0, whole[i][0+:Half]} + {1'b0, whole[i][Half+:Half]};
    end
endmodule
