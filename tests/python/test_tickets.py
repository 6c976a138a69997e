"""QR codes and the gate."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import edhs
import pytest

KEY = edhs.SecretKey(bytes(32))


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--encoding base45", {"encoding": "base45"}),
        ("--encoding binary", {"encoding": "binary"}),
        ("--url https://example.org/t", {"url": "https://example.org/t"}),
    ],
)
def test_codes_are_the_tools(sh, flags, options):
    Path("a.key").write_bytes(KEY.encode())
    pack = f"printf 'seat 8' | edhs pack -k a.key {flags}"
    sh(f"{pack} --qr a.png; {pack} --qr a.svg --qr-level H --qr-scale 3")
    payload = edhs.pack(KEY, b"seat 8", **options)
    assert edhs.qr_code(payload) == Path("a.png").read_bytes()
    assert edhs.qr_code(payload, "svg", level="H", scale=3) == Path("a.svg").read_bytes()


def test_a_gate_admits_each_message_once(sh):
    gate = edhs.Gate(KEY.public_key, "gate.db", create=True, name="north", accept="sat;", cancelled=["sat;2"])
    first, again = gate.scan(edhs.pack(KEY, b"sat;1")), gate.scan(edhs.pack(KEY, b"sat;1", 16))
    assert first and (first.status, first.message, first.bits) == ("valid", b"sat;1", 32)
    assert not again and (again.status, again.gate) == ("duplicate", "north") and again.first_seen
    for payload, status, cause in [
        (edhs.pack(KEY, b"sat;2"), "refused", "cancelled"),
        (edhs.pack(KEY, b"sun;1"), "refused", "sat;"),
        (edhs.pack(edhs.SecretKey.generate(), b"sat;3"), "invalid", "up to 32 dropped bits"),
        ("~", "malformed", ""),
    ]:
        scan = gate.scan(payload)
        assert not scan and scan.status == status and cause in scan.reason
        assert bool(scan.message) == (status == "refused")
    assert gate.count() == 1 and b"sat;1" in sh("edhs admissions list --seen gate.db").stdout

    assert gate.undo(b"sat;1") and not gate.undo(b"sat;1")
    with ThreadPoolExecutor(4) as pool:
        assert sum(map(bool, pool.map(gate.scan, [edhs.pack(KEY, b"sat;1")] * 8))) == 1

    gate.update(edhs.Keyring.load(KEY.public_key.encode(), revoked=KEY.public_key.encode("jwk")), accept="")
    assert "revoked" in gate.scan(edhs.pack(KEY, b"sat;4")).reason


def test_a_gate_needs_its_event_and_its_database(tmp_path):
    with pytest.raises(edhs.Error, match="accept="):
        edhs.Gate(KEY.public_key, tmp_path / "gate.db", create=True)
    with pytest.raises(edhs.Error, match="create=True"):
        edhs.Gate(KEY.public_key, tmp_path / "mistyped.db", accept="sat;")
    assert not list(tmp_path.iterdir())


def test_a_ticket_may_come_as_the_bytes_of_its_text():
    for encoding in "base10", "base45", "base64url":
        assert edhs.unpack(KEY.public_key, edhs.pack(KEY, b"seat 8", encoding=encoding).encode()) == b"seat 8"


def test_the_rules_of_a_key_set_are_not_dropped():
    key_set = b'{"keys":[%s],"accept":["gala;"]}' % KEY.public_key.encode("jwk")
    with pytest.raises(edhs.Error, match="load it as a keyring"):
        edhs.PublicKey.load(key_set)
    with pytest.raises(edhs.InvalidSignature, match="not for this gate"):
        edhs.unpack(edhs.Keyring.load(key_set), edhs.pack(KEY, b"fair;1"))


def test_a_key_that_expires_once_it_is_loaded_vouches_no_more():
    expiry = int(time.time()) + 3
    key = edhs.PublicKey.load(json.dumps(json.loads(KEY.public_key.encode("jwk")) | {"exp": expiry}))
    keys = [key, edhs.PreparedKey(key), edhs.PublicKey(key)]
    time.sleep(max(expiry - time.time(), 0) + 0.1)
    signature = edhs.sign(KEY, b"a")
    for each in keys:
        with pytest.raises(edhs.Error, match="expired"):
            edhs.verify(each, signature, b"a")
        with pytest.raises(edhs.InvalidSignature, match="expired"):
            edhs.unpack(each, edhs.pack(KEY, b"a"))
        assert edhs.verify_batch(each, [signature], [b"a"]) == [False]
        assert edhs.untruncate_batch(each, [signature[:62]], [b"a"]) == [None]
