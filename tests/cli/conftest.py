"""Runs the built tool ($EDHS) from bash, in a fresh folder, as a user would."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from list_records import answers, jsonl

ROOT = Path(__file__).resolve().parents[2]
EDHS = Path(os.environ.get("EDHS", ROOT / "build/edhs")).resolve()
VECTORS = Path(os.environ.get("EDHS_VECTORS", ROOT.parent / "shared/vectors"))


@pytest.fixture
def sh(tmp_path, monkeypatch):
    """sh(script, status=0, stdin=b"") runs bash with `edhs` on PATH, and asserts the exit status.

    The result has `out` and `err` as text and `stdout` as bytes. The test's own folder is the script's.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{EDHS.parent}{os.pathsep}{os.environ['PATH']}")

    def run(script, status=0, stdin=b""):
        command = ["bash", "-e", "-o", "pipefail", "-c", script]
        result = subprocess.run(
            command, input=stdin, capture_output=True, start_new_session=True, timeout=300
        )
        result.out = result.stdout.decode(errors="replace")
        result.err = result.stderr.decode(errors="replace")
        assert result.returncode == status, f"$ {script}\n{result.out}{result.err}"
        return result

    return run


@pytest.fixture
def sanitized():
    """Whether the tool was built with the sanitizers."""
    return b"__asan_init" in EDHS.read_bytes()


@pytest.fixture
def natively():
    """Skips the test where `./dev aarch64-tarball` runs the tool under qemu."""
    if "EDHS_EMULATED" in os.environ:
        pytest.skip("qemu has no high bauds, and cannot be run by valgrind")


@pytest.fixture
def vectors():
    """vectors(name) gives the path and the records of a public vector file, or skips the test."""

    def load(name):
        path = VECTORS / name
        if not path.exists():
            pytest.skip(f"the vectors in {path} are not there")
        return path, [json.loads(line) for line in path.read_text().splitlines()]

    return load


@pytest.fixture
def check(sh):
    """check(list, flags, status) saves records, text or bytes as the file `list`, and gives the answers."""

    def run(content, flags="", status=0):
        content = jsonl(content) if isinstance(content, list) else content
        Path("list").write_bytes(content.encode() if isinstance(content, str) else content)
        flags += "" if {"-p", "--any-key"} & set(flags.split()) else " --any-key"
        return answers(sh(f"edhs batch-verify list --json {flags}", status))

    return run


@pytest.fixture
def issue(sh):
    """issue(messages, key, flags) gives their tickets. The keys office, agency and eve exist."""
    sh("edhs keygen -o office; edhs keygen -o agency; edhs keygen -o eve")

    def run(messages, key="office", flags=""):
        rows = [
            {"message_hex": (each.encode() if isinstance(each, str) else each).hex()} for each in messages
        ]
        text = "".join(json.dumps(row) + "\n" for row in rows)
        result = sh(f"edhs batch-pack -k {key}.key {flags}", stdin=text.encode())
        return [each["payload"] for each in answers(result)]

    return run
