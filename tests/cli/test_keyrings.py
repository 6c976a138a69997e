"""Files of many keys, and SSH signatures, against the verdicts of the real ssh-keygen."""

import base64
import json
import random
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

needs_ssh = pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="ssh-keygen is not installed")


@pytest.fixture
def keys(sh):
    """The lines of alice's, bob's and a P-256 key, and m.sig by alice in the namespace git."""
    sh("edhs keygen -o alice --format openssh; edhs keygen -o bob --format openssh")
    sh("edhs keygen -o nist --format openssh --scheme p256")
    sh("echo hello > m; edhs sign -k alice.key --namespace git m")
    return {name: Path(f"{name}.pub").read_text().strip() for name in ["alice", "bob", "nist"]}


def status(command):
    with open("m", "rb") as message:
        return subprocess.run(command, stdin=message, capture_output=True).returncode


def strings(*fields):
    return b"".join(struct.pack(">I", len(field)) + field for field in fields)


def fields_of(data):
    while data:
        end = 4 + struct.unpack(">I", data[:4])[0]
        yield data[4:end]
        data = data[end:]


def read_sshsig(path):
    return list(fields_of(base64.b64decode("".join(Path(path).read_text().splitlines()[1:-1]))[10:]))


def write_sshsig(path, fields):
    body = base64.encodebytes(b"SSHSIG\0\0\0\1" + strings(*fields)).decode()
    Path(path).write_text(f"-----BEGIN SSH SIGNATURE-----\n{body}-----END SSH SIGNATURE-----\n")


@needs_ssh
def test_random_allowed_signers_get_the_verdict_of_ssh_keygen(sh, keys, monkeypatch):
    monkeypatch.setenv("TZ", "EAST-3")
    sh("edhs sign -k nist.key --namespace git -o nist.sig m")
    principals = [
        "a@x.org",
        "b@x.org,a@x.org",
        "*@x.org",
        "*,!a@x.org",
        "!b@*,?@x.*",
        '"a@x.org,c d"',
        "A@x.org",
    ]
    principals += ["cert-authority-team@x.org,*a*g", "a@x.or", "*", "a@x.org,"]
    options = ['namespaces="git"', 'NameSpaces="file,g*"', 'namespaces="*,!git"', 'namespaces="a b,gi?"']
    options += ['namespaces=""', "cert-authority", 'valid-after="20310517"', 'valid-before="20310517Z"']
    options += ['valid-after="203105170001Z"', 'valid-before="20310517030000"', 'valid-after="20300101UTC"']
    times = ["2031-05-16T20:59:59Z", "2031-05-16T21:00:00Z", "2031-05-17T00:00:00Z", "2031-05-17T00:00:01Z"]
    times += ["2031-05-17T00:01:00Z"]
    chooser, seen = random.Random(1), []
    for _ in range(200):
        lines = []
        for _ in range(chooser.randint(1, 4)):
            # OpenSSH passes over a line whose dates contradict each other, where edhs stops.
            chosen = {option[:5].lower(): option for option in chooser.sample(options, chooser.randint(0, 2))}
            key = keys[chooser.choice(["alice", "alice", "nist", "nist", "bob"])]
            lines.append(
                chooser.choice(" \t").join([chooser.choice(principals), ",".join(chosen.values()), key])
            )
        Path("allowed").write_text("\n".join(lines) + "\n")
        time, signature = chooser.choice(times), chooser.choice(["m.sig", "nist.sig"])
        compact = "".join(c for c in time if c not in "-T:")
        theirs = f"ssh-keygen -Y verify -f allowed -I a@x.org -n git -s {signature} -O verify-time={compact}"
        ours = f"edhs verify -p allowed --signer a@x.org --namespace git -s {signature} --at {time}"
        seen.append(status(theirs.split()) == 0)
        assert (status(ours.split()) == 0) == seen[-1], (lines, time, signature)
    assert 40 < sum(seen) < 160


