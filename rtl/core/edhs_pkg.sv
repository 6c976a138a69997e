// The core's commands and their outcomes. Every byte string is in the order of RFC 8032. END is a beat of the
// input stream with `in_end` set; it carries no byte.
package edhs_pkg;

    // The values of the parameter `Config`.
    localparam int ConfigSmall = 0, ConfigFast = 1, ConfigMedium = 2;

    typedef enum logic [1:0] {
        // In: seed (32). Out: public key (32). The key stays loaded for CmdSign.
        CmdKeygen = 2'd0,
        // In: message, END, the same message again, END. Out: signature (64), only with StatusOk.
        CmdSign   = 2'd1,
        // In: signature (64), public key (32), message, END. Out: nothing. The loaded key is untouched.
        CmdVerify = 2'd2,
        // In and out: nothing. Erases the key and all that was derived from it, as a reset does.
        CmdClear  = 2'd3
    } command_e;

    typedef enum logic [2:0] {
        StatusOk             = 3'd0,  // for CmdVerify: valid under policy `default`
        StatusInvalid        = 3'd1,  // CmdVerify, after all of its input has been taken
        StatusNoKey          = 3'd2,  // CmdSign without a key, at once: no input has been taken
        StatusMessageChanged = 3'd3,  // CmdSign: the two passes differed, and nothing was put out
        StatusAborted        = 3'd4   // `cancel` ended the command
    } status_e;

endpackage
