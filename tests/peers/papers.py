#!/usr/bin/env python3
"""Usage: tests/peers/papers.py EDHS [MACHINE]

Times the rows that the table of docs/papers.md compares, and writes the ratios into its last column.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs/papers.md"
LINE = re.compile(r"^(\| `(\S+)` \| `(\S+)` \|.*\|) [\d.]+ \|$", re.MULTILINE)


def rows_of(line: re.Match[str]) -> tuple[str, str]:
    """The second row is named by the last parts of its name, in which it differs from the first."""
    row, ending = line[2], line[3]
    return row, row.rsplit("/", ending.count("/") + 1)[0] + "/" + ending


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    text = PAGE.read_text(encoding="utf-8")
    names = "|".join({row for line in LINE.finditer(text) for row in rows_of(line)})
    report = json.loads(subprocess.check_output([sys.argv[1], "bench", "--json", "--filter", f"^({names})$"]))
    times = {row["name"]: row["cpu_time"] for row in report["benchmarks"]}

    def measured(line: re.Match[str]) -> str:
        row, other = rows_of(line)
        return f"{line[1]} {times[other] / times[row]:.2f} |"

    machine = sys.argv[2] if len(sys.argv) > 2 else report["context"]["cpu"]
    heading = f"| The paper | {machine}, `{report['context']['backend']}` |"
    PAGE.write_text(re.sub(r"\| The paper \|.*", heading, LINE.sub(measured, text)), encoding="utf-8")


if __name__ == "__main__":
    main()
