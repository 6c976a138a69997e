// The microcode's instruction set, and the constants that several units share. gen/isa.py is the other side.
//
// There are no branches, and nothing is interlocked: the generator spaces dependent instructions with `idle`,
// and waits for the units that run in the background with `await`.
package edhs_isa_pkg;

    // The group order is 2^252 + OrderTail.
    localparam logic [124:0] OrderTail = 125'h14def9dea2f79cd65812631a5cf5d3ed;
    // Added to a difference to keep it positive: 4p = 2^257 - 76.
    localparam logic [257:0] FourP = (258'd1 << 257) - 258'd76;
    // The division steps in a round of the inverter.
    localparam int RoundSteps = 59;

    // 128 registers of 256 bits. Those from FirstMultiple up hold two tables of 0 to 8 times a point, with four
    // coordinates an entry.
    typedef logic [6:0] register_t;
    localparam register_t FirstMultiple = 7'd56;

    // X is the transfer register, F the one-bit flag and K the scalar unit's accumulator.
    typedef enum logic [4:0] {
        OpNop,
        OpMultiply,       // dst <- x * y mod p, doubled if `twice`
        OpSquare,         // the same, where x = y
        OpLoad,           // X <- y.b
        OpStore,          // dst <- X
        OpMove,           // starts the mover on the move_t in the low bits of x
        OpHashInit,       // on the hashes in the low bits of x
        OpHashFinish,     // likewise
        OpScalarClear,    // K <- 0
        OpScalarAdd,      // K <- K + X mod l
        OpSetComb,        // the comb's digits <- K
        OpHalve,          // starts halving K
        OpCanonical,      // F <- X >= p; X <- X mod p, for an X that has stood for a cycle
        OpClamp,          // X <- X as RFC 8032 prunes a secret scalar
        OpTakeSign,       // F <- bit 255 of X, which is cleared
        OpTakeParity,     // F <- bit 0 of X
        OpTakeZero,       // F <- X = 0
        OpTakeInRange,    // F <- the X last added to K = 0 was below l
        OpPutSign,        // bit 255 of X <- F
        OpPutFlag,        // X <- F
        OpPutScalar,      // X <- K
        OpRequireSet,     // the command fails unless F = 1
        OpRequireClear,   // the command fails unless F = 0
        OpStopIfFailed,
        OpStop,
        OpInvert,         // the inverter takes X, which is below p
        OpDivide,         // starts a round of division steps
        OpPutEntry        // X <- the entry of the round's matrix that the low bits of x name
    } opcode_e;

    // How a factor's operands depend on digit number `window` of a scalar. In the last four modes, which only y
    // may have, b is a row of the table ROM and not a register.
    typedef enum logic [2:0] {
        ModePlain,
        ModeRho,          // the digit's size picks an entry of a table of multiples; its sign flips `negate`
        ModeTau,
        ModeCombSwap,     // the comb digit's size picks the column; its sign picks row b or b ^ 1
        ModeCombNegate,   // the comb digit's size picks the column; its sign flips `negate`
        ModeCombStart,    // column 2 * window + bit 252 of the comb's scalar
        ModeConstant      // column `window`
    } mode_e;

    // a + b, or a - b.
    typedef struct packed {
        mode_e     mode;
        logic      negate;
        register_t a;
        register_t b;
    } factor_t;

    typedef struct packed {
        logic halver;
        logic scalar;
        logic hashes;
        logic mover;
    } units_t;

    typedef struct packed {
        opcode_e    op;
        units_t     await;   // after `op`, stall until these are idle
        logic [4:0] idle;    // then let this many more cycles pass
        logic [5:0] window;
        logic       twice;
        register_t  dst;
        factor_t    x;
        factor_t    y;
    } instruction_t;

    typedef enum logic [2:0] {
        FromHost,         // 32 bytes
        FromMessage,      // bytes up to END
        FromEntropy,      // 32 bytes
        FromTransfer,     // the 32 bytes of X, which rotates back into place
        FromDigestLow,    // bytes 0 to 31
        FromDigestHigh,   // bytes 32 to 63
        FromDigestDown    // bytes 63 down to 0, into the scalar unit: K <- digest * X mod l
    } source_e;

    typedef struct packed {
        source_e    source;
        logic       digest;       // which hash a digest comes from
        logic       compare;      // the command fails unless the bytes are those of X
        logic       to_host;
        logic       to_transfer;
        logic [1:0] to_hashes;
    } move_t;

    // What the field unit is given once digits have been looked up: dst <- (a ± b) * (c ± d).
    typedef struct packed {
        logic        twice;
        register_t   dst;
        register_t   a;
        register_t   b;
        register_t   c;
        register_t   d;
        logic        negate_b;
        logic        negate_d;
        logic        d_from_table;
        logic [11:0] table_address;
    } operands_t;

endpackage
