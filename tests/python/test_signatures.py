import array
import json
import mmap
import os
import pickle
import sys
import threading
from pathlib import Path

import edhs
import pytest

SCHEMES = ["ed25519", "ed448", "p256"]
POLICIES = ["default", "rfc8032", "zip215", "libsodium", "openssl"]
FORMATS = ["pem", "der", "hex", "base64", "raw", "openssh", "minisign", "signify", "jwk", "base58", "solana"]
KEY = edhs.SecretKey(bytes(32))
PUBLIC = bytes(KEY.public_key)
SIGNATURE = edhs.sign(KEY, b"text")


def status_of(call, *arguments, **options):
    try:
        call(*arguments, **options)
    except edhs.InvalidSignature:
        return 1
    except ValueError:
        return 2
    return 0


def test_rfc_8032_test_2():
    key = edhs.SecretKey(bytes.fromhex("4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb"))
    signature = edhs.sign(key, b"r")
    assert bytes(key.public_key).hex() == "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c"
    assert signature.hex() == (
        "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
        "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00"
    )
    assert edhs.verify(key.public_key, signature, b"r") is None
    with pytest.raises(edhs.InvalidSignature) as raised:
        edhs.verify(key.public_key, signature, b"s")
    assert not isinstance(raised.value, ValueError)


@pytest.mark.parametrize("policy", POLICIES)
def test_every_path_gives_the_tools_verdict(sh, policy):
    records = [json.loads(line) for line in sh("edhs vectors --count 100 | tee list").out.splitlines()]
    answers = sh(f"edhs batch-verify --any-key --json --policy {policy} list", status=1).out.splitlines()
    expected = [json.loads(answer)["status"] == "valid" for answer in answers]
    keys, signatures, messages = (
        [bytes.fromhex(record[field]) for record in records]
        for field in ("public_key", "signature", "message_hex")
    )
    prepared = [edhs.PreparedKey(key) for key in keys]
    mixed = [
        (key, edhs.PublicKey(key), ready)[i % 3]
        for i, (key, ready) in enumerate(zip(keys, prepared, strict=True))
    ]
    assert True in expected and False in expected
    for given in keys, prepared, mixed:
        assert edhs.verify_batch(given, signatures, messages, policy) == expected
        statuses = [
            status_of(edhs.verify, *item, policy) for item in zip(given, signatures, messages, strict=True)
        ]
        assert statuses == [int(not valid) for valid in expected]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_signatures_pass_both_ways_with_the_tool(sh, scheme):
    sh(f"echo text > file; edhs keygen -o a --scheme {scheme}; edhs sign -k a.key file")
    key = edhs.SecretKey.load(Path("a.key").read_text())
    assert key.scheme == scheme and key.public_key == edhs.PublicKey.load(Path("a.pub").read_bytes())
    edhs.verify(
        bytes(key.public_key), edhs.parse_signature(Path("file.sig").read_text(), scheme=scheme), b"text\n"
    )
    Path("file.sig").write_bytes(edhs.encode_signature(edhs.sign(key, b"text\n"), "base64", scheme=scheme))
    sh("edhs verify -p a.pub file")


@pytest.mark.parametrize("format", FORMATS)
def test_keys_in_every_format(sh, format):
    sh(f"edhs keygen -o a --format {format}")
    key = edhs.SecretKey.load(Path("a.key").read_bytes(), format=format)
    public = edhs.PublicKey.load(Path("a.pub").read_bytes(), format=format)
    assert (key.format, key.public_key, hash(key.public_key)) == (format, public, hash(public))
    copy = pickle.loads(pickle.dumps(public))
    assert (copy, copy.format) == (public, format)
    assert public.encode(format) == Path("a.pub").read_bytes()
    assert edhs.SecretKey.load(key.encode(format), format=format).public_key == public
    edhs.verify(public.bare(), edhs.sign(key.bare(), b"text"), b"text")


@pytest.mark.parametrize("format", ["openssh", "minisign", "signify"])
def test_a_key_of_another_protocol_takes_no_bare_signature(format):
    secret = edhs.SecretKey.load(KEY.encode(format))
    public = secret.public_key
    for call in (
        lambda: edhs.sign(secret, b"text"),
        lambda: edhs.pack(secret, b"text"),
        lambda: edhs.verify(public, SIGNATURE, b"text"),
        lambda: edhs.verify_batch([public], [SIGNATURE], [b"text"]),
        lambda: edhs.untruncate(public, SIGNATURE[:63], b"text"),
        lambda: edhs.unpack([public], edhs.pack(KEY, b"text")),
        lambda: edhs.PreparedKey(public),
    ):
        with pytest.raises(edhs.Error, match=r"key.bare\(\)"):
            call()


def test_errors_have_kinds_and_name_no_flag():
    locked = KEY.encode(passphrase="horse")
    assert edhs.SecretKey.load(locked, passphrase=b"horse").public_key == KEY.public_key
    for kind, call in (
        ("passphrase_needed", lambda: edhs.SecretKey.load(locked)),
        ("wrong_passphrase", lambda: edhs.SecretKey.load(locked, passphrase="mule")),
        ("bad_argument", lambda: KEY.encode(passphrase="")),
        ("ambiguous", lambda: edhs.SecretKey.load("11" * 32)),
        ("malformed", lambda: edhs.verify(KEY.public_key.encode(), SIGNATURE, b"text")),
        ("limit", lambda: edhs.untruncate(PUBLIC, SIGNATURE[:56], b"text")),
        ("read", lambda: edhs.SearchTable(Path("no such table"))),
    ):
        with pytest.raises(edhs.Error) as raised:
            call()
        assert pickle.loads(pickle.dumps(raised.value)).kind == kind
        assert "--" not in str(raised.value)


