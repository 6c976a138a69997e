"""Input that is refused with its cause named."""

import base64
import gzip
from pathlib import Path

from test_keys import PUBLIC, SEED, base58, convert, jwk

KEY = base64.b64encode(PUBLIC)
SIGNATURE = base64.b64encode(bytes(range(100, 164)))
RFC4716 = b'---- BEGIN SSH2 PUBLIC KEY ----\nComment: "a key"\n%s\n---- END SSH2 PUBLIC KEY ----\n'


def test_public_keys(sh):
    def public(name):
        return convert(sh, name, "--public")

    for text, cause in [
        (base64.b64encode(public("pem")), "PEM inside base64"),
        (base64.encodebytes(public("minisign")), "minisign file inside base64"),
        (base64.b64encode(public("openssh")), "OpenSSH key inside base64"),
        (base64.b64encode(jwk()), "JWK, inside base64"),
        (public("openssh").split()[1], "without the type"),
        (b"cache.example-1:" + KEY, "prefix 'cache.example-1:'"),
        (b"PUBLIC_KEY=" + PUBLIC.hex().encode(), "prefix 'PUBLIC_KEY='"),
        (b'"' + PUBLIC.hex().encode() + b'"\n', "quotes"),
        (f"“{KEY.decode()}”".encode("utf-16"), "quotes"),
        (b"```json\n" + jwk() + b"\n```\n", "Markdown"),
        (b'{"key": "' + KEY + b'"}', "not a JWK"),
        (KEY + "\u00a0".encode(), "non-breaking"),
        (b"SHA256:" + KEY[:-1], "fingerprint"),
        (b"\x04\x20" + PUBLIC[:31] + b"\n", "PKCS#11"),
        (b"0420" + PUBLIC.hex().encode() + b"\n", "OCTET STRING"),
        (base64.b64encode(b"\x04\x41\x04" + PUBLIC * 2), "PKCS#11"),
        (b"whpk_" + KEY, "prefix 'whpk_'"),
        (b"whsec_" + KEY, "HMAC"),
        (RFC4716 % public("openssh").split()[1], "RFC 4716"),
        (b"log.example+0badcafe+" + base64.b64encode(b"\x01" + PUBLIC), "signed notes"),
    ]:
        assert cause in sh("edhs verify -p - -S 00 /dev/null", 2, stdin=text).err


def test_a_path_where_text_belongs(sh):
    sh("edhs keygen -o k; cp k.pub address; echo hi > m; edhs sign -k k.key m")
    for flags in ["-P k.pub", "-P address", "-P keys/missing.pem", "-p k.pub -S m.sig"]:
        assert "-p and -s take a file's name" in sh(f"edhs verify {flags} m", 2).err


def test_secret_keys(sh):
    sh("edhs keygen -o k; openssl req -x509 -key k.key -subj /CN=k -out k.crt")
    sh("openssl pkcs12 -export -inkey k.key -in k.crt -passout pass: -out k.p12")
    label = b"ENCRYPTED SIGSTORE PRIVATE KEY-----\n"
    pair = base64.b64encode(SEED + PUBLIC)
    for text, cause in [
        (Path("k.p12").read_bytes(), "PKCS#12"),
        (b"-----BEGIN " + label + base64.encodebytes(b'{"kdf":{}}') + b"-----END " + label, "cosign"),
        (base64.b64encode(SEED + SEED + PUBLIC), "Sparkle"),
        (base64.b64encode(convert(sh, "pem")), "PEM inside base64"),
        (b"cache-1:" + pair, "prefix"),
        (b"whsk_" + pair, "prefix 'whsk_'"),
        (b"PRIVATE+KEY+log.example+0badcafe+" + base64.b64encode(b"\x01" + SEED), "signed notes"),
        (pair[:20] + b":" + pair[21:], "prefix"),
    ]:
        for command in ["sign -k - /dev/null", "key show -"]:
            error = sh(f"edhs {command}", 2, stdin=text).err
            assert cause in error and pair[:8].decode() not in error
    assert "PKCS#12" in sh("edhs verify -p k.p12 -S 00 /dev/null", 2).err


def test_signatures(sh):
    wrapped = sh("edhs keygen -o k --format minisign; edhs sign -k k.key < /dev/null | base64").stdout
    for text, cause in [
        (wrapped, "minisign file inside base64"),
        (b"vault:v1:" + SIGNATURE, "prefix 'vault:v1:'"),
        (b"'" + SIGNATURE + b"'", "quotes"),
        (base58(base64.b64decode(SIGNATURE)).encode(), "--sig-format base58"),
        (b"eyJhbGciOiJFZERTQSJ9.e30." + SIGNATURE[:-2], "JWT"),
        (b"v1a," + SIGNATURE, "prefix 'v1a,'"),
        (b"v1," + KEY + b" v1a," + SIGNATURE, "prefix 'v1a,'"),
        ("tree\n7\n\n\u2014 log.example ".encode() + SIGNATURE + b"\n", "signed notes"),
        (b"\x88\x75\x04" + bytes(115) + b"\n", "OpenPGP"),
        (b"ab" * 63 + b"a", "odd number of digits"),
    ]:
        assert cause in sh(f"edhs verify -P {PUBLIC.hex()} -s - /dev/null", 2, stdin=text).err
    assert "inside base64" in sh("edhs verify -p k.pub -s - /dev/null", 2, stdin=wrapped).err


def test_lists(sh):
    for text, cause in [
        (gzip.compress(b"public_key,signature,message\n"), "gzip"),
        (b"PK\x03\x04\x14\x00\x06\x00", "save the sheet as CSV"),
        ((b"eyJhbGciOiJFZERTQSJ9.e30." + SIGNATURE[:-2] + b"\n") * 2, "JWT"),
    ]:
        result = sh("edhs batch-verify --any-key", 2, stdin=text)
        assert cause in result.out + result.err


def test_payloads(sh):
    Path("key").write_bytes(SEED + PUBLIC)
    packed = (sh(f"echo seat {n} | edhs pack -k key --encoding base45").stdout for n in range(200))
    spaced = next(payload for payload in packed if payload.startswith(b" "))
    unpack = f"edhs unpack -P {PUBLIC.hex()} --max-bits 32"
    sh(unpack, stdin=spaced)
    for text, cause in [
        (spaced.lower(), "case of the payload's letters was changed"),
        (spaced.lstrip(), "leading space"),
        (spaced + spaced, "batch-unpack"),
        (b"QR-Code:" + spaced, "--raw"),
    ]:
        assert cause in sh(unpack, 2, stdin=text).err


def test_digits_are_never_blamed_on_base45(sh):
    sh("edhs keygen -o office; edhs keygen -o eve")
    scans = sh("for n in $(seq 12); do head -c $n /dev/zero | edhs pack -k eve.key --bits 8; done").stdout
    assert "space" not in sh("edhs batch-unpack -p office.pub --max-bits 8", 1, scans).out
