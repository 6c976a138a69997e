"""edhs replay against mock devices, good and bad. The tests of rtl/ run it against the simulated board."""

import contextlib
import fcntl
import json
import os
import select
import termios
import threading
import tty
import zlib
from pathlib import Path

import pytest

HELLO, ENTROPY, CONTINUE, KEYGEN, SIGN, VERIFY, CLEAR = 0, 1, 2, 4, 5, 6, 7


def framed(content):
    content += zlib.crc32(content).to_bytes(4, "little")
    return b"\xc0" + content.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc") + b"\xc0"


class Device(threading.Thread):
    """Answers from a table of the right answers. Tests replace `lie` and `wire` to make it misbehave."""

    def __init__(self, records):
        super().__init__()
        self.terminal, self.port = os.openpty()
        tty.setraw(self.port)
        os.set_blocking(self.terminal, False)
        self.answers = {(HELLO, b""): (b"edhs\x01\x01", 0), (CLEAR, b""): (b"", 0)}
        for record in records:
            key, signature, message, seed = (
                bytes.fromhex(record.get(f, "")) for f in ("public_key", "signature", "message_hex", "seed")
            )
            self.answers[VERIFY, signature + key + message + b"END"] = b"", int(not record["valid"])
            if seed:
                self.answers[KEYGEN, seed] = key, 0
                self.answers[SIGN, (message + b"END") * 2] = signature, 0
        self.lie = lambda kind, output, status: (output, status)
        self.wire = lambda request, reply: reply
        self.kinds, self.plugged = [], True

    def answer(self, tag, flags, payload):
        if flags & 0x1F != CONTINUE:
            self.kinds.append(flags & 0x1F)
            self.input = b""
        self.input += payload + (b"END" if flags & 0x40 else b"")
        kind = self.kinds[-1]
        unfinished = b"", 0 if kind == ENTROPY else 0x10
        right = self.answers[kind, self.input] if flags & 0x80 else unfinished
        output, status = self.lie(kind, *right)
        cycles = 1000 * kind + len(self.input)
        return framed(bytes([tag | 0x80]) + output + bytes([status]) + cycles.to_bytes(4, "little"))

    def run(self):
        pending = b""
        while self.plugged:
            if not select.select([self.terminal], [], [], 0.01)[0]:
                continue
            with contextlib.suppress(BlockingIOError):
                *frames, pending = (pending + os.read(self.terminal, 4096)).split(b"\xc0")
                for frame in filter(None, frames):
                    content = frame.replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb")[:-4]
                    assert framed(content)[1:-1] == frame and len(content) <= 252
                    os.write(
                        self.terminal, self.wire(framed(content), self.answer(*content[:2], content[2:]))
                    )
        os.close(self.terminal)


@pytest.fixture
def device(sh, monkeypatch):
    """A mock at $PORT, which knows the vectors in the file `all`; `few` has the first four."""
    text = sh("edhs vectors > all; head -n 4 all > few; cat all").out
    mock = Device([json.loads(line) for line in text.splitlines()])
    monkeypatch.setenv("PORT", os.ttyname(mock.port))
    mock.start()
    yield mock
    mock.plugged = False
    mock.join()
    os.close(mock.port)


def test_a_good_device_passes_and_is_left_without_a_key(sh, device):
    result = sh("edhs replay all --port $PORT")
    assert "90 passed, 0 failed" in result.err and "warning" not in result.err
    assert result.out.splitlines()[1].split() == ["keygen", "30", "4032", "4032", "4032"]
    assert device.kinds[-1] == CLEAR


def test_json_reports_the_devices_cycles(sh, device):
    totals = json.loads(sh("edhs replay --port $PORT --json < few").out)
    assert (totals["passed"], totals["failed"]) == (4, 0)
    assert totals["cycles"]["sign"] == {"min": 5006, "mean": 5038, "max": 5070}
    assert list(totals["cycles"]) == ["keygen", "sign", "verify"]


