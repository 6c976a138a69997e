"""Keys in every format, as people save them; and what is refused."""

import base64
import hashlib
import json
import os
import pty
import re
from pathlib import Path

import pytest

# RFC 8032's first key, which RFC 8037 uses too.
SEED = bytes.fromhex("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60")
PUBLIC = bytes.fromhex("d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a")
GENERAL = ["pem", "der", "hex", "base64", "raw", "jwk"]
FORMATS = [*GENERAL, "openssh", "minisign", "signify", "base58", "solana"]
DIGITS = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"


def base58(data):
    number, text = int.from_bytes(data, "big"), ""
    while number:
        number, digit = divmod(number, 58)
        text = DIGITS[digit] + text
    return "1" * (len(data) - len(data.lstrip(b"\0"))) + text


def base64url(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def jwk(public=PUBLIC, **more):
    return json.dumps({"kty": "OKP", "crv": "Ed25519", "x": base64url(public)} | more, indent=2).encode()


def secret_forms(public):
    return [
        bytes.fromhex("3051020101300506032b657004220420") + SEED + bytes.fromhex("812100") + public,
        bytes.fromhex("3053020101300506032b657004220420") + SEED + bytes.fromhex("a000812100") + public,
        bytes.fromhex("3053020101300506032b657004220420") + SEED + bytes.fromhex("a123032100") + public,
        SEED + public,
        (SEED + public).hex().encode(),
        base64.b64encode(SEED + public),
        base58(SEED + public).encode(),
        json.dumps(list(SEED + public)).encode(),
        jwk(public, kid="d", d=base64url(SEED)),
    ]


def convert(sh, key_format, flags=""):
    return sh(f"edhs key convert - --format {key_format} {flags}", stdin=SEED + PUBLIC).stdout


@pytest.mark.parametrize("scheme", ["ed25519", "ed448", "p256"])
def test_every_format_round_trips(sh, scheme):
    sh(f"edhs keygen -o k --scheme {scheme}; echo hello > m")
    for name in {"ed25519": FORMATS, "ed448": GENERAL, "p256": [*GENERAL, "openssh"]}[scheme]:
        told = f"--key-format {name} --scheme {scheme}"
        back = f"edhs key convert - {told} --format pem --key-type"
        sh(f"edhs key convert k.key --format {name} | {back} secret | cmp - k.key")
        sh(f"edhs key convert k.key --public --format {name} | {back} public | cmp - k.pub")
        sh(f"edhs keygen -o {name} --scheme {scheme} --format {name}")
        sh(f"rm -f m.*; edhs sign -k {name}.key {told} m; edhs verify -p {name}.pub {told} m")


def test_pairs_are_read_and_check_themselves(sh):
    for form in secret_forms(PUBLIC):
        assert sh("edhs key convert - --format raw", stdin=form).stdout == SEED
        assert "this is a secret key" in sh("edhs verify -p - -S 00 /dev/null", 2, stdin=form).err
    for form in secret_forms(PUBLIC[::-1]):
        assert "halves of the key do not match" in sh("edhs sign -k - /dev/null", 2, stdin=form).err


def test_what_is_written_for_other_ecosystems(sh):
    assert convert(sh, "der") == bytes.fromhex("302e020100300506032b657004220420") + SEED
    assert json.loads(convert(sh, "jwk")) == json.loads(jwk(d=base64url(SEED)))
    assert json.loads(convert(sh, "jwk", "--public")) == json.loads(jwk())
    assert json.loads(convert(sh, "solana")) == list(SEED + PUBLIC)
    assert convert(sh, "base58").decode() == base58(SEED + PUBLIC) + "\n"
    zeros = bytes(2) + PUBLIC[2:]
    assert sh(
        f"edhs key convert - --key-type public --format base58 <<< {zeros.hex()}"
    ).out.strip() == base58(zeros)
    assert sh(f"edhs key convert - --key-type public --format raw <<< {base58(zeros)}").stdout == zeros


def test_a_bare_seed_must_be_declared(sh):
    sh(f"umask 077; echo {SEED.hex()} > seed")
    assert "--key-format hex" in sh("edhs sign -k seed", 2).err
    assert "--key-type" in sh("edhs key show seed --key-format hex", 2).err
    assert PUBLIC.hex() in sh("edhs key show seed --key-type secret").out


def test_text_that_is_both_base58_and_base64_must_be_declared(sh):
    text = "Tx" * 21 + "A"
    command = f"edhs key convert - --key-type public --format raw <<< {text}"
    assert "--key-format base58 or --key-format base64" in sh(command, 2).err
    assert base58(sh(command + " --key-format base58").stdout) == text
    assert base64url(sh(command + " --key-format base64").stdout) == text


def test_show_gives_one_fingerprint_and_no_secret(sh):
    shown = []
    for name in ["pem", "der", "openssh", "minisign", "signify", "jwk"]:
        for flags, kind in [("", "secret"), ("--public", "public")]:
            result = json.loads(sh("edhs key show - --json", stdin=convert(sh, name, flags)).out)
            assert (result["format"], result["type"], result["scheme"]) == (name, kind, "ed25519")
            assert SEED.hex()[:8] not in str(result)
            shown.append(result["fingerprint"])
    assert len(set(shown)) == 1


def as_people_save(text):
    yield text.replace("\n", "\r\n").encode()
    yield text.replace("\n", "\r").encode()
    yield text.rstrip("\n").encode()
    yield ("\n\n" + text.replace("\n", "\n\n")).encode()
    yield re.sub("(?m)^", " \t ", text).encode()
    for encoding in ["utf-8-sig", "utf-16", "utf-16-be"]:
        yield text.replace("\n", "\r\n").encode(encoding)
    if text.startswith("-----"):
        for ending in [" ", "", "\\n"]:
            yield text.replace("\n", ending).encode()
    elif re.fullmatch("[0-9a-f]+\n", text):
        yield f"0x{text.upper()}".encode()
        yield bytes.fromhex(text).hex(":").encode()
    elif re.fullmatch(r"\S+=\n", text):
        yield text.replace("=", "").encode()
        yield re.sub("(.{20})", r"\1\n", text).encode()


@pytest.mark.parametrize("name", [name for name in FORMATS if name not in ["der", "raw"]])
def test_keys_as_people_save_them(sh, name):
    for flags, kind, expected in [("", "secret", SEED), ("--public", "public", PUBLIC)]:
        for saved in as_people_save(convert(sh, name, flags).decode()):
            assert sh(f"edhs key convert - --key-type {kind} --format raw", stdin=saved).stdout == expected


@pytest.mark.parametrize("name", ["hex", "base64", "minisign", "signify", "sshsig"])
def test_signatures_as_people_save_them(sh, name):
    comment = "--trusted-comment 'née 🙂'" if name == "minisign" else ""
    text = sh(f"edhs keygen -o k; echo hi > m; edhs sign -k k.key --format {name} {comment} < m").out
    for saved in as_people_save(text):
        sh(f"edhs verify -p k.pub -s - --sig-format {name} m", stdin=saved)


def test_raw_bytes_are_never_trimmed(sh):
    for key in [b" " + PUBLIC[2:] + b"\n", b"\xff\xfe" + PUBLIC[2:], b"\xef\xbb\xbf" + PUBLIC[3:]]:
        assert sh("edhs key convert - --key-type public --format raw", stdin=key).stdout == key
    assert "final newline" in sh("edhs key show - --key-type public", 2, stdin=PUBLIC + b"\n").err


def test_a_line_of_authorized_keys(sh):
    line = convert(sh, "openssh", "--public").decode().strip()
    decoy = sh("edhs keygen -o other --format openssh; cat other.pub").out.strip()
    text = f'# ours\ncommand="echo \\" {decoy} ",no-pty {line} me at work\n'
    shown = json.loads(sh("edhs key show - --json", stdin=text.encode()).out)
    assert (shown["public_key"], shown["comment"]) == (PUBLIC.hex(), "me at work")
    for text, cause in [
        (f"{line}\n{decoy}", "more than one key"),
        (f"cert-authority {line}", "does not enforce"),
        (f'me@example.org namespaces="git" {line}', "does not enforce"),
    ]:
        assert cause in sh("edhs key show -", 2, stdin=text.encode()).err


def test_keys_of_other_kinds_are_named(sh):
    for text, what in [
        (b"== ed25519v1-secret: type0 ==\0\0\0" + SEED + PUBLIC, "Tor expanded key"),
        (b"ED25519-V3:" + base64.b64encode(SEED + PUBLIC), "Tor expanded key"),
        (
            b"sk-ssh-ed25519@openssh.com "
            + base64.b64encode(b"\0\0\0\x1ask-ssh-ed25519@openssh.com\0\0\0 " + PUBLIC + b"\0\0\0\4ssh:"),
            "hardware-backed",
        ),
        (jwk(crv="X25519"), "X25519"),
        (b'{"kty":"RSA"}', "RSA"),
    ]:
        assert what in sh("edhs key show -", 2, stdin=text).err


def test_errors_do_not_repeat_a_secret(sh):
    for name in ["pem", "hex", "base64", "jwk", "openssh", "minisign", "signify", "base58", "solana"]:
        text = convert(sh, name).decode()
        longest = max(text.split(), key=len)
        for damaged in [text.replace(longest, longest[:-9] + "!" + longest[-8:]), text[:-12]]:
            error = sh("edhs sign -k - /dev/null", 2, stdin=damaged.encode()).err
            assert not any(longest[i : i + 12] in error for i in range(len(longest) - 12))
        Path("key").write_text(text)
        error = sh('edhs sign --key="$(cat key)"', 2).err
        assert "never taken inline" in error and longest not in error


def test_the_cost_of_opening_a_key_is_capped(sh):
    for name, offset, cost in [
        ("signify", 4, b"\xff" * 4),
        ("minisign", 2, b"ScB2" + bytes(32) + (1 << 40).to_bytes(8, "little")),
        ("minisign", 2, b"ScB2" + bytes(40) + (1 << 31).to_bytes(8, "little")),
    ]:
        key = base64.b64decode(convert(sh, name).splitlines()[1])
        costly = b"untrusted comment: x\n" + base64.b64encode(key[:offset] + cost + key[offset + len(cost) :])
        assert "over the limit" in sh("edhs key show -", 2, stdin=costly).err

    armored = convert(sh, "openssh", "--encrypt --passphrase-env PATH").splitlines()
    key = base64.b64decode(b"".join(armored[1:-1]))
    costly = b"\n".join([armored[0], base64.b64encode(key[:63] + b"\x7f" + key[64:]), armored[-1]])
    assert "bcrypt rounds, over the limit" in sh("edhs key show -", 2, stdin=costly).err

    key = convert(sh, "der", "--encrypt --passphrase-env PATH")
    salt_at = key.index(b"\x04\x10")  # One byte less of salt makes room for a longer count.
    costly = key[:salt_at] + b"\x04\x0f" + bytes(15) + b"\x02\x04\x7f\xff\xff\xff" + key[salt_at + 23 :]
    assert "iterations, over the limit" in sh("edhs key show -", 2, stdin=costly).err


def at_a_terminal(command, answers):
    """Types an answer at each of the command's prompts, and gives its status and screen."""
    pid, terminal = pty.fork()
    if pid == 0:
        os.execvp("edhs", command.split())
    screen = b""
    try:
        while chunk := os.read(terminal, 1024):
            screen += chunk
            if screen.endswith(b": ") and answers:
                os.write(terminal, answers.pop(0) + b"\n")
    except OSError:  # The other end has closed.
        pass
    os.close(terminal)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), screen


