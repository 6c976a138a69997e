"""Both ways against the tools that own the formats."""

import json
from datetime import datetime, timezone
from pathlib import Path

import edhs
import pytest

MESSAGE = b"version 1.0\n"


def read(name):
    return Path(name).read_bytes()


@pytest.fixture(autouse=True)
def message_file(sh):
    Path("file").write_bytes(MESSAGE)


def test_minisign(sh):
    sh("minisign -G -W -p a.pub -s a.key && minisign -S -s a.key -m file -t 'release 1'")
    key = edhs.PublicKey.load(read("a.pub"))
    verified = edhs.verify_file(key, read("file.minisig"), MESSAGE, legacy=False)
    assert (verified.key, verified.trusted_comment) == (key, "release 1")
    with pytest.raises(edhs.InvalidSignature):
        edhs.verify_file(key, read("file.minisig").replace(b"release 1", b"release 2"), MESSAGE)

    secret = edhs.SecretKey.load(read("a.key"))
    Path("file.minisig").write_bytes(edhs.sign_file(secret, MESSAGE, trusted_comment="release 3"))
    assert "release 3" in sh("minisign -V -p a.pub -m file").out
    without_comment = edhs.sign_file(secret, MESSAGE, format="signify")
    with pytest.raises(edhs.Error, match="trusted comment"):
        edhs.verify_file(key, without_comment, MESSAGE)
    edhs.verify_file(key, without_comment, MESSAGE, format="signify")
    with pytest.raises(edhs.InvalidSignature):
        edhs.verify_file(key, without_comment, MESSAGE, format="signify", legacy=False)


def test_signify(sh):
    sh("signify-openbsd -G -n -p a.pub -s a.sec && signify-openbsd -S -e -s a.sec -m file")
    key = edhs.PublicKey.load(read("a.pub"))
    assert edhs.open_embedded([key], read("file.sig")) == MESSAGE
    with pytest.raises(edhs.InvalidSignature):
        edhs.open_embedded([key], read("file.sig") + b"more")

    secret = edhs.SecretKey.load(read("a.sec"))
    Path("file.sig").write_bytes(edhs.sign_file(secret, MESSAGE))
    Path("both.sig").write_bytes(edhs.sign_file(secret, MESSAGE, embedded=True))
    assert (
        sh("signify-openbsd -Vq -p a.pub -m file; signify-openbsd -Vqe -p a.pub -x both.sig -m -").stdout
        == MESSAGE
    )


def test_ssh_under_allowed_signers(sh):
    sh("ssh-keygen -q -t ed25519 -N '' -f a && ssh-keygen -Y sign -f a -n git file")
    allowed = b'alice@example.org valid-before="20300101Z" ' + read("a.pub")
    keyring, signature = edhs.Keyring.load(allowed, signer="alice@example.org"), read("file.sig")
    early, late = (datetime(year, 1, 1, tzinfo=timezone.utc) for year in (2029, 2031))  # noqa: UP017
    assert (
        edhs.verify_file(keyring, signature, MESSAGE, namespace="git", at=early).signer == "alice@example.org"
    )
    for options in {"namespace": "git", "at": late}, {"at": early}:
        with pytest.raises(edhs.InvalidSignature):
            edhs.verify_file(keyring, signature, MESSAGE, **options)
    with pytest.raises(edhs.Error):
        edhs.Keyring.load(allowed, signer="bob@example.org")

    Path("file.sig").write_bytes(edhs.sign_file(edhs.SecretKey.load(read("a")), MESSAGE, namespace="mail"))
    sh("ssh-keygen -Y check-novalidate -n mail -s file.sig < file")


def test_the_key_decides_the_protocol():
    bare = edhs.SecretKey.generate()
    ssh = edhs.SecretKey.load(bare.encode("openssh"))
    for key, signature in (bare, edhs.sign_file(ssh, MESSAGE)), (ssh, edhs.sign_file(bare, MESSAGE)):
        with pytest.raises(edhs.Error) as raised:
            edhs.verify_file(key.public_key, signature, MESSAGE)
        assert raised.value.kind == "wrong_protocol"
    assert (
        edhs.verify_file(ssh.public_key, edhs.sign_file(bare, MESSAGE), MESSAGE, format="hex").key
        == bare.public_key
    )
    with pytest.raises(edhs.Error):
        edhs.verify_file(ssh.public_key, edhs.sign_file(ssh, MESSAGE), MESSAGE, context=b"gate")
    with pytest.raises(edhs.Error):
        edhs.verify_file([], edhs.sign_file(bare, MESSAGE), MESSAGE)


def test_a_jwk_set_serves_the_calls_for_bare_signatures():
    keys = [edhs.SecretKey.generate(scheme) for scheme in ("ed25519", "p256")]
    keyring = edhs.Keyring.load(
        json.dumps({"keys": [json.loads(key.public_key.encode("jwk")) for key in keys]})
    )
    assert len(keyring) == 2
    assert edhs.scan(keyring.bare_keys(), edhs.pack(keys[1], MESSAGE, 8)).key == 1


def test_the_public_half_of_a_minisign_key_needs_the_trusted_comment():
    secret = edhs.SecretKey.load(edhs.SecretKey.generate().encode("minisign"))
    saved = edhs.sign_file(secret, MESSAGE, format="signify")
    with pytest.raises(edhs.Error, match="pass format='signify'"):
        edhs.verify_file(secret.public_key, saved, MESSAGE)
    edhs.verify_file(secret.public_key, saved, MESSAGE, format="signify")
