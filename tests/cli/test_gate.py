"""edhs batch-unpack, and its database."""

import base64
import hashlib
import json
import os
import pty
import random
import select
import shutil
import signal
import sqlite3
import subprocess
import time
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from gates import GATE, SEEN, answers, ask, has_output, lines, query, running, statuses


def test_a_duplicate_is_told_by_its_message(sh, issue):
    scans = [
        *issue(["seat 8"]),
        *issue(["seat 8"], flags="--bits 16 --encoding base64url"),
        *issue(["seat 8"], "agency", "--bits 0 --url https://example.org/t"),
        *issue(["seat 9"], "eve"),
        *issue(["seat 9"], "agency", "--encoding base10"),
    ]
    got = answers(sh(f"{GATE} {SEEN} --json", 1, lines(scans)).stdout)
    first = got[1]["first_seen"]
    assert abs(datetime.fromisoformat(first) - datetime.now(UTC)) < timedelta(minutes=5)
    duplicate = {"status": "duplicate", "message": "seat 8", "first_seen": first}
    assert "up to 32 dropped bits" in got[3].pop("reason")
    assert got == [
        {"line": 1, "status": "valid", "key": "office.pub", "bits": 32, "message": "seat 8"},
        {"line": 2, "key": "office.pub", "bits": 16} | duplicate,
        {"line": 3, "key": "agency.pub", "bits": 0} | duplicate,
        {"line": 4, "status": "invalid"},
        {"line": 5, "status": "valid", "key": "agency.pub", "bits": 32, "message": "seat 9"},
    ]
    assert statuses(sh(f"{GATE} {SEEN} --json", 1, lines(scans[-1:]))) == ["duplicate"]
    assert query("SELECT first_seen, key, signer, bits FROM seen WHERE message = 'seat 8'") == [
        (first, "office.pub", None, 32)
    ]
    assert query("PRAGMA user_version") == [(2,)]
    assert "duplicates were not checked" in sh(GATE, stdin=lines(scans[:3])).err


def test_any_bytes_are_a_message_of_their_own(sh, issue):
    messages = [
        b"",
        b"a",
        b"A",
        b"a ",
        b"a\0",
        b"a\0b",
        b"1",
        b"01",
        b"1.0",
        b"\xff",
        b"'); DROP TABLE seen;--",
    ]
    got = answers(sh(f"{GATE} {SEEN} --json", 1, lines(issue(messages) * 2)).stdout)
    assert [each["status"] for each in got] == ["valid"] * len(messages) + ["duplicate"] * len(messages)
    shown = [
        each["message"].encode() if "message" in each else base64.b64decode(each["message_base64"])
        for each in got
    ]
    assert shown == messages * 2


def test_a_file_of_mixed_scans_gets_the_answers_of_unpack(sh, issue):
    sh("edhs keygen -o card --scheme p256; edhs keygen -o long --scheme ed448")
    kinds = [("office", 32), ("agency", 32), ("agency", 8), ("office", 0), ("office", 40), ("card", 16)]
    scans = [
        (payload, {"status": "valid", "key": f"{key}.pub", "bits": bits, "message": f"seat {i}"})
        for key, bits in kinds
        for i, payload in enumerate(issue([f"seat {i}" for i in range(20)], key, f"--bits {bits}"))
    ]
    scans.append((issue(["forged"], "eve")[0], {"status": "invalid"}))
    random.Random(1).shuffle(scans)
    keys = "-p long.pub -p card.pub -p office.pub -p agency.pub --max-bits 40"
    for threads in [1, 3]:
        text = lines(payload for payload, _ in scans)
        got = answers(sh(f"edhs batch-unpack {keys} --json --threads {threads}", 1, text).stdout)
        assert [each.pop("line") for each in got] == list(range(1, len(scans) + 1))
        assert [{k: v for k, v in each.items() if k != "reason"} for each in got] == [a for _, a in scans]
    for payload, answer in scans[:8]:
        result = sh(f"edhs unpack {keys}", int("message" not in answer), payload.encode())
        assert result.out == answer.get("message", "")


