// The constants of the serial protocol, which docs/interfaces.md describes.
package link_pkg;

    localparam logic [7:0] Version = 8'd1;

    // Framing is SLIP's (RFC 1055).
    localparam logic [7:0] Delimiter = 8'hc0;
    localparam logic [7:0] Escape = 8'hdb;
    localparam logic [7:0] EscapedDelimiter = 8'hdc;
    localparam logic [7:0] EscapedEscape = 8'hdd;

    // The second byte of a request.
    typedef struct packed {
        logic       finish;       // reply only when the command has ended, with its outcome
        logic       end_message;  // the payload ends a message
        logic       protect;
        logic [4:0] kind;
    } request_t;

    localparam logic [4:0] KindHello = 5'd0;
    localparam logic [4:0] KindEntropy = 5'd1;
    localparam logic [4:0] KindContinue = 5'd2;
    localparam logic [4:0] KindStart = 5'd4;  // plus an edhs_pkg::command_e

    // A reply's status is one of these, or an edhs_pkg::status_e.
    typedef enum logic [7:0] {
        ReplyOk        = 8'h00,
        ReplyTaken     = 8'h10,
        ReplyUnknown   = 8'h11,
        ReplyNoCommand = 8'h12,
        ReplyNoEntropy = 8'h13
    } reply_e;

    // CRC-32 as in Ethernet and zlib. Run over a frame and the complement of its own CRC, it gives CrcResidue.
    localparam logic [31:0] CrcInitial = 32'hffffffff;
    localparam logic [31:0] CrcResidue = 32'hdebb20e3;

    function automatic logic [31:0] crc_update(logic [31:0] crc, logic [7:0] data);
        logic [31:0] result;
        result = crc ^ 32'(data);
        for (int i = 0; i < 8; i++) result = (result >> 1) ^ (result[0] ? 32'hedb88320 : 32'h0);
        return result;
    endfunction

endpackage
