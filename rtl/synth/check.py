"""Reads area and timing from Yosys's logs, prints them, and fails if one is over its budget."""

import re
import sys
from pathlib import Path

# The budgets stand a little above today's figures, to catch regressions. All are well inside an XC7Z020,
# which has 53,200 LUTs, 106,400 flip-flops, 220 DSPs and 140 RAMs.
BUDGETS = {
    "fast": {"LUTs": 25_000, "flip-flops": 10_000, "DSPs": 81, "36-kbit RAMs": 44, "sta, ns": 13.0},
    "medium": {"LUTs": 18_000, "flip-flops": 12_000, "DSPs": 150, "36-kbit RAMs": 55, "sta, ns": 6.0},
    "small": {"LUTs": 11_000, "flip-flops": 8_500, "DSPs": 16, "36-kbit RAMs": 48, "sta, ns": 8.0},
}

# What each kind of cell counts towards, and how much. Distributed RAMs and shift registers are made of LUTs.
CELLS = {
    r"LUT[1-6]|INV|SRL16E|SRLC32E": ("LUTs", 1.0),
    r"RAM64X1D": ("LUTs", 2.0),
    r"RAM32M|RAM64M|RAM128X1D": ("LUTs", 4.0),
    r"FD[RSCP]E": ("flip-flops", 1.0),
    r"DSP48E1": ("DSPs", 1.0),
    r"RAMB18E1": ("36-kbit RAMs", 0.5),
    r"RAMB36E1": ("36-kbit RAMs", 1.0),
}
FREE_CELLS = {"CARRY4", "MUXF7", "MUXF8", "BUFG"}


def measure(log: str) -> dict[str, float]:
    figures = {resource: 0.0 for resource, _ in CELLS.values()}
    statistics = log[log.rindex("\n=== ") :]
    for count, cell in re.findall(r"^ +(\d+) +([A-Z][A-Z0-9]+)$", statistics, re.MULTILINE):
        costs = [cost for pattern, cost in CELLS.items() if re.fullmatch(pattern, cell)]
        if not costs and cell not in FREE_CELLS:
            sys.exit(f"unknown cell {cell}: add what it costs to CELLS in {__file__}")
        for resource, weight in costs:
            figures[resource] += weight * int(count)
    if "'FDRE' has no timing arcs" in log:
        sys.exit("sta had no delays for the flip-flops, so it missed most paths: see xilinx.ys")
    figures["sta, ns"] = int(re.findall(r"Latest arrival time in '\w+' is (\d+)", log)[-1]) / 1000
    return figures


def main() -> int:
    failed = False
    for path in map(Path, sys.argv[1:]):
        for resource, figure in measure(path.read_text()).items():
            budget = BUDGETS[path.stem][resource]
            within = 0 < figure <= budget
            failed |= not within
            verdict = "" if within else f"  FAILED: see {path}"
            print(f"{path.stem:8}{resource:13}{figure:9,g}   budget {budget:,g}{verdict}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