def test_passphrases(sh):
    assert at_a_terminal("edhs keygen -o k --encrypt", [b"one", b"two"])[0] == 2
    assert not os.listdir()
    assert at_a_terminal("edhs keygen -o k --encrypt", [b"open sesame"] * 2)[0] == 0
    status, screen = at_a_terminal("edhs key show k.key", [b"open sesame"])
    assert status == 0 and b"encrypted: yes" in screen and b"sesame" not in screen

    sh(r"printf 'open sesame\r\n' > p; edhs sign -k k.key --passphrase-file p")
    assert "no terminal" in sh("edhs sign -k k.key", 2).err
    assert "wrong passphrase" in sh("P=open edhs sign -k k.key --passphrase-env P", 2).err
    assert "limit" in sh("edhs sign -k k.key --passphrase-file /dev/zero", 2).err
    assert "empty" in sh("P= edhs keygen -o e --encrypt --passphrase-env P", 2).err


def test_a_passphrase_file_with_crlf_opens_openssl_keys_and_ours(sh):
    sh(r"printf 'sesame\r\n' > crlf; printf 'sesame\n' > lf; printf 'other\r\n' > wrong; umask 077")
    sh("openssl genpkey -algorithm ed25519 -aes256 -pass file:crlf -out theirs")
    assert "wrong passphrase" in sh("edhs key show theirs --passphrase-file lf", 2).err
    assert "wrong passphrase" in sh("edhs key show theirs --passphrase-file wrong", 2).err
    sh("edhs key convert theirs --format pem --encrypt --passphrase-file crlf -o ours")
    sh("openssl pkey -in ours -passin file:lf -noout; edhs key show ours --passphrase-file crlf")


