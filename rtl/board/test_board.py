"""The simulated board, through `edhs replay` and through frames made here.

board.mk sets $EDHS, $BUILD and $BOARDS.
"""

import contextlib
import json
import os
import random
import select
import signal
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

EDHS = os.environ["EDHS"]
BOARDS = os.environ["BOARDS"].split()
HELLO, ENTROPY, CONTINUE, KEYGEN, SIGN, VERIFY, CLEAR = 0, 1, 2, 4, 5, 6, 7
PROTECT, END, FINISH = 0x20, 0x40, 0x80
OK, INVALID, NO_KEY, CHANGED, ABORTED = range(5)
TAKEN, UNKNOWN, NO_COMMAND, NO_ENTROPY = range(0x10, 0x14)


def edhs(*arguments, stdin="", status=0):
    result = subprocess.run([EDHS, *arguments], input=stdin, capture_output=True, text=True, timeout=600)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout


VECTORS = edhs("vectors").splitlines(keepends=True)
SEED, KEY, SIGNATURE, MESSAGE = (
    bytes.fromhex(json.loads(VECTORS[0])[field])
    for field in ("seed", "public_key", "signature", "message_hex")
)


def slip(data):
    return b"\xc0%b\xc0" % data.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc")


def frame(kind, payload=b"", tag=0):
    content = bytes([tag, kind]) + payload
    return slip(content + zlib.crc32(content).to_bytes(4, "little"))


class Board:
    def __init__(self, configuration, process):
        self.configuration, self.process = configuration, process
        self.path = process.stdout.readline().strip()
        self.port = open(os.open(self.path, os.O_RDWR | os.O_NOCTTY), "r+b", buffering=0)  # noqa: SIM115
        self.tag = 0
        self.strays = []

    def ask(self, kind, payload=b""):
        """The status and the output of the reply. Intact replies to anything else go to `strays`."""
        self.tag = self.tag % 127 + 1
        self.port.write(frame(kind, payload, self.tag))
        pending = b""
        while select.select([self.port], [], [], 120)[0]:
            *frames, pending = (pending + self.port.read(4096)).split(b"\xc0")
            for data in frames:
                data = data.replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb")
                if zlib.crc32(data) != 0x2144DF1C or len(data) < 10:
                    continue
                if data[0] == self.tag | 0x80:
                    return data[-9], data[1:-9]
                self.strays.append(data)
        raise TimeoutError

    def replay(self, lines, *options, status=0):
        arguments = "replay", "--port", self.path, "--json", "--timeout", "120000", *options
        return [
            json.loads(line) for line in edhs(*arguments, stdin="".join(lines), status=status).splitlines()
        ]


def program(configuration):
    return f"{os.environ['BUILD']}/board-{configuration}/board-sim"


@contextlib.contextmanager
def simulated(configuration, *options):
    with subprocess.Popen([program(configuration), *options], stdout=subprocess.PIPE, text=True) as process:
        try:
            board = Board(configuration, process)
            with board.port:
                yield board
        finally:
            process.terminate()


@pytest.fixture(scope="module", params=BOARDS)
def board(request):
    with simulated(request.param) as board:
        yield board


def test_help_and_bad_usage():
    def run(*options):
        return subprocess.run([program(BOARDS[0]), *options], capture_output=True, text=True, timeout=60)

    assert "--wave FILE" in run("--help").stdout
    assert [run(*o).returncode for o in (["-h"], ["--wave"], ["--what"], ["--wave", "/"])] == [0, 2, 2, 2]


def values_in(wave, signals):
    """Every value that each of these signals of the core takes in a VCD file."""
    values, scopes = {}, []
    with wave.open() as lines:
        for words in iter(lambda: next(lines).split(), ["$enddefinitions", "$end"]):
            if words[:1] == ["$scope"]:
                scopes.append(words[2])
            elif words[:1] == ["$upscope"]:
                scopes.pop()
            elif words[:1] == ["$var"] and scopes[-1] == "core" and words[4] in signals:
                values[words[3] + "\n"] = words[4], set()
        for bits, _, code in (line.partition(" ") for line in lines):
            if code in values:
                values[code][1].add(int(bits[1:], 2))
    return dict(values.values())


def stages(vector):
    command = [sys.executable, "-B", "-m", "gen.stages", json.loads(vector)["id"]]
    folder = Path(__file__).parents[1]
    return subprocess.check_output(command, input="".join(VECTORS), cwd=folder, text=True).splitlines()


def test_the_waveform_shows_the_values_of_each_stage(tmp_path):
    wave = tmp_path / "wave.vcd"
    with simulated(BOARDS[0], "--wave", wave) as board:
        board.replay(VECTORS[:1])
    expected = [(line[15:25].strip(), line[25:]) for line in stages(VECTORS[0]) if line[15] != " "]
    seen = values_in(wave, {signal for signal, _ in expected})
    wave.unlink()
    assert len(expected) == 11
    assert [(signal, value) for signal, value in expected if int(value, 16) not in seen[signal]] == []


@pytest.mark.parametrize("vector", VECTORS[1:9], ids=range(1, 9))
def test_the_stages_say_why_a_vector_is_invalid(vector):
    assert any(line.endswith("invalid") for line in stages(vector)) != json.loads(vector)["valid"]


