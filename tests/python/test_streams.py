"""Messages and keys from paths and streams."""

import io
from pathlib import Path

import edhs
import pytest

KEY = edhs.SecretKey(bytes(32))
MESSAGE = bytes(range(256)) * 500
SIGNATURE = edhs.sign(KEY, MESSAGE)


class Pipe:
    """It gives a little at a time, and cannot go back."""

    def __init__(self, data):
        self.stream = io.BytesIO(data)

    def read(self, size):
        return self.stream.read(min(size, 1000))


def test_every_form_of_a_message_gives_the_same(tmp_path):
    path = tmp_path / "message"
    path.write_bytes(MESSAGE)

    def past_a_header():
        stream = io.BytesIO(b"header" + MESSAGE)
        stream.read(6)
        return stream

    for message in (lambda: path), (lambda: Pipe(MESSAGE)), past_a_header:
        assert edhs.sign(KEY, message()) == SIGNATURE
        edhs.verify(KEY.public_key, SIGNATURE, message())
        assert edhs.untruncate(KEY.public_key, SIGNATURE[:62], message()) == SIGNATURE
        edhs.verify_file(KEY.public_key, edhs.sign_file(KEY, message()), message())
    with pytest.raises(edhs.InvalidSignature):
        edhs.verify(KEY.public_key, SIGNATURE, Pipe(MESSAGE[:-1]))


def test_a_stream_that_fails_gives_no_verdict(tmp_path):
    class Broken:
        def read(self, _):
            raise OSError("unplugged")

    class NotReady:
        def read(self, _):
            return None

    empty = edhs.sign(KEY, b"")
    for stream, error in (Broken(), OSError), (NotReady(), TypeError), (io.StringIO(""), TypeError):
        with pytest.raises(error):
            edhs.verify(KEY.public_key, empty, stream)
    with pytest.raises(edhs.Error, match="missing"):
        edhs.verify(KEY.public_key, empty, tmp_path / "missing")


def test_the_tools_files_are_read_by_their_paths(sh):
    sh("edhs keygen -o a --format minisign; echo hi > m; edhs sign -k a.key m")
    assert edhs.SecretKey.load(Path("a.key")).public_key == edhs.PublicKey.load(Path("a.pub"))
    assert (
        "file:m"
        in edhs.verify_file(edhs.Keyring.load(Path("a.pub")), Path("m.minisig"), Path("m")).trusted_comment
    )
    with pytest.raises(edhs.InvalidSignature, match="revoked"):
        edhs.verify_file(
            edhs.Keyring.load(Path("a.pub"), revoked=[Path("a.pub")]), Path("m.minisig"), Path("m")
        )
    with pytest.raises(edhs.Error, match="missing"):
        edhs.Keyring.load(Path("a.pub"), revoked=Path("missing"))