def test_a_jwk_is_used_only_for_what_it_allows(sh):
    secret = {"d": base64url(SEED)}
    for allowed in [{"use": "sig"}, {"key_ops": ["verify"]}, {"key_ops": ["sign"], **secret}]:
        sh("edhs key show -", stdin=jwk(**allowed))
    for refused, cause in [
        ({"use": "enc"}, "use is 'enc'"),
        ({"use": "enc", **secret}, "use is 'enc'"),
        ({"alg": "ECDH-ES"}, "key agreement"),
        ({"key_ops": ["deriveKey"]}, "key_ops lack 'verify'"),
        ({"key_ops": ["verify"], **secret}, "key_ops lack 'sign'"),
        ({"key_ops": "verify"}, "not an array"),
    ]:
        assert cause in sh("edhs key show -", 2, stdin=jwk(**refused)).err


def test_a_kid_survives_conversion(sh):
    kid = 'née "2031"'
    key = jwk(kid=kid, d=base64url(SEED))
    for flags in ["", "--public"]:
        assert json.loads(sh(f"edhs key convert - --format jwk {flags}", stdin=key).out)["kid"] == kid
    assert sh("edhs key convert - --format openssh --public", stdin=key).out.endswith(f" {kid}\n")


def test_a_jwk_set_holds_public_halves_with_names(sh):
    Path("a").write_bytes(SEED + PUBLIC)
    Path("b").write_bytes(jwk(PUBLIC[::-1], kid="second"))
    sh("edhs keygen -o c --scheme p256")
    first, second, third = json.loads(sh("edhs key convert a b c.key --format jwks").out)["keys"]
    assert (first, second) == (json.loads(jwk(kid="a")), json.loads(jwk(PUBLIC[::-1], kid="second")))
    point = json.loads(sh("edhs key convert c.pub --format jwk").out)
    assert third == point | {"kid": "c"}

    def kids(command):
        return [key["kid"] for key in json.loads(sh(f"{command} --format jwks").out)["keys"]]

    assert kids("mkdir x; cp c.pub x/a.pub; edhs key convert a x/a.pub") == ["a", "a-2"]
    assert kids("edhs key convert - < a") == ["kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k"]  # RFC 8037, A.3.
    members = json.dumps(point, sort_keys=True, separators=(",", ":")).encode()
    assert kids("edhs key convert - < c.pub") == [base64url(hashlib.sha256(members).digest())]
    sh("edhs key convert a b --format jwks -o set")
    assert kids("edhs key convert set c.pub -r b") == ["a", "c"]
    assert "--format jwks" in sh("edhs key convert a b --format jwk", 2).err