LINES = {
    "a@x {alice}": 0,
    "{alice} with a comment": 0,
    "cert-authority-team@x {alice}": 0,
    "CN=alice {alice}": 0,
    "|1|c2FsdA==|aGFzaA== {alice}": 0,
    'restrict,No-Pty,from="a,b",command="echo \\"cert-authority\\" x" {alice}': 0,
    'expiry-time="29990101" {alice}': 0,
    'a@x {alice} valid-before="20000101"': 0,
    'a@x valid-before="20000101" {alice}\n#\n\n  # {bob}\na@x {alice}': 0,
    "a@x {bob}\r\nb@x {alice}\r\n": 0,
    "a@x {bob} comment\rb@x {alice}\n": 1,
    'expiry-time="20000101" {alice}': 1,
    'expiry-time="20000101",expiry-time="29990101" {alice}': 1,
    'a@x valid-after="29990101" {alice}': 1,
    'namespaces="file" {alice}': 1,
    "a@x cert-authority {alice}\n@cert-authority * {alice}\nb@x {bob}": 1,
    'a@x namespace="git" {alice}': "no option 'namespace'",
    'namespace="git" {alice}': "no option 'namespace'",
    "no-pty,frob {alice}": "no option 'frob'",
    'a@x {alice}\n\nb@x valid="1" {bob}': "line 3: ",
    "a@x namespaces=git {alice}": "double quotes",
    'a@x namespaces="git"x {alice}': "double quotes",
    'a@x namespaces="git {alice}': "not closed",
    'a@x namespaces="a",namespaces="git" {alice}': "twice",
    'a@x namespaces="git" valid-before="20000101" {alice}': "commas",
    'a@x cert-authority="no" {alice}': "takes no value",
    'a@x valid-before="2031-05-17" {alice}': "not a time",
    'a@x valid-before="20310231" {alice}': "not a time",
    'a@x valid-after="20200101",valid-before="20200101" {alice}': "not later",
    "a@x {alice}\n@revoked * {bob}": 0,
    "a@x {alice}\n@revoked * {alice}": 1,
    "@Revoked {alice}\na@x {alice}": 1,
    "a@x {alice}\n\ufeff@revoked {alice}": 1,
    "me,tunnel {alice}": 0,
    "me,pty {alice}": 0,
    "me,cert-authority {alice}": "no option 'me'",
    'a@x from="192.0.2.1" {alice}': "for logging in",
    "a@x no-touch-required {alice}": "for logging in",
    "a@x cert-authority {alice}": "cert-authority",
    "a@x {alice}\nsome words": "no SSH key",
}


def test_options_are_parsed(sh, keys):
    for line, expected in LINES.items():
        Path("ring").write_bytes(line.format(**keys).encode())
        result = sh("edhs verify -p ring --namespace git m", expected if isinstance(expected, int) else 2)
        assert isinstance(expected, int) or expected in result.err, line


def test_a_local_date_in_summer_is_in_standard_time(sh, keys, monkeypatch):
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    Path("allowed").write_text(f'a valid-before="203107011200" {keys["alice"]}\n')
    sh("edhs verify -p allowed --namespace git --at 2031-07-01T11:00:00Z m")
    sh("edhs verify -p allowed --namespace git --at 2031-07-01T11:00:01Z m", 1)


def test_answers_name_the_signer(sh, keys):
    Path("ring").write_text(f"a@x,b@x {keys['alice']} laptop\n{keys['bob']} bob at work\n")
    answer = json.loads(sh("edhs verify -p ring --namespace git --json m").out)
    assert (answer["key"], answer["signer"]) == ("ring", "a@x,b@x")
    assert sh("edhs verify -p ring --namespace git m").out == "m: valid, by the key ring (a@x,b@x)\n"
    sh("edhs verify -p ring --namespace git --signer b@x m")
    assert "another key" in sh("edhs verify -p ring --namespace git --signer 'bob at work' m", 1).out
    for name in ["laptop", "'*'", "''"]:
        assert "no key belongs" in sh(f"edhs verify -p ring --namespace git --signer {name} m", 2).err
    assert "RFC 3339" in sh("edhs verify -p ring --at tomorrow m", 2).err


def test_limits_hold_for_a_key_that_crosses_over(sh, keys):
    for form in ["hex", "minisign"]:
        sh(f"edhs sign -k alice.key --format {form} m")
        for option, expected in [("", 0), ('namespaces="*"', 1), ('valid-before="20000101"', 1)]:
            sh(f"edhs verify -P 'a@x {option} {keys['alice']}' --sig-format {form} m", expected)


@needs_ssh
def test_unusable_keys_are_counted(sh, keys):
    sh("ssh-keygen -q -t rsa -b 1024 -N '' -f rsa; ssh-keygen -q -t ecdsa -b 384 -N '' -f big")
    assert (
        "passed over 2 keys" in sh("cat rsa.pub alice.pub big.pub | edhs verify -p - --namespace git m").err
    )
    assert "none of its 2 keys" in sh("cat rsa.pub big.pub | edhs verify -p - m", 2).err


