"""edhs vectors, against a model of RFC 8032 in big integers and against OpenSSL."""

import hashlib
import json
from pathlib import Path

import pytest

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P


def add(p, q):
    (x1, y1, z1), (x2, y2, z2) = p, q
    a, xx, yy = z1 * z2 % P, x1 * x2 % P, y1 * y2 % P
    e = D * xx * yy % P
    f, g = a * a - e, a * a + e
    return a * f * (x1 * y2 + y1 * x2) % P, a * g * (yy + xx) % P, f * g % P


def times(n, point):
    total = (0, 1, 1)
    for bit in bin(n)[2:]:
        total = add(total, total)
        if bit == "1":
            total = add(total, point)
    return total


def same(p, q):
    return all((p[i] * q[2] - q[i] * p[2]) % P == 0 for i in (0, 1))


def is_small(point):
    return same(times(8, point), (0, 1, 1))


def decode(data):
    """The point, however it is encoded, and whether that encoding is canonical; or None."""
    sign, y = divmod(int.from_bytes(data, "little"), 2**255)
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    x = pow(square, (P + 3) // 8, P)
    if x * x % P != square:
        x = x * pow(2, (P - 1) // 4, P) % P
    if x * x % P != square:
        return None
    return (x if x % 2 == sign else -x % P, y % P, 1), y < P and not (x == 0 and sign)


def traits(record):
    """All that is unusual about a record."""
    key, signature, message = (bytes.fromhex(record[f]) for f in ("public_key", "signature", "message_hex"))
    s = int.from_bytes(signature[32:], "little")
    found, points = {"s too large"} if s >= L else set(), {}
    for name, data in ("key", key), ("r", signature[:32]):
        if not decode(data):
            return found | {f"{name} off curve"}
        points[name], canonical = decode(data)
        if not canonical:
            found.add(f"{name} not canonical")
        elif is_small(points[name]):
            found.add(f"{name} small")
        elif not same(times(L, points[name]), (0, 1, 1)):
            found.add(f"{name} mixed")
    h = int.from_bytes(hashlib.sha512(signature[:32] + key + message).digest(), "little") % L
    base = decode(b"\x58" + b"\x66" * 31)[0]
    if not same(times(8 * s, base), times(8, add(points["r"], times(h, points["key"])))):
        found.add("mismatch")
    return found


@pytest.fixture
def records(sh):
    return [json.loads(line) for line in sh("edhs vectors").out.splitlines()]


def test_verdicts_are_the_models_and_each_rule_is_broken_alone(records):
    harmless = {"key mixed", "r mixed", "r small"}
    seen = set()
    for record in records:
        found = traits(record)
        assert record["valid"] == (found <= harmless), record["id"]
        seen.add(" and ".join(sorted(found)))
    faults = {"mismatch", "s too large", "key small", "key mixed and mismatch and r mixed"}
    faults |= {f"{point} {fault}" for point in ("key", "r") for fault in ("off curve", "not canonical")}
    assert seen >= harmless | faults | {"", "key mixed and r mixed"}


def test_openssl_signs_the_same_with_each_seed(sh, records):
    for record in [r for r in records if "seed" in r and r["message_hex"]][::4]:
        Path("key").write_bytes(bytes.fromhex("302e020100300506032b657004220420" + record["seed"]))
        Path("message").write_bytes(bytes.fromhex(record["message_hex"]))
        signature = sh("openssl pkeyutl -sign -rawin -keyform DER -inkey key -in message").stdout
        assert signature.hex() == record["signature"]


def test_signed_lengths_lie_on_both_sides_of_each_block_edge(records):
    lengths = {len(r["message_hex"]) // 2 for r in records if "seed" in r}
    edges = {edge - prefix for edge in (112, 128, 240, 256) for prefix in (32, 64)}
    assert lengths >= {0, 32} | edges | {edge - 1 for edge in edges}


def test_batch_verify_agrees(sh):
    records = sh("edhs vectors --count 1000 --seed 3 | tee list").out.splitlines()
    results = sh("edhs batch-verify --any-key --json list", 1).out.splitlines()
    expected = ["valid" if json.loads(record)["valid"] else "invalid" for record in records]
    assert [json.loads(result)["status"] for result in results] == expected


def test_the_seed_decides_the_series(sh):
    ten = sh("edhs vectors --count 10 --seed 5").out
    assert ten.count("\n") == 10
    assert sh("edhs vectors --count 20 --seed 5").out.startswith(ten)
    assert not set(ten.split()) & set(sh("edhs vectors --count 10 --seed 6").out.split())


def test_no_vectors_is_an_error(sh):
    assert "--count" in sh("edhs vectors --count 0", 2).err


def test_readmemh_holds_the_same_vectors(sh, records):
    lines = sh("edhs vectors --format readmemh").out.splitlines()
    assert [line[3:] for line in lines if line.startswith("//")] == [r["id"] for r in records] + ["end"]
    expected = b""
    for r in records:
        expected += bytes([0x80 + 2 * ("seed" in r) + r["valid"]])
        expected += (len(r["message_hex"]) // 2).to_bytes(2, "little")
        expected += bytes.fromhex(r["signature"] + r["public_key"] + r["message_hex"] + r.get("seed", ""))
    words = [int(word, 16) for line in lines if not line.startswith("//") for word in line.split()]
    assert bytes(words) == expected + b"\0"
