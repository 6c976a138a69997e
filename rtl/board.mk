# The core's two surroundings, the AXI4-Lite wrapper and the ULX3S, and their tests. See docs/interfaces.md.

# The tool that the replay runs.
EDHS ?= ../build/edhs
PYTEST ?= $(shell command -v pytest || command -v pytest-3)

AXI_SOURCES := bus/edhs_axi.sv
BOARD_SOURCES := $(addprefix board/,link_pkg.sv uart_rx.sv uart_tx.sv byte_buffer.sv frame_rx.sv frame_tx.sv \
	link.sv serial_device.sv ulx3s_top.sv)
BOARD_VERILOG := board/ecp5_pll.v
BOARD_TOP := ulx3s_top

SIM_CLOCKS_PER_BIT := 4
BOARD_SIMS := $(CONFIGS:%=board-sim-%)

.PHONY: lint-board test-board test-axi $(BOARD_SIMS)

lint: lint-board
lint-board: $(CORE_DEPS)
	verilator --lint-only $(VERILATOR_FLAGS) --top-module $(BOARD_TOP) $(CORE_SOURCES) $(BOARD_VERILOG) $(BOARD_SOURCES)
	verilator --lint-only $(VERILATOR_FLAGS) --top-module edhs_axi $(CORE_SOURCES) $(AXI_SOURCES)

# Only builds. Run $(BUILD)/board-CONFIG/board-sim, which prints the path of its pseudo-terminal.
$(BOARD_SIMS): board-sim-%: $(BUILD)/board-%/board-sim

$(BUILD)/board-%/board-sim: $(CORE_DEPS) $(RUNTIME) $(BOARD_VERILOG) $(BOARD_SOURCES) board/board_sim.cpp
	mkdir -p $(@D)
	$(VERILATOR_BUILD) --Mdir $(@D) -o $(@F) --top-module $(BOARD_TOP) -GConfig=$(CONFIG_$*) \
		-GClocksPerBit=$(SIM_CLOCKS_PER_BIT) -CFLAGS -DCLOCKS_PER_BIT=$(SIM_CLOCKS_PER_BIT) -LDFLAGS -lutil \
		$(CORE_SOURCES) $(BOARD_VERILOG) $(BOARD_SOURCES) $(abspath board/board_sim.cpp) >$(@D)/log
	touch $@

test: test-board test-axi

test-board: $(BOARD_SIMS)
	EDHS=$(abspath $(EDHS)) BUILD=$(abspath $(BUILD)) $(PYTEST) -q -p no:cacheprovider board/test_board.py

# The wrapper is the same in both configurations, so one is enough.
test-axi: $(BUILD)/axi/bench
	$<

$(BUILD)/axi/bench: $(CORE_DEPS) $(RUNTIME) $(AXI_SOURCES) bus/axi_bench.cpp
	mkdir -p $(@D)
	$(VERILATOR_BUILD) --Mdir $(@D) -o $(@F) --top-module edhs_axi "-GFast=1'b0" -LDFLAGS -lsodium \
		$(CORE_SOURCES) $(AXI_SOURCES) $(abspath bus/axi_bench.cpp) >$(@D)/log
	touch $@