def test_garbled_lines_are_answered_and_the_gate_goes_on(sh, issue):
    payloads = issue([f"seat {i}" for i in range(400)], flags="--encoding base45")
    good, spaced = payloads[0], next(each for each in payloads if each[0] == " " and each[1] != " ")
    swapped = next(
        e.swapcase() for e in issue(["ab", "abc", "abcd"], flags="--encoding base64url") if len(e) % 4 == 0
    )
    cases = [
        (good.lower().encode(), "malformed", "case"),
        (spaced.lstrip().encode(), "malformed", "space"),
        (swapped.encode(), "invalid", "Caps Lock"),
        (b"7" * (6 << 20), "malformed", "too long"),
        (bytes(range(128, 228)), "malformed", "not base45"),
        (b"https://example.org/", "malformed", "no payload"),
        (spaced.encode(), "valid", ""),
    ]
    got = answers(sh(f"{GATE} --json", 2, b"\r\n\r\n".join(scan for scan, _, _ in cases)).stdout)
    assert [each["line"] for each in got] == list(range(1, 2 * len(cases), 2))
    for answer, (_, status, cause) in zip(got, cases, strict=True):
        assert answer["status"] == status and cause in answer.get("reason", "")
        assert ("message" in answer) == (status == "valid")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_scans_as_windows_saves_them(sh, issue, encoding):
    text = "\r\n".join(issue(["a", "b"])).encode(encoding)
    assert statuses(sh(f"{GATE} --json", stdin=text)) == ["valid", "valid"]


@pytest.mark.parametrize("ending", ["\n", "\r", "\r\n"])
def test_a_live_scanner_is_answered_once_its_message_is_stored(issue, ending):
    with running(SEEN) as gate:
        for count, scan in enumerate(issue(["a", "b"]), 1):
            assert ask(gate, scan, ending)["status"] == "valid"
            assert query("SELECT count(*) FROM seen") == [(count,)]
            assert ask(gate, scan, ending)["status"] == "duplicate"


def test_what_is_known_is_answered_before_a_deep_search(issue):
    good, forged = issue(["a"]) + issue(["b"], "eve")
    with running("--max-bits 64 --max-memory 0 --threads 1", "edhs batch-unpack -p office.pub") as gate:
        assert ask(gate, f"{good}\n{forged}")["status"] == "valid"


def test_dates_are_judged_at_each_scan(sh, issue):
    sh("edhs key convert office.pub --format openssh > office.ssh")
    first, second = issue(["a", "b"])
    end = datetime.now(UTC) + timedelta(seconds=2)
    Path("signers").write_text(
        f'box@gala valid-before="{end:%Y%m%d%H%M%S}Z" {Path("office.ssh").read_text()}'
    )
    command = f"edhs batch-unpack -p signers --sig-format raw {SEEN}"
    with running("", command) as gate:
        answer = ask(gate, first)
        assert answer.get("signer") == "box@gala" or datetime.now(UTC) > end
        time.sleep(max((end - datetime.now(UTC)).total_seconds(), 0) + 1.1)
        answer = ask(gate, second)
        assert (answer["status"], answer["message"]) == ("refused", "b")
    assert "REFUSED" in sh(command, 1, lines([second])).out
    assert statuses(sh(f"{command} --json --at 2001-01-01T00:00:00Z", 0, lines([second]))) == ["valid"]
    assert "--sig-format raw" in sh("edhs batch-unpack -p signers", 2, lines([first])).err


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_steward_tells_the_answers_apart(issue, no_color):
    scans = [*issue(["a\x1b[2J\nADMIT"]) * 2, *issue(["secret"], "eve"), "?", *issue(["b"])]
    master, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run(f"{GATE} {SEEN}a".split(), input=lines(scans), stdout=terminal, env=environment)
    shown = b""
    while shown.count(b"\n") < len(scans) and select.select([master], [], [], 5)[0]:
        shown += os.read(master, 10000)
    for line, word in zip(
        shown.splitlines(), [b"ADMIT", b"DUPLICATE", b"FORGED", b"UNREADABLE", b"REFUSED"], strict=True
    ):
        assert word in line[:30]
    assert (b"\x1b" in shown) != bool(no_color)
    assert b"\x1b[2J" not in shown and b"secret" not in shown


