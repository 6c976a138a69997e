// Runs the core on what `edhs vectors --format readmemh` wrote. Name the file with +vectors=FILE.
module vectors_bench
    import edhs_pkg::*;
#(
    parameter int Config = ConfigMedium,
    parameter int Capacity = 1 << 20  // bytes
);
    logic [7:0] memory[Capacity];

    logic clk = 1'b0, rst = 1'b1;
    logic cmd_valid = 1'b0, in_valid = 1'b0, in_end = 1'b0;
    logic cmd_ready, in_ready, out_valid, done;
    logic [7:0] in_data = '0, out_data;
    logic [511:0] output_q;  // the last 64 bytes, the newest lowest
    command_e cmd = CmdClear;
    status_e status;

    edhs_core #(.Config(Config)) core (
        .cmd_protect(1'b0), .cancel(1'b0), .out_ready(1'b1), .entropy_valid(1'b0), .entropy_data(8'b0),
        /* verilator lint_off PINCONNECTEMPTY */
        .entropy_ready(), .cycles(), .key_loaded(),
        /* verilator lint_on PINCONNECTEMPTY */
        .*
    );

    always_ff @(posedge clk) if (out_valid) output_q <= {output_q[503:0], out_data};

    // The inputs change while the clock is low.
    int cycles_left = 0;
    initial forever begin
        #5 clk = !clk;
        if (clk && !rst) cycles_left--;
        if (cycles_left < 0) $fatal(1, "the core does not answer");
    end

    task automatic start(command_e command);
        cycles_left = 400_000;
        while (!cmd_ready) @(negedge clk);
        {cmd_valid, cmd} = {1'b1, command};
        @(negedge clk) cmd_valid = 1'b0;
    endtask

    task automatic send(int from, int size, logic with_end);
        for (int i = 0; i < size + int'(with_end); i++) begin
            {in_valid, in_end, in_data} = {1'b1, i == size, memory[from+i]};
            while (!in_ready) @(negedge clk);
            @(negedge clk) in_valid = 1'b0;
        end
    endtask

    int failures = 0, count = 0;

    // Waits for the command's end, and compares its outcome and its output.
    task automatic check(string what, status_e outcome, int from, int size);
        logic same;
        while (!done) @(negedge clk);
        same = status == outcome;
        for (int i = 0; i < size; i++) same &= output_q[8*(size-1-i)+:8] === memory[from+i];
        if (same !== 1'b1) begin
            $display("vector %0d: %s differs; the outcome is %0d", count, what, status);
            failures++;
        end
    endtask

    initial begin
        string path;
        int at, size, signature, key, message;
        logic [1:0] flags;
        if (!$value$plusargs("vectors=%s", path)) $fatal(1, "name a file with +vectors=FILE");
        $readmemh(path, memory);
        repeat (2) @(negedge clk);
        cycles_left = 1000;
        rst = 1'b0;

        at = 0;
        while (memory[at][7] === 1'b1) begin
            flags = memory[at][1:0];
            size = int'({memory[at+2], memory[at+1]});
            signature = at + 3;
            key = signature + 64;
            message = key + 32;
            at = message + size;

            start(CmdVerify);
            send(signature, 64 + 32 + size, 1'b1);
            check("the verdict", flags[0] ? StatusOk : StatusInvalid, 0, 0);
            if (flags[1]) begin
                start(CmdKeygen);
                send(at, 32, 1'b0);
                check("the key", StatusOk, key, 32);
                start(CmdSign);
                repeat (2) send(message, size, 1'b1);
                check("the signature", StatusOk, signature, 64);
                at += 32;
            end
            count++;
        end
        if (count == 0) $fatal(1, "%s holds no vector", path);
        if (failures != 0) $fatal(1, "%0d differences in %0d vectors", failures, count);
        $display("%0d vectors passed", count);
        $finish;
    end
endmodule
