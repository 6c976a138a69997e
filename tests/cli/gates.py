"""What the tests of gates share."""

import json
import select
import sqlite3
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

GATE = "edhs batch-unpack -p office.pub -p agency.pub"
SEEN = "--seen gate.db --create --accept="


def answers(output: bytes) -> list[Any]:
    """But for a last line that was cut short."""
    return [json.loads(line) for line in output.split(b"\n")[:-1]]


def statuses(result: subprocess.CompletedProcess[bytes]) -> list[str]:
    return [each["status"] for each in answers(result.stdout)]


def lines(scans: Iterable[str]) -> bytes:
    return "".join(scan + "\n" for scan in scans).encode()


def query(sql: str, path: str = "gate.db") -> list[Any]:
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(sql).fetchall()


@contextmanager
def running(flags: str, gate: str = GATE) -> Iterator[subprocess.Popen[bytes]]:
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(f"{gate} --json {flags}".split(), bufsize=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def has_output(process: subprocess.Popen[bytes], seconds: float) -> bool:
    assert process.stdout
    return bool(select.select([process.stdout], [], [], seconds)[0])


def ask(process: subprocess.Popen[bytes], scan: str, ending: str = "\n") -> Any:
    assert process.stdin
    assert process.stdout
    process.stdin.write((scan + ending).encode())
    assert has_output(process, 60)
    return json.loads(process.stdout.readline())