def test_two_gates_on_one_file_admit_each_message_once(issue):
    messages = [f"seat {i}" for i in range(1500)]
    scans = issue(messages)
    gates = []
    for name, order in [("a", scans), ("b", scans), ("c", scans[::-1])]:
        Path(name).write_bytes(lines(order))
    for name in "abc":
        gates.append(subprocess.Popen(f"{GATE} {name} {SEEN} --json -o {name}.out".split()))
    assert {gate.wait() for gate in gates} <= {0, 1}
    got = [each for name in "abc" for each in answers(Path(f"{name}.out").read_bytes())]
    assert Counter((each["message"], each["status"]) for each in got) == Counter(
        (message, status) for message in messages for status in ["valid", "duplicate", "duplicate"]
    )


def test_kill_9_admits_none_twice_and_forgets_none(sh, issue):
    messages = [f"seat {i}" for i in range(2400)]
    scans, chance = issue(messages), random.Random(9)
    admitted, stored = [], set()
    for attempt in range(16):
        # Each run has some new scans after some old ones, and is killed while it starts or amid its commits.
        part = scans[max(150 * attempt - 50, 0) : 150 * attempt + 150]
        with running(f"{SEEN} --threads 2") as gate:
            output = b""
            if attempt % 4 != 0:
                gate.stdin.write(lines(part[:1]))
                output = gate.stdout.readline()
                for at in range(1, chance.randrange(60, len(part)), 10):
                    gate.stdin.write(lines(part[at : at + 10]))
                    time.sleep(chance.random() * 0.002)
            time.sleep(chance.random() * 0.01)
            gate.kill()
            output += gate.stdout.readall()
        fresh = [each["message"] for each in answers(output) if each["status"] == "valid"]
        assert not stored & set(fresh)
        admitted += fresh
        if admitted:
            stored = {message for (message,) in query("SELECT message FROM seen")}
            assert stored >= set(admitted)
    last = answers(sh(f"{GATE} {SEEN} --json", 1, lines(scans)).stdout)
    assert {each["message"] for each in last if each["status"] == "duplicate"} == stored
    assert len(admitted) == len(set(admitted)) and query("PRAGMA integrity_check") == [("ok",)]


def admitted_in(output):
    return {each["message"] for each in answers(output) if each["status"] == "valid"}


def stored(path="gate.db"):
    return {message for (message,) in query("SELECT message FROM seen", path)}


@pytest.mark.parametrize("output", ["> /dev/full", ">&-", ">&9"], ids=["full", "closed", "no reader"])
def test_what_cannot_be_answered_is_taken_back(sh, issue, output):
    Path("scans").write_bytes(lines(issue([f"seat {i}" for i in range(1500)])))
    sh(f"exec 9> >(:); wait $!; {GATE} scans {SEEN} --threads 4 {output}", 2)
    assert stored() == set()
    assert "1500 valid" in sh(f"{GATE} scans {SEEN}").err


def test_a_log_that_fills_up_has_whole_lines_for_all_who_are_stored(sh, issue):
    Path("scans").write_bytes(lines(issue([f"seat {i}" for i in range(500)])))
    before = b'{"status":"old"}'.ljust(1024 * 1024 - 5000) + b"\n"
    Path("log").write_bytes(before)
    result = sh(f"ulimit -f 1024; {GATE} scans {SEEN} --json -o log", 2)
    log = Path("log").read_bytes()
    assert log.startswith(before) and log.endswith(b"\n")
    assert 0 < len(stored()) < 100 and stored() == admitted_in(log)
    assert f"{len(stored())} valid" in result.err


