"""Writes the ROM images and the package of entry points, and a listing of each configuration's microcode."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from .builder import Builder
from .isa import Instruction
from .machine import FAST, MEDIUM, SMALL, Machine
from .programs import PROGRAMS, TEMPORARIES
from .schedule import assemble
from .tables import sha512_round_constants, table_rom


def write_hex(path: Path, words: Iterable[int], bits: int) -> None:
    path.write_text("".join(f"{word:0{bits // 4}x}\n" for word in words))


def write_microcode(directory: Path, machine: Machine) -> str:
    """Returns the package's lines for this configuration."""
    rom: list[Instruction] = []
    entries, listing = [], []
    for name, write in PROGRAMS.items():
        builder = Builder(machine)
        write(builder)
        entries.append(f"{name}: {len(rom)}")
        listing.append(f"{name}:")
        for instruction in assemble(builder.nodes, machine, TEMPORARIES):
            listing.append(f"{len(rom):6} {instruction}")
            rom.append(instruction)

    # The sequencer fetches a few words past a STOP.
    depth = (len(rom) // 512 + 1) * 512
    words = [instruction.encode() for instruction in rom] + [0] * (depth - len(rom))
    write_hex(directory / f"program-{machine.number}.hex", words, Instruction.WIDTH)
    (directory / f"program-{machine.name}.txt").write_text("\n".join(listing) + "\n")
    title = machine.name.title()
    return (
        f"    localparam int {title}Depth = {depth};\n"
        f"    localparam program_t {title}Program = '{{{', '.join(entries)}}};\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m gen", description=__doc__)
    parser.add_argument("directory", type=Path)
    directory: Path = parser.parse_args().directory
    directory.mkdir(parents=True, exist_ok=True)

    write_hex(directory / "sha512.hex", sha512_round_constants() + [0] * 48, 64)
    table = table_rom()
    package = "// Written by gen/: where each microprogram starts.\npackage edhs_program_pkg;\n"
    package += f"    typedef struct packed {{int {', '.join(PROGRAMS)};}} program_t;\n"
    for machine in (FAST, MEDIUM, SMALL):
        bits = machine.limb_bits
        limbs = ((value >> shift) % 2**bits for value in table for shift in range(0, 256, bits))
        write_hex(directory / f"table-{bits}.hex", limbs, bits)
        package += write_microcode(directory, machine)
    (directory / "edhs_program_pkg.sv").write_text(package + "endpackage\n")


if __name__ == "__main__":
    main()
