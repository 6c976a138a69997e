"""Puts the floorplan, the clock and the baud into a synthesized netlist.

See board/ecp5_pll.v and board/ecp5_bit_time.v.
"""

import argparse
import json
import re
from pathlib import Path

from .floorplan import medium_sites

REFERENCE_MHZ = 25
# The oscillator's range is 400 to 800 MHz.
MULTIPLIERS = range(400 // REFERENCE_MHZ, 800 // REFERENCE_MHZ + 1)
DIVIDERS = range(1, 129)
# A UART samples its last bit 9.5 bits after the edge, so the two ends may differ by 5% in all.
BAUD_TOLERANCE = 0.03


def pll_setting(mhz: float) -> tuple[int, int]:
    """The multiplier and divider of the fastest clock up to `mhz`, with the oscillator nearest mid-range."""
    settings = [(m, d) for m in MULTIPLIERS for d in DIVIDERS if REFERENCE_MHZ * m / d <= mhz]
    return max(settings, key=lambda s: (s[0] / s[1], -abs(REFERENCE_MHZ * s[0] - 600)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("netlist", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--mhz", type=float, required=True)
    parser.add_argument("--baud", type=int, required=True)
    parser.add_argument("--config", required=True)
    arguments = parser.parse_args()
    if not 4 <= arguments.mhz <= 400 or arguments.baud <= 0:
        parser.error("the clock is from 4 to 400 MHz, and the baud is positive")

    multiplier, divider = pll_setting(arguments.mhz)
    hertz = REFERENCE_MHZ * 1e6 * multiplier / divider
    clocks_per_bit = round(hertz / arguments.baud)
    if not 4 <= clocks_per_bit < 2**16 or abs(hertz / clocks_per_bit / arguments.baud - 1) > BAUD_TOLERANCE:
        parser.error(f"{hertz / 1e6:.2f} MHz has no 16-bit divisor within 3% of {arguments.baud} baud")

    netlist = json.loads(arguments.netlist.read_text())
    cells = netlist["modules"]["ulx3s_top"]["cells"]
    if arguments.config == "medium":
        blocks = (
            [name for name in cells if cells[name]["type"] == kind] for kind in ("MULT18X18D", "DP16KD")
        )
        for name, site in medium_sites(*blocks).items():
            cells[name]["attributes"]["BEL"] = site

    changed = 0
    for name, cell in cells.items():
        if cell["type"] == "EHXPLLL":
            for output, value in (("CLKOP", multiplier), ("CLKOS", divider)):
                cell["parameters"] |= {
                    f"{output}_DIV": f"{value:032b}",
                    f"{output}_CPHASE": f"{value - 1:032b}",
                }
            changed += 1
        elif bit := re.search(r"bit_time\[(\d+)\]\.constant$", name):
            cell["parameters"]["INIT"] = str(clocks_per_bit >> int(bit[1]) & 1) * 16
            changed += 1
    if changed != 17:
        parser.error(f"{arguments.netlist} lacks the PLL or the 16 bits of the bit time")
    arguments.output.write_text(json.dumps(netlist))
    print(f"{hertz / 1e6:.2f} MHz, {arguments.baud} baud at {clocks_per_bit} clocks a bit")


if __name__ == "__main__":
    main()
