# The accelerator's build. README.md describes the targets.

BUILD := build
CONFIGS := fast small
FAST_fast := 1
FAST_small := 0

# The core's sources, packages first, and all that must exist before a tool reads them.
CORE_SOURCES := core/edhs_pkg.sv core/edhs_core.sv
CORE_DEPS := $(CORE_SOURCES)

VERILATOR_FLAGS := -Wall --assert -DEDHS_GENERATED='"$(abspath $(BUILD))/generated"'
VERILATOR_BUILD := verilator --cc --exe --build $(VERILATOR_FLAGS) -CFLAGS -std=c++20

.PHONY: lint test synth bitstream clean
.DELETE_ON_ERROR:

test:
lint:

clean:
	rm -rf $(BUILD)

-include board.mk
