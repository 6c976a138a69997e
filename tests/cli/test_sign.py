"""keygen, sign and verify with bare signatures: everyday use, bad input and faults."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

# RFC 8032, section 7: scheme, flags, seed, message, signature.
KNOWN_ANSWERS = [
    (
        "ed25519",
        "",
        "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
        "",
        "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
        "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
    ),
    (
        "ed25519",
        "--variant ph",
        "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42",
        "616263",
        "98a70222f0b8121aa9d30f813d683f809e462b469c7ff87639499bb94e6dae41"
        "31f85042463c2a355a2003d062adf5aaa10b8c61e636062aaad11c2a26083406",
    ),
    (
        "ed25519",
        "--context foo",
        "0305334e381af78f141cb666f6199f57bc3495335a256a95bd2a55bf546663f6",
        "f726936d19c800494e3fdaff20b276a8",
        "55a4cc2f70a54e04288c5f4cd1e45a7bb520b36292911876cada7323198dd87a"
        "8b36950b95130022907a7fb7c4e9b2d5f6cca685a587b4b21f4b888e4e7edb0d",
    ),
    (
        "ed448",
        "",
        "6c82a562cb808d10d632be89c8513ebf6c929f34ddfa8c9f63c9960ef6e348a3"
        "528c8a3fcc2f044e39a3fc5b94492f8f032e7549a20098f95b",
        "",
        "533a37f6bbe457251f023c0d88f976ae2dfb504a843e34d2074fd823d41a591f2b233f034f62"
        "8281f2fd7a22ddd47d7828c59bd0a21bfd3980ff0d2028d4b18a9df63e006c5d1c2d345b925d"
        "8dc00b4104852db99ac5c7cdda8530a113a0f4dbb61149f05a7363268c71d95808ff2e652600",
    ),
]


@pytest.fixture
def alice(sh):
    sh("edhs keygen -o alice; echo hello > m; edhs sign -k alice.key m")


def test_round_trip(sh, alice):
    assert os.stat("alice.key").st_mode & 0o777 == 0o600
    assert len(Path("m.sig").read_text()) == 129
    assert sh("edhs verify -p alice.pub m").out == "m: valid\n"
    assert sh("edhs sign -k alice.key < m").out == Path("m.sig").read_text()
    assert sh('cat m | edhs verify -P "$(cat alice.pub)" -S "$(cat m.sig)"').out == "stdin: valid\n"
    assert sh("edhs verify -q -p - -s m.sig m --method dsm --policy libsodium < alice.pub").out == ""
    assert "m: invalid: " in sh("echo other > m; edhs verify -p alice.pub m", 1).out
    sh(": > empty; edhs sign -k alice.key empty; edhs verify -p alice.pub empty")


@pytest.mark.parametrize(("scheme", "flags", "seed", "message", "signature"), KNOWN_ANSWERS)
def test_known_answers(sh, scheme, flags, seed, message, signature):
    command = f"K={seed} edhs sign --key-env K --key-format hex --scheme {scheme} {flags}"
    assert sh(command, stdin=bytes.fromhex(message)).out == signature + "\n"


def test_public_vectors(sh, vectors):
    for v in vectors("rfc8032.jsonl")[1] + vectors("sign-input.jsonl")[1][::16]:
        context, variant = v.get("context_hex"), v.get("variant", "pure")
        flags = f"--variant {variant}" + (f" --context-hex {context}" if context else "")
        Path("m").write_bytes(bytes.fromhex(v["message_hex"]))
        sh(f"edhs verify -P {v['public_key']} -S {v['signature']} {flags} m")
        signed = sh(f"K={v['seed']} edhs sign --key-env K --key-format hex {flags} < m || true")
        if v.get("scheme") == "ed448" and (context or variant == "ph") and not signed.out:
            assert "needs OpenSSL 3.2" in signed.err
        else:
            assert signed.out.strip() == v["signature"]


def test_a_signature_is_bound_to_its_variant_and_context(sh, alice):
    domains = ["", "--context a", "--context b", "--variant ph", "--variant ph --context a"]
    for made in domains:
        sh(f"edhs sign -k alice.key m {made}")
        for checked in domains:
            sh(f"edhs verify -p alice.pub m {checked}", 0 if made == checked else 1)


@pytest.mark.parametrize("scheme", ["ed25519", "ed448", "p256"])
def test_signature_encodings(sh, scheme):
    sh(f"edhs keygen -o k --scheme {scheme}; echo hello > m")
    for encoding in ["hex", "base64", "base64url", "raw"] + ["der"] * (scheme == "p256"):
        sh(f"edhs sign -k k.key --format {encoding} m")
        sh(f"edhs verify -p k.pub m; edhs verify -p k.pub --sig-format {encoding} m")


def test_an_empty_context_is_no_context(sh, alice):
    for flags in ["--context ''", "--context-hex ''"]:
        sh(f"edhs sign -k alice.key {flags} < m | cmp - m.sig; edhs verify -p alice.pub {flags} m")
    sh("edhs sign -k alice.key --variant ctx --context '' m; edhs verify -p alice.pub --variant ctx m")
    assert "--variant ctx" in sh("edhs verify -p alice.pub --context '' m", 1).err


def test_long_input_from_a_file_a_pipe_or_the_middle_of_a_file(sh, alice):
    sh("head -c 3000000 /dev/urandom > big; mkdir spool; edhs sign -k alice.key big")
    sh("cat big | TMPDIR=spool edhs sign -k alice.key | cmp - big.sig")
    sh("cat big | edhs verify -p alice.pub -s big.sig")
    sh("cat m big > both; (read -r _; edhs sign -k alice.key) < both | cmp - big.sig")
    assert not os.listdir("spool")
    assert "TMPDIR" in sh("TMPDIR=missing edhs sign -k alice.key < <(cat big)", 2).err


def test_bits_and_fold(sh, alice):
    assert sh("edhs sign -k alice.key --bits 32 < m").out == Path("m.sig").read_text()[:120] + "\n"
    sh("edhs sign -k alice.key --bits 16 --fold -o short m")
    sh("edhs untruncate -p alice.pub -s short --fold m | cmp - m.sig")
    assert "edhs untruncate" in sh("edhs verify -p alice.pub -s short m", 2).err


def test_many_files_each_get_their_own_verdict(sh, alice):
    names = [f"f{i}" for i in range(300)]
    for name in names:
        Path(name).write_text(name)
    sh(f"edhs sign -k alice.key {' '.join(names)}; echo edited > f7; echo edited > f299")
    assert sh(f"edhs verify -p alice.pub {' '.join(names)}", 1).out.count(": valid") == 298
    lines = sh(f"rm f130.sig; edhs verify --json -p alice.pub {' '.join(names)}", 2).out.splitlines()
    expected = dict.fromkeys(names, "valid") | {"f7": "invalid", "f299": "invalid", "f130": "malformed"}
    assert [(r["file"], r["verdict"]) for r in map(json.loads, lines)] == list(expected.items())


def test_any_of_several_keys(sh, alice):
    sh("edhs keygen -o bob; edhs keygen -o big --scheme ed448; edhs keygen -o ssh --format openssh")
    sh("edhs keygen -o nist --scheme p256")
    sh("for k in bob big ssh nist; do cp m $k; edhs sign -k $k.key $k; done")
    keys = "-p bob.pub -p big.pub -p ssh.pub -p nist.pub"
    for name in ["bob", "big", "ssh", "nist"]:
        out = sh(f"cat {name} | edhs verify {keys} -s {name}.sig").out
        assert out == f"stdin: valid, by the key {name}.pub\n"
    assert "any of the keys" in sh(f"edhs verify {keys} m", 1).out
    assert json.loads(sh(f"edhs verify {keys} -p alice.pub --json --policy zip215 m").out) == {
        "file": "m",
        "verdict": "valid",
        "reason": None,
        "key": "alice.pub",
        "public_key": sh("edhs key convert alice.pub --format hex").out.strip(),
        "policy": "zip215",
    }


def test_the_policy_decides_edge_cases(sh):
    identity = "01" + "00" * 31
    command = f"edhs verify -P {identity} -S {identity}{'00' * 32}"
    assert "small order" in sh(command, 1).out
    sh(command + " --policy rfc8032")


@pytest.mark.parametrize(
    ("signed", "given", "hint"),
    [
        (b"a", b"a\n", "without its final newline"),
        (b"a\n", b"a", "with a final newline"),
        (b"a\nb\n", b"a\r\nb\r\n", "with LF"),
        (b"a\r\nb\r\n", b"a\nb\n", "with CRLF"),
    ],
)
def test_changed_line_endings_are_hinted_at_and_still_invalid(sh, signed, given, hint):
    for key_format in ["pem", "minisign"]:
        sh(f"edhs keygen --force -o k --format {key_format}; edhs sign -k k.key -o sig", stdin=signed)
        assert hint in sh("edhs verify -p k.pub -s sig", 1, stdin=given).err
        assert sh("edhs verify -p k.pub -s sig", 1, stdin=b"other\n").err == ""


def test_names_cannot_steer_the_terminal_or_break_json(sh, alice):
    name = "$'a\\e[2J\\n\"\\xff'"
    sh(f"cp m {name}; edhs sign -k alice.key {name}")
    assert sh(f"edhs verify -p alice.pub {name}").out == 'a\\x1b[2J\\n"\\xff: valid\n'
    assert json.loads(sh(f"edhs verify --json -p alice.pub {name}").out)["file"] == 'a\x1b[2J\n"\ufffd'


BAD_INPUT = {
    "verify -p missing m": "cannot open missing",
    "verify -p alice.pub missing": "cannot open missing",
    "verify -p alice.pub .": "is a directory",
    "verify -p alice.pub alice.pub": "neither alice.pub.sig nor alice.pub.minisig",
    "verify m": "no public key",
    "verify -p alice.pub": "no signature was given for stdin",
    "verify -p alice.key m": "alice.key: this is a secret key",
    "verify -p m.sig m": "wrong length",
    "verify -P '' m": "empty",
    f"verify -P {'ab' * 31} m": "31 bytes",
    f"verify -P {'ab' * 31}ag m": "character 64 is not a hex digit",
    f"verify -p alice.pub -S {'ab' * 32} m": "32 bytes",
    f"verify -p alice.pub -S {'ab' * 63}a m": "odd number of digits",
    f"verify -p alice.pub -S {'ab' * 63}ag m": "character 128 is not a hex digit",
    "verify -p alice.pub -s /dev/null m": "empty",
    "verify -p alice.pub -s alice.pub m": "not a signature",
    "verify -p alice.pub -s m.sig m m": "several files",
    "verify -p alice.pub -s m.sig -S 00 m": "both",
    "verify -p - -s - m": "stdin",
    "verify -p alice.pub --scheme p256 m": "scheme is ed25519",
    "verify -p alice.pub --sig-format der m": "P-256",
    "verify -p alice.pub --namespace file m": "no namespace",
    "verify -p alice.pub --variant pure --context a m": "no context",
    "verify -p alice.pub --embedded m.sig": "not a signify signature",
    "verify -p /dev/zero m": "limit",
    "verify -p alice.pub -s /dev/zero m": "limit",
    "sign -k /dev/zero m": "limit",
    "sign -k alice.pub m": "alice.pub: this is a public key",
    "sign m": "no secret key",
    "sign -k - < alice.key": "stdin",
    "sign -k /dev/stdin < alice.key": "stdin",
    "sign -k alice.key -o '' m": "name is empty",
    "key convert alice.key --format der -o ''": "name is empty",
    "key convert alice.pub --format hex --force": "--force is for -o",
    "sign --key-env UNSET m": "not set",
    "sign -k alice.key -o x m alice.pub": "one message",
    "sign -k alice.key --bits 12 m": "multiple of 8",
    "sign -k alice.key --fold m": "--bits",
    "sign -k alice.key --namespace a m": "sshsig",
    "sign -k alice.key --format minisign --context a m": "bare",
    "sign -k alice.key --passphrase-env HOME m": "not encrypted",
    "keygen -o bob --passphrase-env HOME": "--encrypt",
    "keygen -o bob --scheme p256 --format minisign": "for ed25519 keys",
    "keygen -o bob --format hex --encrypt --passphrase-env PATH": "cannot be encrypted",
    "keygen -o missing/bob": "cannot write",
    # Outputs that would destroy something.
    "keygen -o alice": "--force",
    "sign -k alice.key -o alice.key m": "same file",
    "sign -k alice.key -o ./m m": "same file",
    "sign -k alice.key --suffix .pub alice alice.pub": "same file",
    "sign -k alice.key < m >> alice.key": "same file",
    "sign -k alice.key -o alice.pub m": "holds a key",
    "key convert alice.key --format der -o alice.key --force": "same file",
    "key convert alice.key --format der -o alice.pub": "--force",
    # Failed writes.
    "sign -k alice.key < m > /dev/full": "No space left",
    "sign -k alice.key -o /dev/full m": "No space left",
    "sign -k alice.key < m >&-": "cannot write",
    "verify -p alice.pub m > /dev/full": "No space left",
    "key convert alice.key --format der > /dev/full": "No space left",
}


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_bad_input_is_named_and_loses_nothing(sh, alice):
    before = folder()
    for command, cause in BAD_INPUT.items():
        result = sh(f"edhs {command}", 2)
        assert cause in result.err, command
        assert (result.out, folder()) == ("", before), command


def test_a_full_disk_leaves_everything_as_it_was(sh, alice):
    before = folder()
    for command in ["keygen -o bob", "keygen -o alice --force", "sign -k alice.key --format raw m"]:
        assert "too large" in sh(f"ulimit -f 0; edhs {command}", 2).err
        assert folder() == before


def test_a_closed_pipe_is_a_failure(sh, alice):
    reader, writer = os.pipe()
    os.close(reader)
    command = ["edhs", "sign", "-k", "alice.key", "-o", "-", "m"]
    assert subprocess.run(command, stdout=writer, stderr=subprocess.DEVNULL).returncode == 2
    os.close(writer)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_leaves_everything_as_it_was(sh, alice, number):
    before = folder()
    with subprocess.Popen(
        ["edhs", "sign", "-k", "alice.key", "-o", "m.sig"],
        stdin=subprocess.PIPE,
        env=os.environ | {"TMPDIR": "."},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as signer:
        signer.stdin.write(bytes(3 << 20))  # Once this returns, the output and the spool are both open.
        signer.stdin.flush()
        signer.send_signal(number)
        assert signer.wait() == -number
    assert folder() == before


def test_keygen_makes_both_files_or_neither(sh):
    assert "bob.pub exists" in sh("echo old > bob.pub; edhs keygen -o bob", 2).err
    assert folder() == {"bob.pub": b"old\n"}
    sh("install -m 644 /dev/null bob.key; edhs keygen -o bob --force")
    assert os.stat("bob.key").st_mode & 0o777 == 0o600


def test_a_key_that_others_can_read_draws_a_warning(sh, alice):
    assert sh("edhs sign -k alice.key m").err == ""
    assert "others can read" in sh("chmod 644 alice.key; edhs sign -k alice.key m").err


@pytest.mark.parametrize(
    "make",
    [
        "edhs keygen -o old --scheme ed448 --format hex",
        "edhs keygen -o old --scheme ed448 --format raw",
        "openssl genpkey -algorithm x25519 -outform der -out old.key",
        "for n in 1 2; do edhs key convert alice.pub --format openssh; done > old.key",
    ],
)
def test_no_kind_of_key_is_written_over(sh, alice, make):
    sh(make)
    before = folder()
    assert "holds a key" in sh("edhs sign -k alice.key -o old.key m", 2).err
    assert folder() == before


def test_a_signature_as_long_as_a_key_is_written_over(sh, alice):
    sh("edhs sign -k alice.key --bits 56 m; edhs sign -k alice.key m; edhs verify -p alice.pub m")


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "/dev/stderr"])
def test_an_open_descriptor_is_written_where_it_stands(sh, alice, name):
    sh(f"echo before > log; {{ edhs sign -k alice.key -o {name} m; echo after; }} >> log 2>&1")
    assert Path("log").read_text() == f"before\n{Path('m.sig').read_text()}after\n"


def test_a_secret_in_place_of_a_name_is_not_repeated(sh, alice):
    sh("edhs keygen -o locked --encrypt --passphrase-env PATH")
    seed = "/" + "Secret" * 12 + "AAA"
    for command, secret in [
        (f"sign -k {seed} m", "Secret"),
        ('verify -p "$(cat alice.key)" m', Path("alice.key").read_text().splitlines()[1]),
        ("sign -k locked.key --passphrase-file hunter2 m", "hunter2"),
    ]:
        assert secret not in sh(f"edhs {command}", 2).err


def test_a_hint_names_the_signature_that_was_not_read(sh, alice):
    assert "m.minisig" in sh("echo more >> m; touch m.minisig; edhs verify -p alice.pub m", 1).err