@needs_ssh
def test_a_trusted_signer_that_cannot_be_checked_is_no_forger(sh, keys):
    sh("ssh-keygen -q -t rsa -b 1024 -N '' -f rsa; ssh-keygen -q -Y sign -f rsa -n file < m > rsa.sig")
    sh("ssh-keygen -q -s bob.key -I id -n a nist.pub; cp nist.key nist")
    sh("ssh-keygen -q -Y sign -f nist-cert.pub -n file < m > cert.sig")
    sh("(echo a $(<alice.pub); echo r $(<rsa.pub); echo a cert-authority $(<bob.pub)) > allowed")
    for signature, signer in [("rsa.sig", "r"), ("cert.sig", "a")]:
        sh(f"ssh-keygen -Y verify -f allowed -I {signer} -n file -s {signature} < m")
        assert "the signer is trusted" in sh(f"edhs verify -p allowed -s {signature} m", 2).err
        sh(f"edhs verify -p allowed -s {signature} --namespace git m", 1)
        sh(f"edhs verify -p alice.pub -s {signature} m", 1)
    sh("edhs verify -p allowed --signer a -s rsa.sig m", 1)
    assert "RSA" in sh("edhs verify -p allowed --signer r -s rsa.sig m", 2).err


@pytest.mark.parametrize("form", ["minisign", "signify"])
def test_minisign_and_signify_keys_in_a_row(sh, form):
    sh(f"echo hi > m; for k in a b c; do edhs keygen -o $k --format {form}; done")
    sh("for k in a b c; do edhs sign -k $k.key -o $k.sig m; done")
    for make in ["cat a.pub b.pub", "tail -qn 1 a.pub b.pub", "(cat a.pub; echo '# b'; tail -n 1 b.pub)"]:
        sh(f"{make} > ring; edhs verify -p ring -s a.sig m; edhs verify -p ring -s b.sig m")
        assert "another key" in sh("edhs verify -p ring -s c.sig m", 1).out
    sh("echo @revoked $(tail -n 1 b.pub) >> ring; edhs verify -p ring -s a.sig m")
    assert "revoked" in sh("edhs verify -p ring -s b.sig m", 1).out
    assert "more than one key" in sh("cat a.pub b.pub | edhs key show -", 2).err
    assert "line 6: " in sh("cat a.pub b.pub a.sig | edhs verify -p - -s a.sig m", 2).err


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_a_certificate_gives_its_key_its_dates(sh):
    sh("echo hi > m; edhs keygen -o k; edhs sign -k k.key m")
    sh("openssl req -x509 -key k.key -subj /CN=k -days 2 -out k.crt")
    sh("openssl x509 -in k.crt -outform der > k.der")
    sh("edhs key convert k.crt --format jwk > k.jwk; edhs key convert k.crt --format jwks > k.jwks")
    shown = json.loads(sh("edhs key show --json k.crt").out)
    for key in ["k.crt", "k.der", "k.jwk", "k.jwks"]:
        sh(f"edhs verify -p {key} m; edhs verify -p {key} --at {shown['valid_before']} m")
        late = sh(f"edhs verify -p {key} --at 2999-01-01T00:00:00Z m", 1).out
        assert f"expired at {shown['valid_before']}" in late
        early = sh(f"edhs verify -p {key} --at 2001-01-01T00:00:00Z m", 1).out
        assert f"not valid until {shown['valid_after']}" in early


def test_a_jwk_set(sh, keys):
    members = [
        json.loads(sh(f"edhs key convert {name}.pub --format jwk").out) | {"kid": name} for name in keys
    ]
    members[1]["use"] = "enc"
    Path("set").write_text(json.dumps({"keys": [{"kty": "RSA", "n": "AQ", "e": "AQAB"}, *members]}))
    sh("for k in alice bob nist; do edhs sign -k $k.key --format hex -o $k.sig m; done")
    for name in ["alice", "nist"]:
        result = sh(f"edhs verify -p set -s {name}.sig --json m")
        assert json.loads(result.out)["signer"] == name and "passed over 2 keys" in result.err
    sh("edhs verify -p set -s bob.sig m", 1)
    sh("edhs verify -p set -s alice.sig --signer nist m", 1)
    assert "no key" in sh("""edhs verify -P '{"keys":[{"kty":"RSA"}]}' m""", 2).err


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_pem_keys_in_a_row_count_and_a_chain_does_not(sh):
    sh("echo hello > m; edhs keygen -o a; edhs keygen -o b --scheme p256; edhs keygen -o c --scheme ed448")
    sh("for k in a b c; do edhs sign -k $k.key -o $k.sig m; done")
    sh("for k in a b; do openssl req -x509 -key $k.key -subj /CN=$k -out $k.crt; done")
    sh("openssl genpkey -algorithm x25519 | openssl pkey -pubout | cat a.pub - b.pub c.pub > row")
    assert "passed over 1 key " in sh("for k in a b c; do edhs verify -p row -s $k.sig m; done").err
    sh("cat a.crt b.crt c.pub > chain; edhs verify -p chain -s a.sig m; edhs verify -p chain -s c.sig m")
    sh("edhs verify -p chain -s b.sig m", 1)
    assert "key 2: " in sh("sed 2s/./!/ b.pub | cat a.pub - | edhs verify -p - -s a.sig m", 2).err