def test_tickets_are_taken_back_though_the_database_cannot_grow(sh, issue):
    Path("scans").write_bytes(lines(issue([f"{i:200}" for i in range(500)])))
    sh(f"{GATE} scans {SEEN}")
    size = Path("gate.db").stat().st_size // 1024 + 8
    sh(f"rm gate.db; ulimit -f {size}; {GATE} scans {SEEN} > /dev/full", 2)
    assert query("SELECT seq >= 500 FROM sqlite_sequence") == [(1,)]  # They had been stored.
    assert stored() == set() and query("SELECT count(*) FROM history") == [(0,)]
    assert query("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("doing", ["waiting", "writing", "searching"])
def test_a_signal_ends_the_run_in_order(issue, number, doing):
    scans = issue([f"seat {i}" for i in range(2500 if doing == "writing" else 3)])
    Path("scans").write_bytes(lines(scans))
    flags = {"waiting": "", "writing": "scans", "searching": "--max-bits 64 --max-memory 0 --threads 1"}[
        doing
    ]
    with running(f"{SEEN} {flags}") as gate:
        if doing != "writing":
            gate.stdin.write(lines(scans[:1] + (issue(["x"], "eve") + scans[1:]) * (doing == "searching")))
        assert has_output(gate, 60)
        time.sleep(0.2)
        gate.send_signal(number)
        assert gate.wait(60) == -number  # Though nobody has read its answers.
        answered = admitted_in(gate.stdout.readall())
        assert f"{len(answered)} valid".encode() in gate.stderr.readall()
    assert answered == stored() and 0 < len(answered) < len(scans)
    assert [path.name for path in Path().glob("gate.db*")] == ["gate.db"]


def test_the_one_file_is_whole_while_the_gate_waits(sh, issue):
    first, second = issue(["a", "b"])
    with running(SEEN) as gate:
        ask(gate, first)
        assert [path.name for path in Path().glob("gate.db*")] == ["gate.db"]
        shutil.copy("gate.db", "copy.db")
        assert stored("copy.db") == {"a"}

        os.mkdir("other")
        os.link("gate.db", "other/link.db")
        with running("--seen other/link.db --accept=") as other:
            assert [ask(other, scan)["status"] for scan in (first, second)] == ["duplicate", "valid"]
            assert ask(gate, second)["status"] == "duplicate"
            # Both keep their journal in one place, where each would find it after the other's crash.
            assert query("SELECT value FROM settings") == [(str(Path("gate.db").resolve()),)]


@pytest.mark.parametrize("with_log", [False, True])
def test_a_database_of_the_first_release_opens_whole(sh, issue, with_log):
    with closing(sqlite3.connect("old.db", isolation_level=None)) as old:
        old.executescript("""
            PRAGMA application_id = 0x65646873; PRAGMA user_version = 1;
            CREATE TABLE seen (message NOT NULL PRIMARY KEY, first_seen TEXT NOT NULL, key TEXT NOT NULL,
                signer TEXT, bits INTEGER NOT NULL) WITHOUT ROWID;
            PRAGMA journal_mode = WAL;
            INSERT INTO seen VALUES ('a', '2031-05-17T18:00:00Z', 'office.pub', NULL, 32),
                (x'ff', '2031-05-17T18:00:01Z', 'team', 'box', 0);""")
        if with_log:
            sh("cp old.db gate.db; cp old.db-wal gate.db-wal; test -s gate.db-wal")
    if not with_log:
        os.rename("old.db", "gate.db")
    result = sh(f"{GATE} --seen gate.db --accept= --json", 1, lines(issue(["a", b"\xff", "c"])))
    assert statuses(result) == ["duplicate", "duplicate", "valid"] and "2 admitted so far" in result.err
    assert answers(result.stdout)[0]["first_seen"] == "2031-05-17T18:00:00Z"
    assert [path.name for path in Path().glob("gate.db*")] == ["gate.db"]
    history = answers(sh("edhs admissions list --seen gate.db --history").stdout)
    assert [each["signer"] for each in history] == ["office.pub", "box", "office.pub"]


def test_a_database_is_made_only_on_request(sh, issue):
    scans = lines(issue(["a"]))
    assert "0 admitted so far" in sh(f"{GATE} {SEEN}", stdin=scans).err
    Path("empty.db").touch()
    for name in ["gaet.db", "empty.db"]:
        result = sh(f"{GATE} --seen {name} --accept=", 2, scans)
        assert "--create" in result.err and result.out == ""
    assert not Path("gaet.db").exists() and Path("empty.db").read_bytes() == b""
    assert "1 admitted so far" in sh(f"{GATE} {SEEN}", 1, scans).err


def test_the_log_is_appended_to_and_is_never_a_database(sh, issue):
    scans = lines(issue(["a"]))
    sh(f"{GATE} {SEEN} --json -o log", 0, scans)
    sh(f"{GATE} {SEEN} --json -o log", 1, scans)
    assert [each["status"] for each in answers(Path("log").read_bytes())] == ["valid", "duplicate"]
    before = Path("gate.db").read_bytes()
    assert "database" in sh(f"{GATE} -o gate.db", 2, scans).err
    assert Path("gate.db").read_bytes() == before


def test_blank_lines_are_no_scans_and_an_endless_one_is_answered(sh, issue):
    assert statuses(sh(f"{GATE} --json", stdin=lines(["  ", "\t", *issue(["a"]), " "]))) == ["valid"]
    with running("/dev/zero") as gate:
        assert has_output(gate, 60) and b"too long" in gate.stdout.readline()
        gate.terminate()
        assert gate.wait(60) == -signal.SIGTERM


def test_a_gate_searches_32_bits_and_unpack_48(sh, issue):
    deep = lines(issue(["a"], flags="--bits 40"))
    assert "up to 32 dropped bits" in sh(GATE, 1, deep).out
    sh(f"{GATE} --max-bits 40", 0, deep)
    assert answers(sh("edhs unpack -p office.pub --json", 0, deep).stdout) == [
        {"line": 1, "status": "valid", "key": "office.pub", "bits": 40, "message": "a"}
    ]
    assert statuses(sh("edhs unpack -p office.pub --json --max-bits 32", 1, deep)) == ["invalid"]
    assert statuses(sh("edhs unpack -p office.pub --json", 2, b"?")) == ["malformed"]


def p256_key_that_fits(payload):
    """In hex, the key under which the payload is valid with no bits dropped; or None. It is (sR - zG) / r."""
    curve, order = ec.SECP256R1(), 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
    prime = 2**256 - 2**224 + 2**192 + 2**96 - 1

    def add(a, b):
        if a is None:
            return b
        rise, run = (3 * a[0] ** 2 - 3, 2 * a[1]) if a == b else (b[1] - a[1], b[0] - a[0])
        slope = rise * pow(run, -1, prime)
        x = (slope**2 - a[0] - b[0]) % prime
        return x, (slope * (a[0] - x) - a[1]) % prime

    def times(scalar, key):
        point, total = (key.public_numbers().x, key.public_numbers().y), None
        for bit in reversed(f"{scalar % order:b}"):
            total, point = add(total, point) if bit == "1" else total, add(point, point)
        return total

    try:
        nonce = ec.EllipticCurvePublicKey.from_encoded_point(curve, b"\x02" + payload[:32])
    except ValueError:
        return None
    inverse = pow(int.from_bytes(payload[:32]), -1, order)
    s, z = int.from_bytes(payload[32:64], "little"), int.from_bytes(hashlib.sha256(payload[64:]).digest())
    x, y = add(times(s * inverse, nonce), times(-z * inverse, ec.derive_private_key(1, curve).public_key()))
    return f"04{x:064x}{y:064x}"


def test_a_payload_that_fits_two_keys_is_admitted_once(sh, issue):
    tickets = issue([f"VIP;seat {i}" for i in range(40)], flags="--encoding base64url")
    fitting = ((each, p256_key_that_fits(base64.urlsafe_b64decode(each + "=="))) for each in tickets)
    ticket, other_key = next(pair for pair in fitting if pair[1])
    assert sh(f"edhs unpack -P {other_key}", stdin=lines([ticket])).out.startswith("seat ")
    with running(f"-P {other_key} {SEEN} --threads 1") as gate:
        got = [ask(gate, scan) for scan in [ticket, *issue(["whole"], flags="--bits 0"), ticket]]
    assert [each["status"] for each in got] == ["valid", "valid", "duplicate"]
    assert got[0]["message"] == got[2]["message"] and got[0]["key"] == "office.pub"


def test_a_scanners_faults_are_named(sh, issue):
    [ticket] = issue(["a"])
    azerty = ticket.translate(str.maketrans("1234567890", "&é\"'(-è_çà"))
    for scan, cause in [("]Q1" + ticket, "symbology prefix"), (azerty, "keyboard layout")]:
        assert cause in sh("edhs unpack -p office.pub", 2, lines([scan])).err
        assert cause in sh(GATE, 2, lines([scan])).out


def test_a_lock_is_waited_for_and_a_lost_database_stops_the_gate(issue):
    first, second, third = issue(["a", "b", "c"])
    with running(SEEN) as gate:
        ask(gate, first)
        with closing(sqlite3.connect("gate.db", isolation_level=None)) as other:
            other.execute("BEGIN EXCLUSIVE")
            gate.stdin.write(lines([second]))
            assert not has_output(gate, 0.3)
        assert json.loads(gate.stdout.readline())["status"] == "valid"
        os.remove("gate.db")
        gate.stdin.write(lines([third]))
        assert gate.wait(60) == 2
        assert gate.stdout.readall() == b"" and b"deleted" in gate.stderr.readall()


def test_a_database_that_cannot_grow_admits_nothing_more(sh, issue):
    Path("scans").write_bytes(lines(issue([f"{i:500}" for i in range(300)])))
    result = sh(f"ulimit -f 64; {GATE} scans {SEEN} --json", 2)
    assert "gate.db" in result.err
    assert statuses(result).count("valid") == query("SELECT count(*) FROM seen")[0][0]


def test_only_our_own_database_is_touched(sh, issue):
    Path("scans").write_bytes(lines(issue(["a"])))
    query("CREATE TABLE seen (message)", "foreign.db")
    sh(f"{GATE} scans --create --accept= --seen newer.db; echo > byte; mkfifo pipe; mkdir folder")
    query("PRAGMA user_version = 3", "newer.db")
    before = {path: path.is_file() and path.read_bytes() for path in Path().iterdir()}
    for name, cause in [
        *(
            (name, "not a database of seen")
            for name in ["foreign.db", "office.key", "byte", "pipe", "folder"]
        ),
        ("/dev/null", "not a database of seen"),
        ("newer.db", "version 3"),
        ("absent/gate.db", "folder exists"),
        ("scans", "same file"),
        ("-", "must be a file"),
        ("''", "must be a file"),
    ]:
        result = sh(f"{GATE} scans --create --accept= --seen {name}", 2)
        assert cause in result.err and result.out == ""
    assert {path: path.is_file() and path.read_bytes() for path in Path().iterdir()} == before
    for name in [":memory:", "file:x?mode=memory"]:
        sh(f"{GATE} scans --create --accept= --seen '{name}'")
        sh(f"{GATE} scans --create --accept= --seen '{name}'", 1)
    assert "same file" in sh(f"{GATE} scans {SEEN} -o gate.db", 2).err


def test_no_scan_is_an_error_and_replaces_nothing(sh, issue):
    sh(f"echo old > answers; {GATE} /dev/null -o answers", 2)
    assert Path("answers").read_text() == "old\n"
    assert "text encoding" in sh(f"{GATE} --encoding binary", 2, lines(issue(["a"]))).err
