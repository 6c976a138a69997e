# The core's two surroundings, the AXI4-Lite wrapper and the ULX3S, and their tests. See docs/interfaces.md.

# The tool that the replay runs.
EDHS ?= ../build/edhs
PYTEST ?= $(shell command -v pytest || command -v pytest-3)

AXI_SOURCES := bus/edhs_axi.sv
BOARD_SOURCES := $(addprefix board/,link_pkg.sv uart_rx.sv uart_tx.sv byte_buffer.sv frame_rx.sv frame_tx.sv \
	link.sv serial_device.sv ulx3s_top.sv)
BOARD_VERILOG := board/ecp5_pll.v
BOARD_TOP := ulx3s_top
BOARD_LPF := board/ulx3s.lpf

SIM_CLOCKS_PER_BIT := 4
BOARD_SIMS := $(CONFIGS:%=board-sim-%)

.PHONY: lint-board $(BOARD_SIMS)

lint: lint-board
lint-board: $(CORE_DEPS)
	verilator --lint-only $(VERILATOR_FLAGS) --top-module $(BOARD_TOP) $(CORE_SOURCES) $(BOARD_VERILOG) $(BOARD_SOURCES)
	verilator --lint-only $(VERILATOR_FLAGS) --top-module edhs_axi $(CORE_SOURCES) $(AXI_SOURCES)

# Only builds. Run $(BUILD)/board-CONFIG/board-sim, which prints the path of its pseudo-terminal.
$(BOARD_SIMS): board-sim-%: $(BUILD)/board-%/board-sim

$(BUILD)/board-%/board-sim: $(CORE_DEPS) $(BOARD_VERILOG) $(BOARD_SOURCES) board/board_sim.cpp
	mkdir -p $(@D)
	$(VERILATOR_BUILD) --Mdir $(@D) -o $(@F) --top-module $(BOARD_TOP) "-GFast=1'b$(FAST_$*)" \
		-GClocksPerBit=$(SIM_CLOCKS_PER_BIT) -CFLAGS -DCLOCKS_PER_BIT=$(SIM_CLOCKS_PER_BIT) -LDFLAGS -lutil \
		$(CORE_SOURCES) $(BOARD_VERILOG) $(BOARD_SOURCES) $(abspath board/board_sim.cpp) >$(@D)/log
	touch $@