def test_a_device_that_accepts_everything_is_caught(sh, device):
    device.lie = lambda kind, output, status: (output, 0 if status == 1 else status)
    out = sh("edhs replay few --port $PORT", 1).out
    assert out.startswith("line 2 (1-changed-message): verify: expected invalid, and the device says valid\n")
    *differences, totals = map(json.loads, sh("edhs replay all --port $PORT --json", 1).out.splitlines())
    records = map(json.loads, Path("all").read_text().splitlines())
    assert [d["id"] for d in differences] == [r["id"] for r in records if not r["valid"]]
    assert totals["failed"] == len(differences)


@pytest.mark.parametrize("status", [2, 4, 0x10, 0x55])
def test_a_refusal_is_not_a_verdict(sh, device, status):
    device.lie = lambda kind, output, right: (output, status if kind == VERIFY else right)
    assert "0 passed, 4 failed" in sh("edhs replay few --port $PORT", 1).err


def test_a_verdict_before_the_end_of_the_message_is_not_one(sh, device):
    device.lie = lambda kind, output, status: (output, 0 if kind == VERIFY else status)
    assert "cut short" in sh("grep 87-ordinary all | edhs replay --port $PORT", 1).out


@pytest.mark.parametrize("mode", ["", "--protected"])
@pytest.mark.parametrize(("target", "name"), [(KEYGEN, "keygen"), (SIGN, "sign")])
@pytest.mark.parametrize("spoil", [lambda b: b[::-1], lambda b: b[:-1], lambda b: b and b + b"\0"])
def test_a_wrong_key_or_signature_is_caught(sh, device, mode, target, name, spoil):
    device.lie = lambda kind, output, status: (spoil(output) if kind == target else output, status)
    assert f"line 1 (0-ordinary): {name}: expected" in sh(f"edhs replay few --port $PORT {mode}", 1).out


def test_the_protected_mode_gets_fresh_entropy_for_each_command(sh, device):
    sh("head -n 1 all | edhs replay --port $PORT --protected")
    assert device.kinds == [HELLO, VERIFY, ENTROPY, KEYGEN, ENTROPY, SIGN, CLEAR]
    assert "no record has a seed" in sh("sed -n 2p all | edhs replay --port $PORT --protected", 2).err


@pytest.mark.parametrize(
    ("wire", "complaint"),
    [
        (lambda request, reply: b"", "no answer"),
        (lambda request, reply: request, "no intact reply"),
        (lambda request, reply: reply[:-3], "no intact reply"),
        (lambda request, reply: reply.replace(b"edhs", b"edhr"), "no intact reply"),
        (lambda request, reply: bytes(range(256)) * 8, "no intact reply"),
    ],
)
def test_a_device_without_an_intact_reply_times_out(sh, device, wire, complaint):
    device.wire = wire
    result = sh("edhs replay few --port $PORT --timeout 150 --json", 2)
    assert f"{os.environ['PORT']} timed out" in result.err and complaint in result.err
    assert result.out == ""


def test_noise_and_stale_replies_are_passed_over(sh, device):
    sent = [b""]

    def wire(request, reply):
        sent.append(reply)
        return b"\xdbnoise" * 60 + sent[-2] + reply[:5] + reply

    device.wire = wire
    assert "warning" not in sh("edhs replay few --port $PORT").err


def test_a_lost_reply_makes_the_command_begin_again(sh, device):
    losses = [True, False]  # from the end: the second pass of the first signature
    device.wire = lambda request, reply: (
        b"" if device.kinds[-1] == SIGN and losses and losses.pop() else reply
    )
    assert "made again: 1" in sh("edhs replay few --port $PORT --timeout 700").err
    assert device.kinds[:5] == [HELLO, VERIFY, KEYGEN, SIGN, SIGN]


