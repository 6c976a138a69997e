#!/usr/bin/env python3
"""Usage: portable.py BUILD JOBS. Given a configured build, checks that all compiles for macOS and musl.

Nothing is linked, so the libraries' headers can be this system's. `./dev macos` and `./dev musl` do the rest.
It also checks that each source compiles alone, as under plain CMake: ./dev compiles a folder as one file, in
which a missing #include goes unseen.
"""

import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MACOS, MUSL = "aarch64-macos", "x86_64-linux-musl"
# Both have the same C++ library, so musl is left the folders that make most calls of the C library.
CALLS_THE_SYSTEM = re.compile(r"unity_(system|device|cli|gate)_")
HEADERS = """gmp.h microhttpd.h nlohmann openssl/*.h png.h pngconf.h pnglibconf.h qrencode.h sodium.h
    sodium sqlite3.h xxhash.h"""


def link_headers(folder: Path) -> None:
    """The libraries' headers alone, since those of glibc lie beside them."""
    for top in Path("/usr/include"), *Path("/usr/include").glob("*-linux-gnu"):
        for header in (path for pattern in HEADERS.split() for path in top.glob(pattern)):
            link = folder / header.relative_to(top)
            link.parent.mkdir(parents=True, exist_ok=True)
            if not link.is_symlink():
                link.symlink_to(header)


def commands(build: Path) -> list[list[str]]:
    runs = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        # The kernels of the other instruction sets are x86's, and the benchmarks' add nothing.
        if not re.match(r"src/|bench/.*Unity", words[words.index("-o") + 1]):
            continue
        if re.search(r"-DEDHS_ISA=(?!portable)", entry["command"]):
            continue
        flags = [word for word in words if re.match(r"-[DIW]|-std", word)]
        for target in (MACOS, MUSL) if CALLS_THE_SYSTEM.search(entry["file"]) else (MACOS,):
            runs.append([f"{ROOT}/build/cross/{target}/bin/c++", entry["file"], *flags])
    return runs


def lone_commands(build: Path) -> list[list[str]]:
    runs = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        if re.match(r"(src|bench)/.*Unity", words[words.index("-o") + 1]):
            for source in re.findall(r'#include "(.*)"', Path(entry["file"]).read_text()):
                runs.append([words[0], source, *words[1 : words.index("-o")], "-fsyntax-only"])
    return runs


def compiles(command: list[str]) -> bool:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(*command[:2], "\n", result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    headers = ROOT / "build/cross/include"
    link_headers(headers)
    for target in MACOS, MUSL:
        subprocess.run([ROOT / "packaging/zig-compilers", target], check=True)
    more = [
        "-isystem",
        str(headers),
        "-isystem",
        "/usr/include/utf8cpp",
        "-Werror",
        "-Wno-unknown-warning-option",
    ]
    more += ["-E", "-Xclang", "-fsyntax-only"]  # Given that flag plainly, Zig goes on to link.
    build = Path(sys.argv[1])
    checks = {"for macOS and musl": [each + more for each in commands(build)], "alone": lone_commands(build)}
    with ThreadPoolExecutor(int(sys.argv[2])) as pool:
        for name, runs in checks.items():
            passed = sum(pool.map(compiles, runs))
            print(f"{passed} of {len(runs)} translation units compile {name}")
            if passed == 0 or passed < len(runs):
                return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