def test_a_keyring_may_be_longer_than_a_key(sh, keys):
    blobs = [strings(b"ssh-ed25519", random.Random(i).randbytes(32)) for i in range(5000)]
    lines = [f"u{i}@x ssh-ed25519 {base64.b64encode(blob).decode()}" for i, blob in enumerate(blobs)]
    Path("ring").write_text("\n".join([*lines, f"last@x {keys['alice']}"]), encoding="utf-16")
    assert "last@x" in sh("edhs verify -p ring --namespace git m").out


@needs_ssh
def test_p256_signatures_pass_both_ways(sh):
    sh("ssh-keygen -q -t ecdsa -N '' -f k; echo me $(cat k.pub) > allowed")
    sh("for i in $(seq 12); do echo $i > f$i; done; ssh-keygen -q -Y sign -f k -n file f*")
    assert sh("edhs verify -p k.pub f*").out.count(": valid") == 12
    sh("edhs verify -p k.pub -s f1.sig f2", 1)
    # One number in 256 starts with a zero byte, which SSH leaves out.
    names = [f"g{i}" for i in range(1500)]
    for name in names:
        Path(name).write_text(name)
    sh("edhs sign -k k g*; edhs verify -q -p k.pub g*")
    sizes = {len(list(fields_of(read_sshsig(f"{name}.sig")[4]))[1]): name for name in names}
    assert len(sizes) >= 3
    for name in sizes.values():
        sh(f"ssh-keygen -Y verify -f allowed -I me -n file -s {name}.sig < {name}")


@needs_ssh
def test_the_reserved_field_is_ignored_and_signed_as_empty(sh, keys):
    signer, name_space, _, hash_name, signature = read_sshsig("m.sig")
    digest = bytes.fromhex(sh("sha512sum m").out.split()[0])
    over_tag = sh(
        "edhs sign -k alice.key --format raw", stdin=b"SSHSIG" + strings(b"git", b"tag", hash_name, digest)
    )
    Path("allowed").write_text(f"me {keys['alice']}\n")
    for inner, valid in [(signature, True), (strings(b"ssh-ed25519", over_tag.stdout), False)]:
        write_sshsig("m.sig", [signer, name_space, b"tag", hash_name, inner])
        sh("ssh-keygen -Y verify -f allowed -I me -n git -s m.sig < m", 0 if valid else 255)
        sh("edhs verify -p allowed --namespace git m", 0 if valid else 1)


@needs_ssh
@pytest.mark.parametrize("kind", ["ed25519", "ecdsa", "rsa -b 1024"])
def test_a_signature_by_a_certificate_names_the_plain_key(sh, keys, kind):
    sh(f"ssh-keygen -q -t {kind} -N '' -f k; ssh-keygen -q -s bob.key -I id -n me k.pub")
    sh("ssh-keygen -Y sign -f k-cert.pub -n file < m > m.sig; sed 's/^/me /' k.pub bob.pub > allowed")
    sh("ssh-keygen -Y verify -f allowed -I me -n file -s m.sig < m", 255)
    reason = sh("edhs verify -p allowed m", 1).out
    assert "certificate" in reason and sh("ssh-keygen -lf k.pub").out.split()[1] in reason


def test_a_comment_or_kid_supplies_no_key(sh, keys):
    sh("edhs keygen -o other; edhs keygen -o plain; edhs sign -k other.key -o other.sig m")
    sh("edhs sign -k plain.key -o plain.sig m")
    pem = " ".join(Path("other.pub").read_text().split())
    jwk = json.loads(sh("edhs key convert plain.pub --format jwk").out) | {"kid": pem}
    plain = Path("plain.pub").read_text()
    by_alice = "--namespace git -s m.sig"
    for text, genuine in [
        (f"alice {keys['alice']} {pem}\n", by_alice),
        (f"# old: {pem}\nalice {keys['alice']}\n", by_alice),
        (f"{plain}# old: {pem}\n", "-s plain.sig"),
        (f"# old: {pem}\n{plain}", "-s plain.sig"),
        (json.dumps(jwk), "-s plain.sig"),
        (json.dumps({"keys": [jwk]}), "-s plain.sig"),
    ]:
        Path("ring").write_text(text)
        sh(f"edhs verify -p ring {genuine} m")
        sh("edhs verify -p ring --sig-format hex -s other.sig m", 1)
    Path("ring").write_text(f"{plain}alice {keys['alice']}\n")
    assert "an SSH key stands among PEM blocks" in sh("edhs verify -p ring -s plain.sig m", 2).err


def test_a_second_certificate_is_counted(sh):
    sh("echo hi > m; edhs keygen -o one; edhs keygen -o two; edhs sign -k two.key m")
    sh("openssl req -new -x509 -key two.key -subj /CN=two -days 1 | cat one.pub - > ring")
    assert "part of a chain" in sh("edhs verify -p ring m", 1).err
