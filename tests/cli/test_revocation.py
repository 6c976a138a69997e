"""Revoked keys and security keys, against the verdicts of the real ssh-keygen."""

import base64
import hashlib
import json
from pathlib import Path

import pytest
from test_keyrings import fields_of, needs_ssh, read_sshsig, status, strings, write_sshsig

PUBLIC_FORMATS = ["pem", "der", "hex", "base64", "raw", "openssh", "minisign", "signify", "jwk", "jwks"]


@pytest.fixture
def rotated(sh):
    sh("echo hello > m; for k in old new; do edhs keygen -o $k; edhs sign -k $k.key -o $k.sig m; done")


def test_a_key_is_revoked_in_every_format(sh, rotated):
    for form in PUBLIC_FORMATS:
        sh(f"edhs key convert old.pub --format {form} > revoked")
        for keys in ["-p old.pub -p new.pub", "-p new.pub"]:
            assert "revoked" in sh(f"edhs verify {keys} -r revoked -s old.sig m", 1).out, form
            sh(f"edhs verify {keys} -r revoked -s new.sig m")
        if form != "jwks":
            sh(f"edhs key convert old.key --format {form} > k")
            sh(f"edhs sign -k k --key-format {form} m -o - > k.sig")
            assert "revoked" in sh("edhs verify -p revoked -r old.pub -s k.sig m", 1).out, form


def test_every_command_that_verifies_takes_revoked_keys(sh, rotated):
    sh("edhs truncate old.sig --bits 16 -o short; edhs pack -k old.key m -o ticket")
    Path("list").write_text(
        json.dumps({"message": "hello\n", "signature": Path("old.sig").read_text().strip()})
    )
    sh("sha256sum m > sums; edhs sign -k old.key sums")
    commands = ["verify --check -s sums.sig", "untruncate -s short m", "unpack ticket", "batch-unpack ticket"]
    sh("edhs pack -s old.sig m -p old.pub -r new.pub")
    assert "revoked" in sh("edhs pack -s old.sig m -p old.pub -r old.pub", 1).err
    for command in [*commands, "batch-verify list"]:
        sh(f"edhs {command} -p old.pub -r new.pub")
        for keys in ["-p old.pub -r new.pub", "-p new.pub"]:
            result = sh(f"edhs {command} {keys} --revoked old.pub", 1)
            assert "revoked" in result.out + result.err, command
        sh(f"edhs {command} -p old.pub -r missing", 2)


def test_a_damaged_list_revokes_nothing_and_accepts_nothing(sh, rotated):
    sh("edhs keygen -o mini --format minisign; edhs keygen -o ssh --format openssh")
    for make in [
        "true",
        "echo",
        "echo '<html>Not found</html>'",
        "cat old.key",
        "head -c 70 old.pub",
        "head -c 32 /dev/zero",
        "head -c 57 /dev/zero",
        "cat old.pub; printf '\\377\\376'",
        "cat old.pub; sed 1s/BEGIN/BEGUN/ new.pub",
        "cat old.pub; edhs key convert new.pub --format hex",
        "cat old.pub; edhs key convert new.pub --format jwk",
        "cat old.pub mini.pub",
        "cat mini.pub old.pub",
        "cat mini.pub ssh.pub",
        "cat ssh.pub; head -c 50 ssh.pub",
        "cat mini.pub; head -n 1 mini.pub",
        "edhs key convert old.pub new.pub --format jwks | sed 3s/Ed25519/ed25519/",
    ]:
        sh(f"({make}) > revoked")
        assert "revoked: " in sh("edhs verify -p new.pub -r revoked -s new.sig m", 2).err, make
    for nothing in ["#none", '{"keys":[]}']:
        sh(f"echo '{nothing}' | edhs verify -p new.pub -r - -s new.sig m")
    assert "@revoked" in sh("(echo @revoked; cat new.pub) | edhs verify -p - -s new.sig m", 2).err


def test_a_jwk_set_carries_its_revoked_keys(sh, rotated):
    sh("edhs key convert old.pub --format jwks -o before")
    published = json.loads(sh("edhs key convert before new.pub -r old.pub --format jwks | tee after").out)
    assert [[key["kid"] for key in published[member]] for member in ["keys", "revoked"]] == [["new"], ["old"]]
    assert "revoked" in sh("edhs verify -p before -p after -s old.sig m", 1).out
    sh("edhs verify -p after -s new.sig m")


