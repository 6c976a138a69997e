"""Nothing is lost when files are replaced. strace supplies faults and signals at each system call."""

import contextlib
import os
import sqlite3
import stat
import subprocess
from pathlib import Path

import pytest

# Those by which a file is written, named or removed.
CALLS = ["write", "fsync", "link", "linkat", "rename", "renameat", "renameat2", "unlink", "unlinkat"]


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def is_pair(sh):
    return sh("edhs key convert k.key --public --format pem").stdout == Path("k.pub").read_bytes()


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def faulty_keygens(sh, fault, *more):
    """Makes a fresh pair, and replaces it with `fault` at one call; gives the files before and the status."""

    def keygen(*options):
        command = ["strace", "-o", os.devnull, *options, *more, "edhs", "keygen", "-o", "k", "--force"]
        quiet = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}  # That check needs ptrace itself.
        return subprocess.run(command, capture_output=True, env=quiet, timeout=60)

    if sh("edhs keygen -o k; strace -o /dev/null true && echo traced || true").out == "":
        pytest.skip("strace cannot trace here")
    trace = keygen("-o", "/dev/stdout")
    names = [line.split("(")[0] for line in trace.stdout.decode().splitlines()]
    assert sum(map(names.count, CALLS)) >= 8
    for call in CALLS:
        for nth in range(1, names.count(call) + 1):
            sh("rm -f .edhs-* k.*; edhs keygen -o k")
            before = files()
            yield before, keygen("-e", f"inject=?{call}:{fault}:when={nth}").returncode


# A failed access() says that there is no /proc, so that files are staged under a name, as on NFS.
@pytest.mark.parametrize("more", [[], ["-e", "inject=?access,?faccessat:error=ENOENT:when=2..3"]])
def test_a_signal_leaves_a_pair_and_nothing_else(sh, more):
    for _, status in faulty_keygens(sh, "signal=TERM", *more):
        assert status != 0 and is_pair(sh)
        assert [name for name, content in files().items() if b"PRIVATE" in content] == ["k.key"]
        assert more or sorted(files()) == ["k.key", "k.pub"]


def test_a_full_disk_replaces_both_files_or_neither(sh, sanitized):
    if sanitized:
        pytest.skip("UBSan probes memory with writes of its own, and aborts when one fails")
    statuses = set()
    for before, status in faulty_keygens(sh, "error=ENOSPC"):
        statuses.add(status)
        assert is_pair(sh)
        assert files() == before if status != 0 else files()["k.key"] != before["k.key"]
    assert statuses == {0, 2}


def test_after_a_kill_between_the_two_the_next_use_says_so(sh):
    at_odds = 0
    for before, _ in faulty_keygens(sh, "signal=KILL"):
        if is_pair(sh):
            continue
        at_odds += 1
        assert files()["k.key"] == before["k.key"]
        assert "may not be a pair" in sh("edhs sign -k k.key -o k.sig /dev/null").err
        assert "may not be a pair" in sh("edhs verify -p k.pub -s k.sig /dev/null", 1).err
        assert sh("edhs keygen -o k --force; edhs key show k.key").err == ""
    assert at_odds > 0


def test_keygens_at_once_leave_a_pair(sh):
    for _ in range(8):
        sh("for i in 1 2 3 4; do edhs keygen -o k --force & done; for i in $(jobs -p); do wait $i; done")
        assert is_pair(sh) and sorted(files()) == ["k.key", "k.pub"]


def test_a_dangling_link_is_followed(sh):
    sh("mkdir d; ln -s d/hop out; ln -s sig d/hop; ln -s d/secret k.key; ln -s d/public k.pub")
    assert "--force" in sh("edhs keygen -o k", 2).err
    assert os.listdir("d") == ["hop"]
    sh("edhs keygen -o k --force; edhs sign -k d/secret -o out /dev/null")
    sh("edhs verify -p d/public -s d/sig /dev/null; test -L out -a -L k.key -a -L k.pub")
    assert mode("d/secret") == 0o600
    sh("ln -s loop loop; ln -s same one.key; ln -s ./same one.pub")
    assert "symbolic link" in sh("edhs sign -k k.key -o loop /dev/null", 2).err.lower()
    assert "are one file" in sh("edhs keygen -o one --force", 2).err


def test_a_replaced_file_keeps_its_mode_and_a_secret_stays_private(sh):
    sh("edhs keygen -o k; touch out; chmod 664 out k.key; chmod 640 k.pub")
    sh("umask 077; edhs keygen -o k --force; edhs sign -k k.key -o out /dev/null")
    assert (mode("out"), mode("k.pub"), mode("k.key")) == (0o664, 0o640, 0o600)
    sh("chmod 400 k.key; edhs keygen -o k --force")
    assert mode("k.key") == 0o400


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_replaced_file_keeps_its_owner_unless_that_gives_a_secret_away(sh):
    assert (
        sh("edhs keygen -o k; chown 12:34 k.*; edhs keygen -o k --force; stat -c %u:%g k.*").out
        == "12:34\n" * 2
    )
    assert sh("chmod 1777 .; edhs keygen -o k --force; stat -c %u k.key k.pub").out == "0\n12\n"


@pytest.mark.parametrize("output", ["gate.db", "link", "gate.db-journal", "gate.db-wal"])
def test_no_output_replaces_a_database(sh, output):
    with contextlib.closing(sqlite3.connect("gate.db")) as database:
        database.execute("create table seen (message)")
    sh("""edhs keygen -o k --format signify; edhs keygen -o p; echo hi > m; ln -s gate.db link
          edhs sign -k k.key --embedded -o e.sig m; edhs sign -k p.key m; edhs pack -k p.key m > payload
          edhs truncate m.sig --bits 8 > short; printf 'message\\nhi\\n' > list""")
    before = files()
    for command in [
        "sign -k k.key m --force",
        "verify -p k.pub --embedded e.sig --force",
        "truncate m.sig --bits 8",
        "untruncate -p p.pub -s short m",
        "signature convert m.sig --format base64",
        "key convert p.pub --format jwk --force",
        "pack -k p.key m",
        "unpack -p p.pub payload",
        "batch-sign -k p.key list",
        "batch-pack -k p.key list",
    ]:
        assert "a database" in sh(f"edhs {command} -o {output}", 2).err
    assert files() == before