@pytest.mark.parametrize(("kind", "status"), [(SIGN, 2), (SIGN, 0x12), (VERIFY, 0x12), (KEYGEN, 0x13)])
def test_a_reset_is_no_wrong_answer_unless_it_always_comes(sh, device, kind, status):
    resets = [status]
    device.lie = lambda at, output, right: (b"", resets.pop()) if at == kind and resets else (output, right)
    err = sh("edhs replay few --port $PORT --protected").err
    assert "4 passed" in err and "reset; steps made again: 1" in err
    device.lie = lambda at, output, right: (b"", status) if at == kind else (output, right)
    assert "warning" not in sh("edhs replay few --port $PORT --protected", 1).err


def test_the_baud_reaches_the_port(sh, device, natively):
    for option, speed in ("--baud 3000000", termios.B3000000), ("", termios.B115200):
        sh(f"edhs replay few --port $PORT {option}")
        assert termios.tcgetattr(device.port)[4:6] == [speed, speed]
    assert "2000000, 3000000" in sh("edhs replay few --port $PORT --baud 12345", 2).err


def test_the_log_has_every_frame(sh, device):
    device.answers[HELLO, b""] = b"edhs\x01\x02", 0
    *log, last = sh("head -n 1 all | edhs replay --port $PORT --log-frames").err.splitlines()
    requests, replies = ([line.split()[1:] for line in log[i::2]] for i in (0, 1))
    kinds = "hello+finish verify+end+finish keygen+finish sign+end continue+end+finish clear+finish"
    assert [request[2] for request in requests] == kinds.split()
    assert [[">", reply[1]] for reply in replies] == [request[:2] for request in requests]
    record = json.loads(Path("few").read_text().splitlines()[0])
    assert requests[2][3] == record["seed"]
    assert replies[2][2:] == ["status=00", "cycles=4032", record["public_key"]]
    assert last.endswith("configuration medium")


def test_an_unplugged_device_is_an_error_at_once(sh, device):
    def wire(request, reply):
        device.plugged = len(device.kinds) < 5
        return reply if device.plugged else b""

    device.wire = wire
    assert "was disconnected" in sh("edhs replay few --port $PORT --timeout 3600000", 2).err


@pytest.mark.parametrize(("greeting", "complaint"), [(b"edhs\x02\x00", "version 2"), (b"ok", "not an edhs")])
def test_another_protocol_is_refused(sh, device, greeting, complaint):
    device.answers[HELLO, b""] = greeting, 0
    assert complaint in sh("edhs replay few --port $PORT", 2).err


def test_a_port_must_be_a_free_terminal(sh, device):
    before = Path("all").read_bytes()
    assert "not a serial port" in sh("edhs replay few --port all", 2).err
    assert Path("all").read_bytes() == before
    assert "cannot open missing" in sh("edhs replay few --port missing", 2).err
    fcntl.flock(device.port, fcntl.LOCK_EX)
    assert "in use" in sh("edhs replay few --port $PORT", 2).err


def test_without_valid_the_librarys_verdict_is_expected(sh, device):
    sh(r"""sed -E 's/,"valid":[a-z]+//' all | edhs replay --port $PORT""")


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        ("s/true/1/", "line 1: valid is '1'"),
        ('s/true/true,"valid":false/', "repeated"),
        ('s/"seed":"../"seed":"/', "line 1: seed is not 32 bytes"),
        ('s/true/true,"variant":"ph"/', "line 1: the accelerator takes whole"),
        (r's/..","message/","message/', "line 1: the accelerator takes whole"),
        ("3s/}//", "line 3"),
        ("d", "stdin"),
    ],
)
def test_bad_vectors_are_an_error(sh, device, edit, complaint):
    assert complaint in sh(f"sed '{edit}' few | edhs replay --port $PORT", 2).err


def test_an_id_cannot_steer_the_terminal(sh, device):
    out = sh(r"sed 's/ordinary/\\u001b[2J/; s/true/false/' few | edhs replay --port $PORT", 1).out
    assert r"0-\x1b[2J" in out