def test_a_secret_key_does_not_show_or_pass_for_a_public_one():
    key = edhs.SecretKey(b"\xab" * 32)
    assert "abab" not in repr(key)
    for call in bytes, pickle.dumps, edhs.PublicKey:
        with pytest.raises(TypeError):
            call(key)
    with pytest.raises(TypeError):
        edhs.sign(key.public_key, b"text")


def test_a_context_alone_means_ctx(sh):
    Path("a.key").write_bytes(KEY.encode())
    for flags, options in (
        ("--context gate", {"context": b"gate"}),
        ("--variant ph", {"variant": "ph"}),
        ("--variant ctx", {"variant": "ctx"}),
    ):
        signature = edhs.sign(KEY, b"text", **options)
        assert signature.hex() == sh(f"printf text | edhs sign -k a.key {flags}").out.strip()
        assert edhs.verify_batch(PUBLIC, [signature, SIGNATURE], [b"text"] * 2, **options) == [True, False]
    assert edhs.sign(KEY, b"text", context=b"") == SIGNATURE
    assert status_of(edhs.verify, PUBLIC, SIGNATURE, b"text", context=b"gate", variant="pure") == 2
    assert status_of(edhs.verify_batch, [PUBLIC], [SIGNATURE], [b"text"], context=bytes(256)) == 2


def test_malformed_is_an_error_alone_and_false_in_a_batch():
    p256, ed448 = edhs.SecretKey.generate("p256"), edhs.SecretKey.generate("ed448")
    items = [
        (PUBLIC[:31], SIGNATURE, 2),
        (PUBLIC, SIGNATURE, 0),
        (PUBLIC, SIGNATURE[:60], 2),
        (b"", b"", 2),
        (b"\2" + bytes(31), SIGNATURE, 1),  # No point of the curve.
        (b"\4" + bytes(64), SIGNATURE, 1),
        (bytes(p256.public_key), edhs.sign(p256, b"text"), 0),
        (bytes(ed448.public_key), edhs.sign(ed448, b"text"), 0),
        (bytes(ed448.public_key), SIGNATURE, 2),
        (b"\6" + bytes(p256.public_key)[1:], SIGNATURE, 2),  # The hybrid form.
    ]
    keys, signatures, statuses = zip(*items, strict=True)
    assert tuple(status_of(edhs.verify, key, signature, b"text") for key, signature, _ in items) == statuses
    assert edhs.verify_batch(keys, iter(signatures), (b"text" for _ in items)) == [s == 0 for s in statuses]


def test_a_batch_skips_nothing():
    assert edhs.verify_batch([], [], []) == []
    for counts in (1, 2, 2), (2, 1, 2), (2, 2, 1):
        columns = [[item] * count for item, count in zip((PUBLIC, SIGNATURE, b"text"), counts, strict=True)]
        assert status_of(edhs.verify_batch, *columns) == 2
    assert status_of(edhs.verify_batch, [], [], [], "strict") == 2
    for columns in (PUBLIC, SIGNATURE, b"text"), ([PUBLIC], [None], [b""]), ([PUBLIC], [SIGNATURE], ["text"]):
        with pytest.raises(TypeError):
            edhs.verify_batch(*columns)


def test_any_buffer_will_do():
    def mapped(data):
        memory = mmap.mmap(-1, len(data))
        memory.write(data)
        return memory

    def strided(data):
        return memoryview(bytes(byte for byte in data for _ in range(2)))[::2]

    for kind in bytearray, memoryview, mapped, strided, lambda data: array.array("I", data):
        key, signature, message = kind(PUBLIC), kind(SIGNATURE), kind(b"text")
        edhs.verify(key, signature, message)
        assert edhs.sign(KEY, message) == SIGNATURE
        assert edhs.verify_batch([key], [signature], [message]) == [True]
    released = bytearray(b"text")
    assert status_of(edhs.verify, PUBLIC, b"", released) == 2
    released.clear()  # BufferError if the call still held it.
    with pytest.raises(TypeError, match="the message must be bytes"):
        edhs.verify(PUBLIC, SIGNATURE, "text")


@pytest.mark.parametrize(
    "call",
    [
        lambda message: edhs.sign(KEY, message),
        lambda message: edhs.verify(PUBLIC, SIGNATURE, message),
        lambda message: edhs.verify_batch(PUBLIC, [SIGNATURE], [message]),
        lambda message: edhs.untruncate(PUBLIC, SIGNATURE[:62], message),
    ],
)
def test_other_threads_run_during_a_call(call):
    """The interpreter never takes the GIL away here, so only a call that releases it lets the other in."""
    message, go, ran = os.urandom(1 << 20), threading.Event(), []
    thread = threading.Thread(target=lambda: go.wait() and ran.append(True))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        assert any(status_of(call, message) < 2 and ran for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
