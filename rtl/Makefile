# The accelerator's build. README.md describes the targets.

BUILD := build
CONFIGS := small medium fast
CONFIG_small := 0
CONFIG_fast := 1
CONFIG_medium := 2
# Public test vectors, which the core's bench uses if they are there.
VECTORS ?= ../../shared/vectors

.PHONY: lint tidy test test-units test-core test-full leakage synth bitstream clean
.DELETE_ON_ERROR:
.SECONDARY:

test: test-units test-core leakage-medium

clean:
	rm -rf $(BUILD)

# The microcode and the tables.

PROGRAM_PACKAGE := $(BUILD)/generated/edhs_program_pkg.sv
$(PROGRAM_PACKAGE): $(wildcard gen/*.py)
	python3 -B -m gen $(@D)

# The core's sources, packages first, and all that must exist before a tool reads them.
CORE_SOURCES := core/edhs_pkg.sv core/edhs_isa_pkg.sv $(PROGRAM_PACKAGE) \
	$(sort $(filter-out %_pkg.sv,$(wildcard core/*.sv)))
CORE_DEPS := $(CORE_SOURCES)

# Simulation.

VERILATOR_FLAGS := -Wall --assert -DEDHS_GENERATED='"$(abspath $(BUILD))/generated"'
# Compiling is most of what the tests cost. So Verilator's runtime is built once for all models, each model is one
# translation unit, and -O1 is used, which runs about as fast as -O2.
RUNTIME := $(BUILD)/verilated.o
VERILATOR_BUILD := MAKEFLAGS= verilator --cc --exe --build $(VERILATOR_FLAGS) --output-split 10000000 -CFLAGS -std=c++20 \
	-MAKEFLAGS 'OPT_FAST=-O1 VM_GLOBAL_FAST=' -LDFLAGS $(abspath $(RUNTIME))
VERILATOR_INCLUDES = $(addprefix -isystem $(shell verilator --getenv VERILATOR_ROOT)/,include include/vltstd)
BENCH_HEADERS := $(wildcard bench/*.hpp)

$(RUNTIME):
	mkdir -p $(@D)
	printf '#include "%s.cpp"\n' verilated verilated_dpi verilated_threads verilated_vcd_c | \
		$(CXX) -std=c++20 -O1 -c -x c++ - -o $@ $(VERILATOR_INCLUDES)

lint: $(CORE_DEPS)
	for config in 0 1 2; do \
		verilator --lint-only $(VERILATOR_FLAGS) --top-module edhs_core -GConfig=$$config $(CORE_SOURCES) || exit; \
	done

# The benches need only the models' headers for this.
tidy: $(CORE_DEPS)
	for top in edhs_core units edhs_axi $(BOARD_TOP); do \
		verilator --cc -Wno-lint --flatten --trace --Mdir $(BUILD)/tidy --top-module $$top bench/core.vlt $(CORE_SOURCES) \
			bench/units.sv $(AXI_SOURCES) $(BOARD_VERILOG) $(BOARD_SOURCES) || exit; \
	done
	clang-tidy --quiet $(wildcard bench/*.cpp board/*.cpp bus/*.cpp) -- -std=c++20 -DCONFIG=1 -DEDHS_AXI_CUSTOM_IO \
		-DCLOCKS_PER_BIT=$(SIM_CLOCKS_PER_BIT) -isystem $(BUILD)/tidy $(VERILATOR_INCLUDES)

$(BUILD)/units/bench: $(CORE_DEPS) $(RUNTIME) bench/units.sv bench/units.cpp $(BENCH_HEADERS)
	mkdir -p $(@D)
	$(VERILATOR_BUILD) --Mdir $(@D) -o $(@F) --top-module units -Wno-UNUSEDPARAM -LDFLAGS '-lsodium -lgmpxx -lgmp' \
		$(CORE_SOURCES) bench/units.sv $(abspath bench/units.cpp) >$(@D)/log
	touch $@

# Flattened, so that the bench finds every signal of the core in one block of memory.
$(BUILD)/core-%/bench: $(CORE_DEPS) $(RUNTIME) bench/core.vlt bench/core.cpp $(BENCH_HEADERS)
	mkdir -p $(@D)
	$(VERILATOR_BUILD) --Mdir $(@D) -o $(@F) --top-module edhs_core -GConfig=$(CONFIG_$*) --flatten \
		-CFLAGS -DCONFIG=$(CONFIG_$*) -LDFLAGS -lsodium bench/core.vlt $(CORE_SOURCES) $(abspath bench/core.cpp) >$(@D)/log
	touch $@

CORE_BENCHES := $(CONFIGS:%=$(BUILD)/core-%/bench)

test-units: $(BUILD)/units/bench
	$<

test-core: $(CORE_BENCHES)
	for bench in $^; do $$bench quick $(VECTORS) || exit; done

test-full: $(CORE_BENCHES)
	$(MAKE) test-board BOARDS='$(CONFIGS)'
	for bench in $^; do $$bench full $(VECTORS) || exit; done

leakage: $(CONFIGS:%=leakage-%)

leakage-%: $(BUILD)/core-%/bench
	$< leakage

-include board.mk
$(CONFIGS:%=$(BUILD)/board-%/board-sim): $(RUNTIME)
include synth/synth.mk
include formal/formal.mk
