#!/usr/bin/env python3
"""Usage: startup_order.py EDHS MAP > cmake/startup.ld

Finds the code that signing and verifying one file run, and writes a linker script that keeps it together.
EDHS is the static tool for x86-64, and MAP is GNU ld's map of it.
"""

import bisect
import ctypes
import itertools
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

COMMANDS = ("verify -q -p {0}.pub -s {0}.s {0}", "verify -p {0}.pub {0}", "sign -k {0}.key {0}")
FORMATS = ("minisign", "pem", "openssh")
# The second stands for a CPU without AVX-512, on which edhs and glibc run other code.
ENVIRONMENTS: tuple[dict[str, str], ...] = (
    {},
    {"EDHS_BACKEND": "avx2", "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX512VL"},
)
LONGEST_NAME = 72  # What follows is mostly types, which change more often than names do.

TRACE_ME, PEEK_USER, POKE_USER, CONTINUE = 0, 3, 6, 7
INSTRUCTION_POINTER = 16 * 8
ptrace = ctypes.CDLL(None).ptrace
ptrace.restype = ctypes.c_long
ptrace.argtypes = [ctypes.c_long] * 4


class Section(NamedTuple):
    address: int
    name: str
    file: str


def code_sections(link_map: str) -> list[Section]:
    found = re.findall(r"^ (\.text\S*|__libc_\w+_fn)\s+0x(\w+)\s+0x(\w+) (\S+)$", link_map, re.M)
    return sorted(Section(int(at, 16), name, file) for name, at, size, file in found if int(size, 16))


def function_addresses(program: str) -> list[int]:
    symbols = subprocess.run(["readelf", "-sW", program], capture_output=True, text=True, check=True).stdout
    return sorted({int(at, 16) for at in re.findall(r": (\w+) +\w+ I?FUNC +\w+ +\w+ +\d", symbols)})


def functions_run(command: list[str], environment: dict[str, str], functions: list[int]) -> list[int]:
    """Puts a breakpoint on every function, and takes each away when it is hit."""
    child = os.fork()
    if child == 0:
        ptrace(TRACE_ME, 0, 0, 0)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        os.execve(command[0], command, environment)
    os.waitpid(child, 0)
    memory = os.open(f"/proc/{child}/mem", os.O_RDWR)
    first_bytes = {at: os.pread(memory, 1, at) for at in functions}
    for at in functions:
        os.pwrite(memory, b"\xcc", at)
    hit = []
    while True:
        ptrace(CONTINUE, child, 0, 0)
        _, status = os.waitpid(child, 0)
        if not os.WIFSTOPPED(status) or os.WSTOPSIG(status) != signal.SIGTRAP:
            break
        hit.append(at := ptrace(PEEK_USER, child, INSTRUCTION_POINTER, 0) - 1)
        os.pwrite(memory, first_bytes[at], at)
        ptrace(POKE_USER, child, INSTRUCTION_POINTER, at)
    os.close(memory)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return hit


def trace(program: str) -> list[int]:
    """The functions in the order of their first call. Verifying comes first."""
    functions, hit = function_addresses(program), []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in FORMATS:
            Path(name).write_bytes(bytes(1000))
            for step in f"keygen -o {name} --format {name}", f"sign -k {name}.key {name}":
                subprocess.run([program, *step.split()], check=True, capture_output=True)
            subprocess.run([program, "sign", "-k", f"{name}.key", "-o", f"{name}.s", name], check=True)
        for environment, command, name in itertools.product(ENVIRONMENTS, COMMANDS, FORMATS):
            hit += functions_run([program, *command.format(name).split()], environment, functions)
    return hit


def member(section: Section) -> str | None:
    """The script's name for a member of another library's archive."""
    found = re.fullmatch(r".*/(lib(?!edhs)[^/.-]+)[^/]*\.a\((.*)\)", section.file)
    return f"*/{found[1]}*.a:{found[2]}" if found else None


def pattern(section: Section) -> str:
    if name := re.match(r"\.text\.(?:startup\.)?(_Z\w+|edhs\w+)", section.name):
        return f"*(.text.{name[1][:LONGEST_NAME]}*)"
    return f"{member(section)}({section.name})" if member(section) else f"*({section.name})"


def main() -> None:
    program, link_map = os.path.abspath(sys.argv[1]), Path(sys.argv[2]).read_text()
    sections = code_sections(link_map)
    starts = [section.address for section in sections]
    run = [sections[bisect.bisect(starts, at) - 1] for at in trace(program) if starts[0] <= at]
    code = dict.fromkeys(pattern(section) for section in run if member(section) or section.name != ".text")
    members = [name for name in dict.fromkeys(map(member, run)) if name]
    strings = [f"*/lib{name}.a:*(.rodata.*str1* .rodata.cst*)" for name in ("edhs_commands", "edhs")]
    print("/* Written by `./dev startup order`. A line that no longer matches does no harm. */")
    for output, inputs in (
        (".text", ["*crt1.o(.text) *crtbegin*.o(.text)", *code]),
        (".rodata", [f"{name}(.rodata .rodata.*)" for name in members] + strings),
        # The zero makes it a section with contents, even if only .bss matches.
        (".data", ["QUAD(0)", *(f"{name}(.data .data.rel .data.rel.local .bss*)" for name in members)]),
    ):
        print(f"SECTIONS {{ {output}.startup : {{", *inputs, sep="\n  ")
        print(f"}} }} INSERT BEFORE {output};")


if __name__ == "__main__":
    main()
