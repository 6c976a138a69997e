#!/usr/bin/env python3
"""Usage: tidy.py BUILD JOBS. Runs clang-tidy on all C and C++ outside rtl/, given a configured build."""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def commands(build: Path) -> list[list[str]]:
    """The source and flags of each run. Parsing headers is most of the cost, so the fewer the better."""
    runs = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if "nanobind-static" in entry["command"]:  # Not ours.
            continue
        words = shlex.split(entry["command"])
        flags = words[1 : words.index("-o")]
        # Between them the two vector builds of a kernel include every representation but the portable one,
        # which the ordinary sources include.
        if "-DEDHS_ISA=portable" not in flags and "-DEDHS_ISA=adx" not in flags:
            runs.append([entry["file"], "--", *flags])
        if "test_support.dir" in entry["command"]:
            support_flags = flags
    # Fuzzers, the package tests' consumer and the browser's module have no place in this build.
    others = [*ROOT.glob("tests/fuzz/*.cpp"), *ROOT.glob("tests/package/**/*.cpp")]
    others += ROOT.glob("src/front/web/module/*.cpp")
    return runs + [[str(source), "--", *support_flags] for source in others]


def tidy(arguments: list[str]) -> bool:
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    with ThreadPoolExecutor(int(sys.argv[2])) as pool:
        results = list(pool.map(tidy, commands(Path(sys.argv[1]))))
    print(f"clang-tidy: {sum(results)} of {len(results)} translation units are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