@pytest.mark.parametrize("frames", [3, 11])
def test_a_reset_in_mid_replay_is_no_wrong_answer(board, frames):
    command = [EDHS, "replay", "--port", board.path, "--protected", "--log-frames", "--timeout", "3000"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as replay:
        replay.stdin.write(VECTORS[0])
        replay.stdin.close()
        for _ in range(frames):
            replay.stderr.readline()
        board.process.send_signal(signal.SIGUSR1)
        assert "1 passed, 0 failed" in replay.stderr.read()


def test_replay(board):
    (totals,) = board.replay(VECTORS)
    assert (totals["passed"], totals["failed"]) == (len(VECTORS), 0)
    assert totals["cycles"]["keygen"]["min"] == totals["cycles"]["keygen"]["max"] > 0


def test_replay_in_the_protected_mode(board):
    assert board.replay(VECTORS[:4], "--protected")[-1]["passed"] == 4


def test_replay_names_a_vector_that_differs(board):
    difference, totals = board.replay([VECTORS[0], VECTORS[1].replace("false", "true")], status=1)
    assert (difference["line"], totals["passed"], totals["failed"]) == (2, 1, 1)


def test_the_greeting_names_the_version_and_the_configuration(board):
    assert board.ask(HELLO) == (
        OK,
        b"edhs" + bytes([1, ["small", "fast", "medium"].index(board.configuration)]),
    )


def test_damaged_frames_are_dropped_whole(board):
    """None may be answered or clear the key, and the signature in progress goes on."""
    rng = random.Random(1)
    clear = frame(CLEAR | FINISH, b"\xc0")
    damaged = [clear[:size] for size in range(len(clear) - 1)]
    damaged += [clear[:i] + bytes([clear[i] ^ 0x10]) + clear[i + 1 :] for i in range(1, len(clear) - 1)]
    damaged += [clear[:-1] + b"\xdb", frame(CLEAR, b"\xdb").replace(b"\xdb\xdd", b"\xdb\x00")]
    damaged += [frame(CLEAR, bytes(251)), slip(b"\0" + zlib.crc32(b"\0").to_bytes(4, "little"))]
    damaged += [frame(CLEAR, tag=0x81) + b"\0" * 4, b"\xc0" * 9, rng.randbytes(1500)]

    assert board.ask(KEYGEN | FINISH, SEED) == (OK, KEY)
    assert board.ask(SIGN | END, MESSAGE) == (TAKEN, b"")
    board.strays.clear()
    for data in damaged:
        board.port.write(data)
        assert board.ask(CONTINUE) == (TAKEN, b"")
    assert board.ask(CONTINUE | END | FINISH, MESSAGE) == (OK, SIGNATURE)
    assert not board.strays


@pytest.mark.parametrize("pause", [0, 1, 5, 30, 200])
def test_a_request_may_be_abandoned_at_any_point(board, pause):
    assert board.ask(KEYGEN | FINISH, SEED) == (OK, KEY)
    for abandoned in (
        frame(VERIFY | END | FINISH, SIGNATURE + KEY + MESSAGE),
        frame(VERIFY | FINISH, SIGNATURE),
        frame(SIGN | END, MESSAGE),
        frame(HELLO),
        frame(HELLO)[:-1],
    ):
        board.port.write(abandoned + b"\xc0" * pause)
        assert board.ask(VERIFY | END | FINISH, SIGNATURE + KEY) == (INVALID, b"")
    assert board.ask(SIGN | END, MESSAGE)[0] == TAKEN
    assert board.ask(CONTINUE | END | FINISH, MESSAGE) == (OK, SIGNATURE)


def test_an_interrupted_command_cannot_be_continued(board):
    board.port.write(frame(VERIFY | FINISH, SIGNATURE + KEY) + b"\xc0")
    assert board.ask(CONTINUE | END | FINISH, MESSAGE) == (NO_COMMAND, b"")


def test_an_outcome_is_reported_once(board):
    assert board.ask(VERIFY | END | FINISH, SIGNATURE + KEY + MESSAGE) == (OK, b"")
    assert board.ask(CONTINUE | FINISH) == (NO_COMMAND, b"")


def test_misuse_gets_a_status(board):
    assert board.ask(3) == board.ask(31) == (UNKNOWN, b"")
    assert board.ask(KEYGEN | FINISH, SEED + b"more") == (ABORTED, b"")
    assert board.ask(KEYGEN | FINISH, SEED) == (OK, KEY)
    assert board.ask(SIGN | END, MESSAGE)[0] == TAKEN
    assert board.ask(CONTINUE | END | FINISH, MESSAGE[::-1]) == (CHANGED, b"")
    assert board.ask(CLEAR | FINISH) == (OK, b"")
    assert board.ask(SIGN | END | FINISH, MESSAGE) == (NO_KEY, b"")


def test_the_button_erases_the_key(board):
    assert board.ask(KEYGEN | FINISH, SEED) == (OK, KEY)
    assert board.ask(SIGN | END, MESSAGE)[0] == TAKEN
    board.process.send_signal(signal.SIGUSR1)
    assert board.ask(CONTINUE | END | FINISH, MESSAGE) == (NO_COMMAND, b"")
    assert board.ask(SIGN | END | FINISH, MESSAGE) == (NO_KEY, b"")


def test_entropy_serves_one_command_and_changes_the_signature(board):
    assert board.ask(KEYGEN | FINISH, SEED) == (OK, KEY)
    signatures = {SIGNATURE}
    for seed in 1, 2:
        entropy = random.Random(seed).randbytes(128)
        assert board.ask(ENTROPY, entropy[:127]) == (OK, b"")
        assert board.ask(SIGN | PROTECT | END, MESSAGE) == (NO_ENTROPY, b"")
        assert board.ask(ENTROPY, entropy[127:]) == (OK, b"")
        assert board.ask(SIGN | PROTECT | END, MESSAGE)[0] == TAKEN
        status, signature = board.ask(CONTINUE | END | FINISH, MESSAGE)
        assert status == OK
        signatures.add(signature)
    assert len(signatures) == 3
