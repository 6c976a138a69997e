"""What the tests of gates share."""

import json
import select
import sqlite3
import subprocess
from contextlib import closing, contextmanager

GATE = "edhs batch-unpack -p office.pub -p agency.pub"
SEEN = "--seen gate.db --create --accept="


def answers(output):
    """But for a last line that was cut short."""
    return [json.loads(line) for line in output.split(b"\n")[:-1]]


def statuses(result):
    return [each["status"] for each in answers(result.stdout)]


def lines(scans):
    return "".join(scan + "\n" for scan in scans).encode()


def query(sql, path="gate.db"):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(sql).fetchall()


@contextmanager
def running(flags, gate=GATE):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(f"{gate} --json {flags}".split(), bufsize=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def has_output(process, seconds):
    return bool(select.select([process.stdout], [], [], seconds)[0])


def ask(process, scan, ending="\n"):
    process.stdin.write((scan + ending).encode())
    assert has_output(process, 60)
    return json.loads(process.stdout.readline())
