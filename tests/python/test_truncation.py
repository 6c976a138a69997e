import signal
from pathlib import Path

import edhs
import pytest

KEY = edhs.SecretKey(bytes(32))
OTHER = edhs.SecretKey.generate("p256")


@pytest.mark.parametrize(("key", "fold"), [(KEY, False), (KEY, True), (OTHER, False)])
def test_the_dropped_bits_come_back(key, fold):
    messages = [b"%d" % i for i in range(4)]
    wholes = [edhs.sign(key, message) for message in messages]
    shorts = [edhs.truncate(whole, 8 * i, scheme=key.scheme, fold=fold) for i, whole in enumerate(wholes)]
    assert [len(short) for short in shorts] == [64, 63, 62, 61]
    assert edhs.untruncate(key.public_key, shorts[3], messages[3], fold=fold) == wholes[3]
    with pytest.raises(edhs.InvalidSignature):
        edhs.untruncate(key.public_key, shorts[2], b"forged", fold=fold)
    with pytest.raises(ValueError, match="max_bits=24"):
        edhs.untruncate(key.public_key, shorts[3], messages[3], 16, fold=fold)
    messages[1] = b"forged"
    recovered = edhs.untruncate_batch(key.public_key, shorts, messages, 16, fold=fold)
    assert recovered == [wholes[0], None, wholes[2], None]


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--encoding base45 --bits 16 --fold", {"encoding": "base45", "bits": 16, "fold": True}),
        ("--encoding base64url --context gate", {"encoding": "base64url", "context": b"gate"}),
        ("--encoding binary", {"encoding": "binary"}),
        ("--url https://example.org/t", {"url": "https://example.org/t"}),
    ],
)
def test_payloads_are_the_tools(sh, flags, options):
    Path("a.key").write_bytes(KEY.encode())
    printed = sh(f"printf 'seat 8' | edhs pack -k a.key {flags}")
    payload = printed.stdout if options.get("encoding") == "binary" else printed.out.removesuffix("\n")
    assert edhs.pack(KEY, b"seat 8", **options) == payload
    reading = {name: options[name] for name in options.keys() & {"fold", "context"}}
    assert edhs.unpack([KEY.public_key], payload, **reading) == b"seat 8"
    assert edhs.unpack(bytes(KEY.public_key), payload, **reading) == b"seat 8"


def test_any_of_several_keys_may_have_signed():
    keys = [edhs.SecretKey.generate().public_key, bytes(OTHER.public_key), KEY.public_key]
    for place, key in (1, OTHER), (2, KEY):
        scan = edhs.scan(keys, edhs.pack(key, b"seat 8", 16))
        assert (scan.message, scan.key, scan.bits) == (b"seat 8", place, 16)
    with pytest.raises(edhs.InvalidSignature, match="up to 8 dropped bits"):
        edhs.unpack(keys, edhs.pack(KEY, b"seat 8", 16), max_bits=8)


def test_malformed_input_is_a_value_error():
    payload = edhs.pack(KEY, b"seat 8", encoding="base45")
    with pytest.raises(ValueError, match="case"):
        edhs.unpack([KEY.public_key], payload.lower())
    for call in (
        lambda: edhs.unpack([KEY.public_key], "~!~"),
        lambda: edhs.unpack([KEY.public_key], "\ud800"),
        lambda: edhs.unpack([KEY.public_key], b"short"),
        lambda: edhs.unpack([], payload),
        lambda: edhs.unpack([b"key"], payload),
        lambda: edhs.unpack([KEY.public_key], payload, max_bits=-1),
        lambda: edhs.pack(KEY, b"", 12),
        lambda: edhs.pack(KEY, b"", url="https://example.org", encoding="base45"),
        lambda: edhs.truncate(bytes(114), 8, scheme="ed448"),
    ):
        with pytest.raises(ValueError):
            call()


def test_a_table_file_serves_a_deep_search(sh):
    sh("edhs tables build --entries-log2 12 -o table")
    table = edhs.SearchTable(Path("table"), memory_limit=1 << 26)
    assert edhs.unpack(KEY.public_key, edhs.pack(KEY, b"seat 8", 40), table=table, threads=2) == b"seat 8"


def test_a_signal_ends_a_deep_search():
    def interrupt(*_):
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGALRM, interrupt)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        edhs.untruncate(KEY.public_key, edhs.sign(KEY, b"")[:56], b"forged", 64, threads=2)
    signal.signal(signal.SIGALRM, before)
