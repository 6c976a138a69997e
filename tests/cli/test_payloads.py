"""edhs pack and edhs unpack, through real images and zbarimg."""

import base64
import os
import pty
import re
import shutil
import subprocess
from pathlib import Path

import pytest

MESSAGE = b"seat 12C\x00\xff\r\n"
ENCODINGS = ["base45", "base10", "base64url", "binary"]
needs_scanner = pytest.mark.skipif(
    not (shutil.which("zbarimg") and shutil.which("rsvg-convert")),
    reason="zbarimg or rsvg-convert is missing",
)


@pytest.fixture(autouse=True)
def keys_and_message(sh):
    sh("edhs keygen -o ed25519; edhs keygen -o p256 --scheme p256")
    Path("m").write_bytes(MESSAGE)


def scan(image, encoding="base10"):
    return f"zbarimg --quiet --nodbus --raw {'--oneshot -Sbinary' if encoding == 'binary' else ''} {image}"


def test_a_payload_is_the_short_signature_and_then_the_message(sh):
    payload = bytes.fromhex(sh("edhs sign -k ed25519.key < m").out)[:60] + MESSAGE
    packed = {name: sh(f"edhs pack -k ed25519.key m --encoding {name}").stdout for name in ENCODINGS}
    assert packed["binary"] == payload
    assert packed["base64url"] == base64.urlsafe_b64encode(payload).rstrip(b"=") + b"\n"
    assert (
        packed["base10"].decode() == str(int.from_bytes(payload)).zfill(len(str(256 ** len(payload)))) + "\n"
    )
    assert sh("edhs pack -k ed25519.key < m").stdout == packed["base10"]
    assert len(packed["base45"]) == len(payload) // 2 * 3 + 1


