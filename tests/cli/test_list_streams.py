"""edhs batch-verify: shards, pipes, terminals and limits."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
from pathlib import Path

import pytest
from list_records import answers, jsonl, record, statuses, table

MIB = 1 << 20
TEXTS = ["plain", "", " padded ", 'a "quote", a; and a\ttab', "two\nlines", "crlf\r\n\r\nkept", "é€😀", '"']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("form", [jsonl, table])
def test_shards_cover_every_record_once(sh, check, form, encoding):
    whole = check(form([record(text) for text in TEXTS]).encode(encoding))
    for count in [2, 3, 20]:
        script = (
            f"for k in $(seq {count}); do edhs batch-verify --any-key list --json --shard $k/{count}; done"
        )
        assert answers(sh(script)) == whole


def test_shards_of_a_growing_list_meet(sh, check):
    text = jsonl([record(id=n) for n in range(20)])
    whole = check(text)
    size = len(text) - 5  # The last record begins before that.
    results, reached = [], 0
    for index in (1, 2, 3):
        Path("list").write_text(text + jsonl([record(message="forged")] * 10 * index))
        result = sh(f"edhs batch-verify --any-key list --json --shard {index}/3 --size {size}")
        results += answers(result)
        begin, end, beyond = map(
            int, re.search(r"bytes (\d+) to (\d+); (\d+) bytes beyond", result.err).groups()
        )
        assert (begin, beyond) == (reached, Path("list").stat().st_size - size)
        reached = end
    assert (results, reached) == (whole, size)
    assert "fewer than" in sh("edhs batch-verify --any-key list --shard 1/3 --size 999999", 2).err
    assert "no records" in sh("edhs batch-verify --any-key list --shard 1/3 --size 0", 2).err


def test_a_list_that_shrinks_is_an_error(sh):
    line = jsonl([record(id="x" * 300)])
    Path("list").write_text(line * 20000)
    command = ["edhs", "batch-verify", "--any-key", "list", "--json", "--threads", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(1)  # The first answers fill the pipe, so reading has paused.
        os.truncate("list", len(line) * 6000)
        assert b"shrank" in process.communicate()[1]
    assert process.returncode == 2


def test_known_answers_come_before_a_deep_search(sh):
    forged = record(message="forged")
    Path("list").write_text(jsonl([record()] * 3 + [forged | {"signature": forged["signature"][:112]}]))
    command = [
        "edhs",
        "batch-verify",
        "--any-key",
        "list",
        "--json",
        "--threads",
        "1",
        "--max-bits",
        "64",
        "--max-memory",
        "1",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        lines = [json.loads(process.stdout.readline())["line"] for _ in range(3)]
        searching = process.poll() is None
        process.kill()
    assert (lines, searching) == ([1, 2, 3], True)


def test_many_threads_under_a_cap_on_address_space(sh, sanitized):
    if sanitized:
        pytest.skip("the sanitizers reserve more than the cap")
    Path("list").write_text(jsonl([record()] * 40000))
    assert "40000 valid" in sh("ulimit -v 524288; edhs batch-verify --any-key list --threads 16").err


def test_bad_shards(sh):
    Path("list").write_text(jsonl([record()]))
    for shard in ["0/2", "3/2", "1", "1/0", "1/2x", "/"]:
        assert "--shard" in sh(f"edhs batch-verify --any-key list --shard {shard}", 2).err
    assert "regular file" in sh("edhs batch-verify --any-key <(cat list) --shard 1/2", 2).err


@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
@pytest.mark.parametrize(
    ("bad", "status"), [([], 0), ([record(message="")], 1), (["{", record(message="")], 2)]
)
def test_the_documented_recipe_on_gnu_parallel(sh, check, bad, status):
    page = (Path(__file__).parents[2] / "docs/lists.md").read_text()
    recipe = next(block for block in page.split("```") if "parallel --" in block).removeprefix("sh")
    whole = check([*bad[:1], *[record()] * 20, *bad[1:]], status=status)
    Path("alice.pub").write_text(record()["public_key"])
    sh(f"mv list list.jsonl; export HOME=$PWD\n{recipe}", status)
    assert statuses(answers(sh("cat results.jsonl"))) == statuses(whole)


def test_the_limit_of_a_line(sh, check):
    good = json.dumps(record())
    check([good.ljust(16 * MIB) + "\r"])
    assert statuses(check([good, good.ljust(16 * MIB + 1), good], status=2)) == ["valid"]
    assert (
        "list: line 2: the line is longer than the limit of 16 MiB"
        in sh("edhs batch-verify --any-key list", 2).err
    )


@pytest.mark.parametrize(
    "source",
    ["cat /dev/zero", "cat /dev/urandom", "yes", "yes '   '", """echo id,message; echo 'a,"'; yes abcdefg"""],
)
def test_endless_input_is_refused(sh, source):
    assert "16 MiB" in sh(f"edhs batch-verify --any-key < <({source})", 2).err


def test_failed_writes(sh):
    Path("list").write_text(jsonl([record()] * 5000))
    assert "No space left" in sh("edhs batch-verify --any-key list --json > /dev/full", 2).err
    assert "Broken pipe" in sh("edhs batch-verify --any-key list --json | head -n 1", 2).err
    assert "same file" in sh("edhs batch-verify --any-key list --json >> list", 2).err


@pytest.mark.parametrize(
    ("flags", "opening", "line"),
    [
        ([], "", jsonl([record()])),
        (["--threads", "1"], *table([record()]).splitlines(True)),
        ([], "", "what?\n"),
    ],
)
def test_a_co_process_is_answered_line_by_line(sh, flags, opening, line):
    command = ["edhs", "batch-verify", "--any-key", "--json", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        # Half of the next record is always in the pipe already.
        process.stdin.write((opening + line[:3]).encode())
        for _ in range(2):
            process.stdin.write((line[3:] + line[:3]).encode())
            assert select.select([process.stdout], [], [], 120)[0]
            assert json.loads(process.stdout.readline())["status"] == (
                "valid" if "hello" in line else "malformed"
            )


def test_progress_is_shown_on_a_terminal(sh):
    master, terminal = pty.openpty()
    with subprocess.Popen(
        ["edhs", "batch-verify", "--any-key"], stdin=subprocess.PIPE, stderr=terminal, bufsize=0
    ) as process:
        for _ in range(1200):
            process.stdin.write(jsonl([record()]).encode())
            if select.select([master], [], [], 0.1)[0]:
                break
    assert os.read(master, 4096).startswith(b"\r\x1b[K")
