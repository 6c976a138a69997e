"""Usage: python3 tests/peers/startup.py EDHS [RUNS]

Times whole processes that verify one small file, in turn, and prints each median beside that of minisign.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def microseconds(command: list[str]) -> float:
    start = time.perf_counter_ns()
    _, status = os.waitpid(os.posix_spawn(command[0], command, {}), 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return (time.perf_counter_ns() - start) / 1000


def main() -> None:
    minisign = shutil.which("minisign")
    if len(sys.argv) < 2 or minisign is None:
        sys.exit(f"{__doc__}It needs minisign.")
    edhs, runs = os.path.abspath(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 500
    commands = {
        "minisign -V": [minisign, "-Vq", "-p", "mini.pub", "-m", "file"],
        "edhs verify, minisign's files": [
            edhs,
            "verify",
            "-q",
            "-p",
            "mini.pub",
            "-s",
            "file.minisig",
            "file",
        ],
        "edhs verify, PEM and hex": [edhs, "verify", "-q", "-p", "pem.pub", "file"],
    }
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("file").write_bytes(bytes(1000))
        for step in (
            "keygen -o mini --format minisign",
            "keygen -o pem",
            "sign -k mini.key -o file.minisig file",
            "sign -k pem.key file",
        ):
            subprocess.run([edhs, *step.split()], check=True, capture_output=True)
        rounds = [[microseconds(command) for command in commands.values()] for _ in range(runs)]
    medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, median in zip(commands, medians, strict=True):
        print(f"{name:32}{median:7.0f} µs {median / medians[0]:5.2f}x")


if __name__ == "__main__":
    main()
