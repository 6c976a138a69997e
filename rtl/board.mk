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

.PHONY: lint-board test-board test-axi test-fusesoc $(BOARD_SIMS)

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
		--trace --trace-max-width 512 \
		$(CORE_SOURCES) $(BOARD_VERILOG) $(BOARD_SOURCES) $(abspath board/board_sim.cpp) >$(@D)/log
	touch $@

test: test-board test-axi

# What surrounds the core is the same in every configuration, so `test` tries one.
BOARDS ?= medium
test-board: $(BOARDS:%=board-sim-%)
	EDHS=$(abspath $(EDHS)) BUILD=$(abspath $(BUILD)) BOARDS='$(BOARDS)' \
		$(PYTEST) -q -p no:cacheprovider board/test_board.py

test-axi: $(BUILD)/axi/bench
	$(EDHS) vectors --format readmemh | $<

# The driver must compile with no library's headers, and with either kind of access.
DRIVER_CC = $(CC) -std=c99 -O2 -ffreestanding -nostdinc -isystem $(shell $(CC) -print-file-name=include) \
	-Wall -Wextra -Wconversion -Wpedantic -Werror
$(BUILD)/axi/driver.o: $(wildcard driver/*)
	mkdir -p $(@D)
	$(DRIVER_CC) -c driver/edhs_axi.c -o $@
	$(DRIVER_CC) -DEDHS_AXI_CUSTOM_IO -c driver/edhs_axi.c -o $@

$(BUILD)/axi/bench: $(CORE_DEPS) $(RUNTIME) $(AXI_SOURCES) bus/axi_bench.cpp bus/axi_host.hpp $(BUILD)/axi/driver.o
	rm -f $@
	$(VERILATOR_BUILD) --Mdir $(@D) -o $(@F) --top-module edhs_axi -GConfig=$(CONFIG_medium) \
		-CFLAGS -DEDHS_AXI_CUSTOM_IO -LDFLAGS '$(abspath $(@D))/driver.o -lsodium' \
		$(CORE_SOURCES) $(AXI_SOURCES) $(abspath bus/axi_bench.cpp) >$(@D)/log

$(BUILD)/fusesoc/installed: fusesoc/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

# The bench must pass on a few vectors, and fail when one of them is called valid and is not.
SIM := $(abspath $(BUILD))/fusesoc/sim
test: test-fusesoc
test-fusesoc: $(BUILD)/fusesoc/installed
	touch $(BUILD)/FUSESOC_IGNORE
	$(EDHS) vectors --count 3 --format readmemh >$(SIM).hex
	MAKEFLAGS= $(<D)/bin/fusesoc --cores-root . run --work-root $(SIM) --target sim ::edhs --vectors $(SIM).hex \
		>$(SIM).log 2>&1 || { cat $(SIM).log; exit 1; }
	grep '^3 vectors passed' $(SIM).log
	sed -i '/^\/\/ 1-/{n;s/^80/81/}' $(SIM).hex
	cd $(SIM) && ulimit -c 0 && ./Vvectors_bench +vectors=$(SIM).hex 2>&1 | grep '^vector 1: the verdict differs'