def agree(signature, flags=""):
    """The status that edhs gives, after checking that ssh-keygen has the same verdict."""
    theirs = status(f"ssh-keygen -Y verify -f allowed -I me -n file -s {signature} {flags}".split())
    ours = status(f"edhs verify -p allowed --signer me -s {signature} {flags}".split())
    assert (ours == 0) == (theirs == 0), (signature, flags)
    return ours


def as_security_key(sh, name, application=b"ssh:", flags=b"\1"):
    """What a FIDO token with the key NAME would write: NAME-sk.pub, and NAME-sk.sig for the file m."""
    kind, *point = fields_of(base64.b64decode(Path(f"{name}.pub").read_text().split()[1]))
    kind = b"sk-" + kind + b"@openssh.com"
    blob, tail = strings(kind, *point, application), flags + b"\0\0\0\7"
    usual = b"SSHSIG" + strings(b"file", b"", b"sha512", hashlib.sha512(Path("m").read_bytes()).digest())
    signed = hashlib.sha256(application).digest() + tail + hashlib.sha256(usual).digest()
    raw = sh(f"edhs sign -k {name} --format raw", stdin=signed).stdout
    if len(point) == 2:
        numbers = [int.from_bytes(half, "big") for half in (raw[:32], raw[32:])]
        raw = strings(*(number.to_bytes(number.bit_length() // 8 + 1, "big") for number in numbers))
    Path(f"{name}-sk.pub").write_bytes(kind + b" " + base64.b64encode(blob) + b"\n")
    write_sshsig(f"{name}-sk.sig", [blob, b"file", b"", b"sha512", strings(kind, raw) + tail])


@needs_ssh
def test_revocation_lists_get_the_verdict_of_ssh_keygen(sh):
    sh("echo hello > m; ssh-keygen -q -t rsa -b 1024 -N '' -f rsa")
    sh("for k in ed25519 ecdsa; do ssh-keygen -q -t $k -N '' -f $k; done")
    sh("for k in ed25519 ecdsa rsa; do ssh-keygen -q -Y sign -f $k -n file < m > $k.sig; done")
    sh("ssh-keygen -q -t ed25519 -N '' -f token; ssh-keygen -q -s rsa -I id -z 5 ed25519.pub")
    as_security_key(sh, "token")
    names = ["ed25519", "ecdsa", "token-sk", "rsa"]
    Path("allowed").write_text("".join(f"me {Path(f'{name}.pub').read_text()}" for name in names))
    for name in names:
        makers = [f"sed 's/^/{how}: /' {name}.pub" for how in ["key", "sha1", "sha256"]]
        makers += [f"echo hash: $(ssh-keygen -lf {name}.pub | cut -d' ' -f2)"]
        for make in [f"cp {name}.pub list", *(f"{maker} | ssh-keygen -q -k -f list -" for maker in makers)]:
            sh(make)
            assert agree(f"{name}.sig", "-r list") == 1, make
            assert "revoked" in sh(f"edhs verify -p allowed -s {name}.sig -r list m", 1).out
            assert agree("ecdsa.sig" if name == "ed25519" else "ed25519.sig", "-r list") == 0, make

    assert agree("ed25519.sig", "-r ed25519-cert.pub") == 1
    sh("ssh-keygen -q -k -f list ed25519-cert.pub")
    assert agree("ed25519.sig", "-r list") == 0
    assert agree("ed25519.sig", "-r missing") == 2
    sh("head -c -1 list > cut")
    assert agree("ed25519.sig", "-r cut") == 2
    assert "revoked keys" in sh("edhs verify -p list -s ed25519.sig m", 2).err

    sh("sed 's/^/sha256: /' ecdsa.pub | ssh-keygen -q -k -f list -")
    sh("edhs sign -k ecdsa --format hex -o bare m")
    point = bytes.fromhex(sh("edhs key convert ecdsa.pub --format hex").out)
    compressed = f"{2 + point[-1] % 2:02x}{point[1:33].hex()}"
    assert "revoked" in sh(f"edhs verify -P {compressed} -r list -s bare m", 1).out


@needs_ssh
@pytest.mark.parametrize("kind", ["ed25519", "ecdsa"])
def test_security_keys_get_the_verdict_of_ssh_keygen(sh, kind):
    sh(f"echo hello > m; ssh-keygen -q -t {kind} -N '' -f k; ssh-keygen -q -Y sign -f k -n file m")
    for flags in [b"\0", b"\5", b"\1"]:
        as_security_key(sh, "k", flags=flags)
        sh("echo me $(<k-sk.pub) > allowed")
        assert agree("k-sk.sig") == 0
    assert agree("m.sig") == 1

    *head, inner = read_sshsig("k-sk.sig")
    for changed, expected in [
        (inner[:-5] + b"\5" + inner[-4:], 1),
        (inner[:-1] + b"\10", 1),
        (inner[:-5], 2),
        (inner + b"\0", 2),
    ]:
        write_sshsig("changed.sig", [*head, changed])
        assert agree("changed.sig") == expected
    as_security_key(sh, "k", application=b"ssh:other")
    assert agree("k-sk.sig") == 1
    sh("echo me $(<k.pub) > allowed")
    assert agree("k-sk.sig") == 1

    sh("edhs verify -p k-sk.pub -s k-sk.sig m; edhs sign -k k --format hex -o bare m")
    assert "revoked" in sh("edhs verify -p k-sk.pub -r k.pub -s k-sk.sig m", 1).out
    assert "security key" in sh("edhs verify -p k-sk.pub --sig-format hex -s bare m", 2).err
    sh("echo changed > m; edhs verify -p k-sk.pub -s k-sk.sig m", 1)


def test_a_key_set_publishes_every_revoked_key(sh):
    sh("for n in $(seq 7); do edhs keygen -o k$n; done; echo hi > m; edhs sign -k k1.key m")
    sh("edhs key convert k7.pub -r <(cat k[1-6].pub) --format jwks > keys.json")
    assert "revoked" in sh("edhs verify -p keys.json -p k1.pub m", 1).out


@pytest.mark.parametrize("form", ["pem", "hex", "base64", "openssh", "minisign", "jwk", "jwks"])
def test_a_key_that_is_appended_to_a_remark_is_revoked_or_named(sh, rotated, form):
    sh(f"edhs key convert old.pub --format {form} > key")
    verify = "edhs verify -p old.pub -r revoked -s old.sig m"
    for remarks in "# none", "# " + "-" * 70, "#" * 70, "# leaked in " + "ab" * 32:
        assert "revoked" in sh(f"echo '{remarks}' | cat - key > revoked; {verify}", 1).out
    for remark in "# none", "# None so far.":
        sh(f"printf '{remark}' | cat - key > revoked; {verify}", 2 if form in ("pem", "jwks") else 1)


def test_an_ssh_key_may_be_commented_out_but_not_joined_to_a_comment(sh, rotated):
    old, new = (sh(f"edhs key convert {k}.pub --format openssh").out.strip() for k in ("old", "new"))
    for text, expected in [(f"#{old}", 0), (f"# was: {old}", 0), (f"{new} bob@host{old}", 1)]:
        Path("revoked").write_text(text + "\n")
        sh("edhs verify -p old.pub -r revoked -s old.sig m", expected)
    for end, expected in [("\n# ", 0), ("\n# end", 1), (" bob@host", 1)]:
        Path("ring").write_text(f"{old}\n{new}{end}@revoked {old}\n")
        sh("edhs verify -p ring --sig-format hex -s old.sig m", expected)


def test_a_slip_in_a_marker_trusts_no_key(sh):
    sh("for k in old new; do edhs keygen -o $k --format openssh; done")
    sh("echo hello > m; edhs sign -k old.key m")
    old, new = Path("old.pub").read_text(), Path("new.pub").read_text()
    slips = ["@revoke", "@revoked:", "@revoked,bob", "@revoked\u00a0bob", "@cert-authorities"]
    marks = {"\ufeff#": 1, "\ufeff@cert-authority": 1, "@bob": 0} | dict.fromkeys(slips, 2)
    for mark, expected in marks.items():
        Path("ring").write_text(f"{new}{mark} {old}")
        sh("edhs verify -p ring m", expected)
    Path("ring").write_text(f"{new}\ufeffbob {old}")
    sh("edhs verify -p ring --signer bob m")