@needs_scanner
@pytest.mark.parametrize("scheme", ["ed25519", "p256"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_through_png_and_svg(sh, scheme, encoding):
    pack = f"edhs pack -k {scheme}.key m --bits 16 --encoding {encoding}"
    sh(f"{pack} --qr a.png; {pack} --qr b.SVG --qr-level H; rsvg-convert b.SVG > b.png")
    assert (
        sh(f"{scan('a.png', encoding)} | edhs unpack -p {scheme}.pub --encoding {encoding}").stdout == MESSAGE
    )
    assert sh(f"{scan('b.png', encoding)} | edhs unpack -p {scheme}.pub").stdout == MESSAGE


@needs_scanner
def test_through_the_terminal_drawing(sh):
    lines = sh("edhs pack -k ed25519.key m --qr -").out.splitlines()
    rows = [[255 * (block in light) for block in line] for line in lines for light in ("█▀", "█▄")]
    pixels = b"".join(bytes(shade for shade in row for _ in range(4)) * 4 for row in rows)
    Path("code.pgm").write_bytes(b"P5 %d %d 255\n" % (4 * len(rows[0]), 4 * len(rows)) + pixels)
    assert sh(f"{scan('code.pgm')} | edhs unpack -p ed25519.pub").stdout == MESSAGE


@needs_scanner
def test_the_largest_code(sh):
    Path("m").write_bytes(bytes(2943 - 60))
    assert "version 40" in sh("edhs pack -k ed25519.key m --qr a.png").err
    sh(f"{scan('a.png')} | edhs unpack -p ed25519.pub | cmp - m")
    result = sh("echo >> m; edhs pack -k ed25519.key m --qr b.png", 2)
    assert "2944 bytes is too large" in result.err
    assert result.out == "" and not Path("b.png").exists()
    sh("edhs pack -k ed25519.key m | edhs unpack -p ed25519.pub | cmp - m")


@pytest.mark.parametrize("scheme", ["ed25519", "p256"])
@pytest.mark.parametrize("bits", [0, 8, 24])
@pytest.mark.parametrize("message", ["m", "/dev/null"])
def test_the_reader_finds_the_depth(sh, scheme, bits, message):
    sh(f"edhs pack -k {scheme}.key {message} --bits {bits} | edhs unpack -p {scheme}.pub | cmp - {message}")


def test_the_vectors_of_crrl(sh, vectors):
    for each in vectors("truncated.jsonl")[1][::5]:
        payload = bytes.fromhex(each["truncated"] + each["message_hex"])
        Path("m").write_bytes(bytes.fromhex(each["message_hex"]))
        flags = f"--scheme {each['scheme']} --encoding binary"
        if each["bits"] % 8 == 0:
            assert sh(f"edhs pack -S {each['signature']} m --bits {each['bits']} {flags}").stdout == payload
            sh(f"edhs unpack -P {each['public_key']} {flags} | cmp - m", stdin=payload)


@pytest.mark.parametrize(
    ("size", "flags", "bits", "version"),
    [(69, "", 0, 6), (70, "", 8, 6), (73, "", 32, 6), (74, "", 0, 7), (75, "--max-bits 48", 48, 6)],
)
def test_fit_drops_the_fewest_bytes(sh, size, flags, bits, version):
    Path("m").write_bytes(bytes(size))
    result = sh(f"edhs pack -k ed25519.key m --fit {flags} --qr a.png")
    assert len(result.out) - 1 == len(str(256 ** (64 + size - bits // 8)))
    assert ("--max-bits 48" in result.err) == (bits == 48)  # What its gates need.
    assert re.findall(r"version (\d+)", result.err) == [str(version), "7" if bits else str(version)]
    assert int.from_bytes(Path("a.png").read_bytes()[16:20]) == 8 * (17 + 4 * version + 8)
    if bits:
        assert " 0 bits dropped" in sh(f"edhs pack -k ed25519.key m --fit --max-bits {bits - 1}").err


def test_nothing_is_printed_unless_it_verifies(sh):
    sh("edhs pack -k ed25519.key m --bits 24 --encoding binary -o good; (cat good; echo) > bad")
    sh("edhs keygen -o eve")
    for arguments, depth in [("ed25519.pub good", 16), ("ed25519.pub bad", 32), ("eve.pub good", 24)]:
        result = sh(f"edhs unpack -p {arguments} --max-bits {depth}", 1)
        assert result.out == ""
        assert f"up to {depth} dropped bits" in result.err


@pytest.mark.parametrize("flags", ["--fold", "--context gate", "--variant ph"])
def test_writer_and_reader_must_agree(sh, flags):
    # One signature in eight is the same folded, so take several.
    unpack = "edhs unpack -p ed25519.pub --max-bits 16"
    sh(f"for i in $(seq 12); do echo $i | edhs pack -k ed25519.key --bits 16 {flags} -o p$i; done")
    assert sh(f"for i in $(seq 12); do {unpack} p$i {flags}; done").out == sh("seq 12").out
    sh(f"for i in $(seq 12); do {unpack} p$i; done", 1)


def test_policies_apply(sh):
    identity = "01" + "00" * 31
    sh(f"edhs pack -S {identity}{'00' * 32} m --bits 8 -o p")
    assert "small order" in sh(f"edhs unpack -P {identity} p --max-bits 8", 1).err
    assert sh(f"edhs unpack -P {identity} p --policy rfc8032").stdout == MESSAGE


def test_a_finished_signature_from_openssl(sh):
    sh("openssl dgst -sha256 -sign p256.key -out p256.sig m")
    sh("openssl pkeyutl -sign -rawin -inkey ed25519.key -in m -out ed25519.sig")
    for scheme in ["ed25519", "p256"]:
        sh(f"edhs pack -s {scheme}.sig m --bits 16 | edhs unpack -p {scheme}.pub | cmp - m")
        sh(f'edhs pack -s {scheme}.sig -P "$(cat {scheme}.pub)" m')
        assert sh(f"echo other | edhs pack -s {scheme}.sig -p {scheme}.pub", 1).out == ""


def test_a_key_of_another_protocol_must_be_crossed_over(sh):
    sh("edhs keygen -o ssh --format openssh")
    assert "--sig-format raw" in sh("edhs pack -k ssh.key m", 2).err
    sh("edhs pack -k ssh.key m --sig-format raw -o p")
    assert "--sig-format raw" in sh("edhs unpack -p ssh.pub p", 2).err
    assert sh("edhs unpack -p ssh.pub p --sig-format raw").stdout == MESSAGE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_as_windows_saves_it(sh, encoding):
    text = sh("edhs pack -k ed25519.key m").out.replace("\n", "\r\n")
    assert sh("edhs unpack -p ed25519.pub", stdin=text.encode(encoding)).stdout == MESSAGE


@needs_scanner
def test_a_link_has_its_digits_in_numeric_mode(sh):
    digits = sh("edhs pack -k ed25519.key m --encoding base10").out
    result = sh("edhs pack -k ed25519.key m --url https://example.org/t --qr a.png")
    assert result.out == sh(scan("a.png")).out == "https://example.org/t#" + digits
    assert "QR version 5;" in result.err  # As bytes, these 196 characters would need version 9.
    assert sh("edhs unpack -p ed25519.pub", stdin=result.stdout).stdout == MESSAGE


@needs_scanner
@pytest.mark.parametrize("scale", [3, 11])
def test_the_scale_is_the_pixels_of_a_module(sh, scale):
    sh(f"for image in a.png a.svg; do edhs pack -k ed25519.key m --qr $image --qr-scale {scale}; done")
    assert int.from_bytes(Path("a.png").read_bytes()[16:20]) == 41 * scale
    assert f'width="{41 * scale}"' in Path("a.svg").read_text()
    sh(f"{scan('a.png')} | edhs unpack -p ed25519.pub | cmp - m")


def test_keys_of_both_schemes_at_once(sh):
    unpack = "edhs unpack -p p256.pub -p ed25519.pub --max-bits 16"
    sh("edhs pack -k p256.key m --bits 16 -o card; edhs pack -k ed25519.key m --bits 16 --fold -o folded")
    sh(f"{unpack} card --fold | cmp - m; {unpack} folded --fold | cmp - m")
    # P-256 cannot enforce a context, so under one its key admits nothing.
    assert "passed over 1 key" in sh(f"{unpack} card --context gate", 1).err


def test_mangled_scans_are_named(sh):
    digits = sh("edhs pack -k ed25519.key m").out
    letters = sh("edhs pack -k ed25519.key m --encoding base45").out
    azerty = str.maketrans("1234567890", "&é\"'(-è_çà")
    for mangled, cause in [
        (letters.lower(), "case"),
        (digits * 2, "batch-unpack"),
        ("]Q1" + digits, "symbology prefix"),
        (digits.translate(azerty), "keyboard layout"),
        (f"3{digits[1:-2]}3".translate(azerty), "keyboard layout"),  # It begins and ends with a quote.
    ]:
        assert cause in sh("edhs unpack -p ed25519.pub", 2, mangled.encode()).err


def test_a_message_cannot_steer_the_terminal(sh):
    sh(r"printf 'a\033[2J\nb' | edhs pack -k ed25519.key -o p")
    master, terminal = pty.openpty()
    subprocess.run(["edhs", "unpack", "-p", "ed25519.pub", "p"], stdout=terminal, check=True)
    assert os.read(master, 100) == b"a\\x1b[2J\r\nb\r\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("pack m", "-k"),
        ("pack -k ed25519.key -s m m", "one of them"),
        ("pack -k ed25519.key m --bits 12", "multiple of 8"),
        ("pack -k ed25519.key m --bits 8 --fit", "--fit"),
        ("pack -k ed25519.key m --bits 40 --max-bits 32", "--max-bits"),
        ("pack -k p256.key m --bits 56", "48"),
        ("pack -k p256.key m --fold", "Ed25519"),
        ("pack -k ed25519.key m --policy zip215", "-p"),
        ("pack -k ed25519.key m --sig-format hex", "raw"),
        (f"pack -S {'00' * 64} m --context x", "-p"),
        ("pack -k - < ed25519.key", "stdin"),
        ("pack -k ed25519.key m --qr a.gif", ".png"),
        ("pack -k ed25519.key m --qr none/a.png", "none/a.png"),
        ("pack -k ed25519.key m --qr a.png -o ./a.png", "same file"),
        ("pack -k ed25519.key m -o ed25519.key", "same file"),
        ("pack -k ed25519.key m -o p256.key", "holds a key"),
        ("unpack -p ed25519.pub m -o p256.key", "holds a key"),
        ("pack -k ed25519.key m --qr link.png", "same file"),
        ("pack -k ed25519.key m --qr a.png > /dev/full", "No space left"),
        ("pack -k ed25519.key /dev/zero", "limit"),
        ("pack -k ed25519.key --fit < <(head -c 3000 /dev/zero)", "too large"),
        ("unpack -p ed25519.pub /dev/zero", "limit"),
        ("unpack -p ed25519.pub /dev/null", "0 bytes"),
        ("unpack -p ed25519.pub <<< 'QR-Code:AB'", "--raw"),
        ("unpack -p ed25519.pub <<< 'AB_C!'", "character 3 is '_'"),
        ("pack -k ed25519.key m --qr-scale 4", "--qr"),
        ("pack -k ed25519.key m --url ftp://example.org", "https://"),
        ("pack -k ed25519.key m --url https://example.org --encoding binary", "base10"),
        ("unpack -p ed25519.pub <<< GGW", "too large"),
        ("unpack -p ed25519.pub < <(printf '\\x89PNG\\r\\n\\x1a\\n%99s')", "is an image"),
        ("unpack -p ed25519.pub m >> m", "same file"),
    ],
)
def test_errors_leave_no_trace(sh, command, cause):
    os.symlink("m", "link.png")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = sh(f"edhs {command}", 2)
    assert cause in result.err
    assert result.out == ""
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
