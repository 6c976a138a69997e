"""Usage: python3 tests/peers/startup.py EDHS [RUNS]

Times whole processes that verify or sign one small file, in turn, and prints each median beside minisign's.
The CPU time is the steadier figure on a busy machine.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# The first of each group is what the others are held against. No key is encrypted.
GROUPS = (
    {
        "minisign -V": "minisign -Vq -p mini.pub -m file",
        "edhs verify, minisign's files": "edhs verify -q -p mini.pub -s file.minisig file",
        "edhs verify, PEM and hex": "edhs verify -q -p pem.pub file",
    },
    {
        "minisign -S": "minisign -S -s mini.key -m file",
        "edhs sign, minisign's files": "edhs sign -k mini.key -o file.minisig file",
        "edhs sign, PEM and hex": "edhs sign -k pem.key file",
    },
)
SILENT = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


def microseconds(command: list[str]) -> tuple[float, float]:
    """The time on the clock, and on the CPU."""
    start = time.perf_counter_ns()
    _, status, used = os.wait4(os.posix_spawn(command[0], command, {}, file_actions=SILENT), 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return (time.perf_counter_ns() - start) / 1000, (used.ru_utime + used.ru_stime) * 1e6


def compare(commands: dict[str, list[str]], runs: int) -> None:
    rounds = [[microseconds(command) for command in commands.values()] for _ in range(runs)]
    medians = [
        [statistics.median(times) for times in zip(*column, strict=True)]
        for column in zip(*rounds, strict=True)
    ]
    for name, (clock, cpu) in zip(commands, medians, strict=True):
        ratios = clock / medians[0][0], cpu / medians[0][1]
        print(f"{name:32}{clock:7.0f} µs {ratios[0]:5.2f}x    CPU {cpu:5.0f} µs {ratios[1]:5.2f}x")


def main() -> None:
    minisign = shutil.which("minisign")
    if len(sys.argv) < 2 or minisign is None:
        sys.exit(f"{__doc__}It needs minisign.")
    programs = {"edhs": os.path.abspath(sys.argv[1]), "minisign": minisign}

    def command(line: str) -> list[str]:
        return [programs[line.split()[0]], *line.split()[1:]]

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("file").write_bytes(bytes(1000))
        for line in "edhs keygen -o mini --format minisign", "edhs keygen -o pem", *GROUPS[1].values():
            subprocess.run(command(line), check=True, capture_output=True)
        for group in GROUPS:
            commands = {name: command(line) for name, line in group.items()}
            compare(commands, int(sys.argv[2]) if len(sys.argv) > 2 else 500)


if __name__ == "__main__":
    main()