def test_the_forms_of_a_p256_point(sh):
    sh("edhs keygen -o k --scheme p256; echo hi > m; edhs sign -k k.key m")
    point = sh("edhs key convert k.pub --format raw").stdout
    for text in [point[1:], point[1:].hex().encode(), base64.b64encode(point[1:])]:
        sh("edhs verify -p - --scheme p256 m", stdin=text)
        assert sh("edhs key convert - --scheme p256 --format raw", stdin=text).stdout == point
        assert "--scheme p256" in sh("edhs verify -p - m", 2, stdin=text).err
    assert "scheme is ed25519" in sh("edhs key show - --scheme p256", 2, stdin=SEED + PUBLIC).err

    hybrid = bytes([6 + point[-1] % 2]) + point[1:]
    for text in [hybrid, hybrid.hex().encode(), sh("openssl ec -in k.key -pubout -conv_form hybrid").stdout]:
        assert "hybrid" in sh("edhs verify -p - m", 2, stdin=text).err
    assert "hybrid" in sh("openssl ec -in k.key -conv_form hybrid | edhs sign -k - m", 2).err


@pytest.mark.parametrize("scalar", ["ff" + "12" * 31, "7f" * 32, "00" + "80" * 31, "0000" + "01" * 30])
def test_ssh_keygen_reads_our_p256_keys(sh, scalar):
    sh(f"edhs key convert - --key-type secret --scheme p256 --format openssh -o id <<< {scalar}")
    assert sh("ssh-keygen -y -f id").out == sh("edhs key convert id --public --format openssh").out
    sh("ssh-keygen -p -N '' -f id")  # Writes it anew.
    assert sh("edhs key convert id --format hex").out == scalar + "\n"


def test_we_read_the_p256_keys_of_ssh_keygen(sh):
    sh("ssh-keygen -q -t ecdsa -b 256 -a 1 -N sesame -C 'me at work' -f id; echo sesame > p")
    sh("edhs key convert id --passphrase-file p --public --format openssh | cmp - id.pub")
    assert (
        json.loads(sh("edhs key show id.pub --json").out)["fingerprint"] in sh("ssh-keygen -l -f id.pub").out
    )
    sh("ssh-keygen -q -t ecdsa -b 384 -N '' -f wide")
    for name in ["wide", "wide.pub"]:
        assert "another curve" in sh(f"edhs key show {name}", 2).err


@pytest.mark.parametrize("form", ["pem", "openssh", "minisign", "signify", "jwk"])
def test_no_public_key_replaces_a_secret_one(sh, form):
    sh(f"edhs keygen -o mine --format {form}; cp mine.key before; edhs keygen -o theirs")
    for output in "pem", "jwks":
        convert = f"edhs key convert theirs.pub --format {output} --force -o"
        assert "holds a secret key" in sh(f"{convert} mine.key", 2).err
        sh(f"cmp mine.key before; {convert} mine.pub")
