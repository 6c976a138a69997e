"""Which signature goes with which file, signify's and minisign's corners, and signed lists of checksums."""

import base64
import contextlib
import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SIGNIFY = "signify-openbsd"
FORMATS = ["pem", "openssh", "minisign", "signify"]
PGP = "-----BEGIN PGP SIGNATURE-----\n\nAAAA\n-----END PGP SIGNATURE-----\n"


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def suffix(form):
    return ".minisig" if form == "minisign" else ".sig"


@pytest.fixture(autouse=True)
def message(sh):
    sh("echo hello > m")


@pytest.mark.parametrize("form", FORMATS)
def test_a_glob_may_hold_the_signatures(sh, form):
    sh(f"edhs keygen -o k --format {form}; mkdir dist; echo a > dist/a; echo b > dist/b")
    assert sh("edhs sign -k k.key dist/*").err == ""
    assert "passed over 2 " in sh("echo c > dist/a; edhs sign -k k.key dist/*").err
    sig = suffix(form)
    assert sorted(path.name for path in Path("dist").iterdir()) == ["a", f"a{sig}", "b", f"b{sig}"]
    result = sh("edhs verify -p k.pub dist/*")
    assert result.out.count(": valid") == 2 and "passed over 2 " in result.err
    sh(f'edhs verify -p k.pub "$PWD/dist/a{sig}" ./dist/a; edhs sign -k k.key "$PWD/dist/a{sig}" ./dist/a')
    sh("echo d > dist/b; edhs verify -p k.pub dist/*", 1)


def test_verify_passes_over_nothing_else(sh):
    sh("edhs keygen -o k; edhs sign -k k.key m; mkdir d; cp m.sig d; cp m.sig m.minisig")
    for arguments in ["m.sig", "m d/m.sig", "m m.sig m.minisig"]:
        assert "has no signature" in sh(f"edhs verify -p k.pub {arguments}", 2).err
    assert sh("cp m.sig m.sig.sig; edhs verify -p k.pub m m.sig m.sig.sig", 1).out.startswith(
        "m: valid\nm.sig: invalid"
    )


def test_sign_passes_over_nothing_else(sh):
    sh("edhs keygen -o k; echo 'my notes' > m.sig")
    assert "same file" in sh("edhs sign -k k.key m m.sig", 2).err
    assert Path("m.sig").read_text() == "my notes\n"
    sh("edhs sign -k k.key m; edhs sign -k k.key m.sig; edhs verify -p k.pub m.sig")
    sh("edhs sign -k k.key m.sig.sig m.sig m; edhs verify -p k.pub m m.sig.sig")


@needs("minisign")
def test_suffix(sh):
    sh("edhs keygen -o k --format minisign; for i in 1 2; do edhs sign -k k.key m*; done")
    sh("minisign -V -p k.pub -m m; edhs verify -p k.pub m*")
    sh("edhs sign -k k.key --suffix .ed m; edhs verify -p k.pub --suffix .ed m m.ed")
    for flags in ["--suffix '' m", "--suffix /x m", "--suffix .a -o x m", "--suffix .a"]:
        assert "--suffix" in sh(f"edhs sign -k k.key {flags}", 2).err


@pytest.mark.parametrize("theirs", ["pgp", *FORMATS])
def test_another_signers_sig_does_not_hide_a_minisig(sh, theirs):
    sh("edhs keygen -o k --format minisign; edhs keygen -o also; edhs sign -k k.key -o m.minisig m")
    if theirs == "pgp":
        Path("m.sig").write_text(PGP)
    else:
        sh(f"edhs keygen -o theirs --format {theirs}; edhs sign -k theirs.key -o m.sig m")
    sh("edhs verify -p k.pub m m.minisig; edhs verify -p also.pub -p k.pub m")
    assert "does not match" in sh("echo other > m; edhs verify -p k.pub m", 1).out


def test_an_older_signature_does_not_hide_a_valid_one(sh):
    sh("edhs keygen -o k --format minisign; edhs sign -k k.key -o m.sig m; echo more >> m")
    assert "m.sig is not valid" in sh("edhs sign -k k.key m; edhs verify -p k.pub m").err
    assert "m.minisig was tried too" in sh("echo more >> m; edhs verify -p k.pub m", 1).err


@pytest.mark.parametrize("theirs", ["openssh", "minisign", "signify", "signify --embedded"])
@pytest.mark.parametrize("ours", ["pem", "same"])
def test_another_keys_signature_is_replaced_only_by_force(sh, ours, theirs):
    form, *flags = theirs.split()
    sh(f"edhs keygen -o t --format {form}; edhs keygen -o k --format {form if ours == 'same' else ours}")
    before = sh(f"for i in 1 2; do edhs sign -k t.key {' '.join(flags)} -o m.sig m; done; cat m.sig").out
    error = sh("edhs sign -k k.key --suffix .sig m", 2).err
    assert "another key's" in error and "--force" in error and Path("m.sig").read_text() == before
    sh("edhs sign -k k.key --suffix .sig --force m; edhs verify -p k.pub m")


@needs("ssh-keygen")
def test_so_is_one_that_edhs_cannot_check(sh):
    sh("ssh-keygen -q -t ecdsa -b 384 -N '' -f t; ssh-keygen -Y sign -f t -n file m; edhs keygen -o k")
    assert "another key's" in sh("edhs sign -k k.key m", 2).err


@pytest.mark.parametrize(
    "packets",
    [
        PGP.encode(),
        b"\x88\x75\x04" + bytes(116),
        (b"\x89\x01\xb3\x04" + bytes(434)) * 2,
        b"\xc2\x75\x06" + bytes(116),
        b"\xc2\xc0\x73\x04" + bytes(306),
        b"\xc2\xff\x00\x00\x01\x00\x04" + bytes(255),
    ],
    ids=["armoured", "legacy", "two", "short", "medium", "long"],
)
def test_so_is_an_openpgp_signature(sh, packets):
    Path("m.sig").write_bytes(packets)
    assert "OpenPGP" in sh("edhs keygen -o k; edhs sign -k k.key m", 2).err
    assert Path("m.sig").read_bytes() == packets
    sh("edhs sign -k k.key --force m; edhs verify -p k.pub m")


@pytest.mark.parametrize("output", ["", "-o /dev/stdout"])
def test_an_embedded_message_cannot_steer_a_terminal(sh, output):
    message = "é\x1b]0;title\x07\n".encode() + "é".encode() * 40000 + b"\x9b"
    sh("edhs keygen -o k --format signify; edhs sign -k k.key --embedded > e.sig", stdin=message)
    command = f"edhs verify -q -p k.pub --embedded e.sig {output}"
    assert sh(command).stdout == message
    screen, terminal = os.openpty()
    with subprocess.Popen(command.split(), stdout=terminal):
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while piece := os.read(screen, 65536):
                shown += piece
    os.close(screen)
    assert shown.decode() == "é\\x1b]0;title\\x07\r\n" + "é" * 40000 + "\\x9b\r\n"


@pytest.mark.parametrize("digest", ["sha256", "sha512"])
def test_a_list_may_be_openssls(sh, digest):
    sh(f"edhs keygen -o k; cp m 'a (1)'; openssl dgst -{digest} m a* > L; edhs sign -k k.key L")
    assert sh("edhs verify -p k.pub --check L").out == "m: valid\na (1): valid\n"


def test_legacy_signatures(sh):
    sh("edhs keygen -o k --format minisign; edhs key convert k.pub --format signify > s.pub")
    sh("edhs sign -k k.key m; edhs sign -k k.key --legacy -o legacy m; head -n 2 legacy > cut")
    assert sh("edhs verify -p k.pub --no-legacy m; edhs verify -p k.pub -s legacy m").err == ""
    sh("cp cut cut.minisig; cat cut m > embedding")
    for flags in ["-p k.pub -s cut m", "-p s.pub -s cut.minisig m", "-p k.pub --embedded embedding"]:
        assert "no trusted comment" in sh(f"edhs verify {flags}", 2).err
        sh(f"edhs verify --sig-format signify {flags}")
    assert sh('edhs verify -p s.pub -s cut m; edhs verify -P "$(tail -n 1 k.pub)" -s cut m').err == ""
    for key in ["k.pub", "s.pub"]:
        for signature in ["legacy", "cut"]:
            assert "legacy" in sh(f"edhs verify -p {key} --no-legacy -s {signature} m", 1).out
    assert "no key here" in sh("edhs keygen -o bare; edhs verify -p bare.pub --no-legacy m", 2).err


@needs(SIGNIFY)
def test_the_comment_is_the_one_that_signify_writes(sh):
    sh(f"mkdir keys; {SIGNIFY} -G -n -s keys/base-7.1.sec -p keys/base-7.1.pub")
    sh(f"{SIGNIFY} -S -s keys/base-7.1.sec -m m; edhs sign -k keys/base-7.1.sec < m | cmp - m.sig")
    assert "verify with k.pub\n" in sh("edhs keygen -o k --format signify; edhs sign -k k.key < m").out
    assert "verify with" not in sh("edhs sign -k - -o - m < k.key; edhs sign -k <(cat k.key) < m").out


def test_another_signify_key_is_named_as_usign_does_too(sh):
    sh("edhs keygen -o a --format signify; edhs keygen -o b --format signify; edhs sign -k a.key m")
    key_id = base64.b64decode(Path("a.pub").read_text().splitlines()[1])[2:10]
    reason = sh("edhs verify -p b.pub m", 1).out
    assert key_id.hex() in reason and key_id[::-1].hex().upper() in reason


@pytest.mark.parametrize("make", ["echo hello", "head -c 200000 /dev/urandom", "echo a trusted comment: b"])
def test_an_embedded_signature_verifies_beside_its_file(sh, make):
    sh(f"{make} > m; edhs keygen -o k --format signify; edhs sign -k k.key --embedded m")
    sh("edhs verify -p k.pub m; cat m.sig | edhs verify -p k.pub -s - m")
    assert "embeds is another" in sh("echo x | cat m.sig - | edhs verify -p k.pub -s - m", 1).out
    sh("echo x >> m; edhs verify -p k.pub m", 1)


@pytest.mark.parametrize("flags", ["--format signify", "", "--legacy"])
def test_a_detached_signature_is_no_forged_embedded_one(sh, flags):
    sh(f"edhs keygen -o k --format minisign; edhs sign -k k.key {flags} -o m.sig m")
    for tail in ["", "echo >> m.sig;"]:
        assert "is detached" in sh(f"{tail} edhs verify -p k.pub --embedded m.sig", 2).err


@pytest.mark.parametrize("form", FORMATS)
def test_a_list_of_checksums_may_be_signed_in_any_format(sh, form):
    sh(f"edhs keygen -o k --format {form}; mkdir d; mv m d; cd d; echo b > b; sha256sum ./m b > SUMS.txt")
    sh("edhs sign -k k.key --suffix .sig d/SUMS.txt")
    check = "edhs verify -p k.pub --check --root d"
    assert re.findall(r"(\S+): valid", sh(f"{check} d/SUMS.txt.sig").out) == ["./m", "b"]
    for names in ["m ./b", "d/m .//b"]:
        assert sh(f"{check} -s d/SUMS.txt.sig {names}").out.count(": valid") == 2
    sh(f'cat d/SUMS.txt | {check} -S "$(cat d/SUMS.txt.sig)" --list -')
    assert "--list" in sh(f"{check} < d/SUMS.txt.sig", 2).err
    assert sh("edhs verify -p k.pub --check d/SUMS.txt.sig").out.count(": valid") == 2
    assert "b: invalid" in sh(f"echo c > d/b; {check} d/SUMS.txt.sig", 1).out
    forged = sh(f"(cd d; sha256sum ./m b > SUMS.txt); {check} d/SUMS.txt.sig", 1).out
    assert forged.startswith("d/SUMS.txt: invalid") and ": valid" not in forged


HEX = hashlib.sha256(b"hello\n").hexdigest()
BASE64 = base64.b64encode(bytes.fromhex(HEX)).decode()
LISTS = [
    *[f"{HEX}{gap}m\n" for gap in ["", " ", "  ", " *", "\t", "\t ", "\t*", " \t", "   "]],
    *[
        f"{before}{HEX}  m\n"
        for before in [" ", "\t", "\\", " \\", "\\ ", "# a\n", " # a\n", "\n", "a\n", "0x"]
    ],
    *[f"{HEX}  m{after}" for after in ["", "\r\n", " \n", "\n\n", "\n-\n", f"\n{HEX} m\n"]],
    *[
        f"SHA256{a}(m){b}={c}{HEX}\n"
        for a, b, c in [("", "", " "), (" ", "", ""), ("  ", "\t ", "\t"), ("\t", "", "")]
    ],
    *[
        f"SHA256 (m) = {digest}\n"
        for digest in [BASE64, HEX.upper(), HEX + " ", HEX + " (a)", HEX + "0", HEX[2:], ""]
    ],
    *[f"{tag} (m) = {HEX}\n" for tag in ["SHA512", "SHA2-512", "sha256", "MD5", "SHA256x"]],
    f"{HEX} m\n{HEX}  m\n",
    f"SHA256 (a) = b) = {HEX}\n",
    f"SHA256 () = {HEX}\n",
    f"\\{HEX}  \\m\n",
    f"{HEX} *\n",
    "# nothing\n",
]


@needs(SIGNIFY)
def test_a_list_is_taken_if_sha256sum_or_signify_takes_it(sh):
    sh("edhs keygen -o k --format signify; cp m 'a) = b'")
    taken = 0
    for text in LISTS:
        Path("L").write_bytes(text.encode())
        sh("edhs sign -k k.key --embedded L")
        commands = ["sha256sum -c --strict L", f"{SIGNIFY} -C -p k.pub -x L.sig"]
        good = any(subprocess.run(c.split(), capture_output=True).returncode == 0 for c in commands)
        sh(f"edhs verify -p k.pub --check L.sig # {text!r}", 0 if good else 2)
        taken += good
    assert 20 < taken < len(LISTS) - 15


@pytest.mark.parametrize(
    ("lines", "flags", "status", "words"),
    [
        (f"SHA256 (m) = {BASE64}\nSIZE (./m) = 6", "", 0, "m: valid"),
        (f"SIZE (m) = 7\n{HEX}  m", "", 1, "its size"),
        (f"SIZE (m) = 6\nSIZE (m) = 7\n{HEX}  m", "", 2, "two sizes"),
        (f"SIZE (m) = six\n{HEX}  m", "", 2, "line 1"),
        ("SIZE (m) = 6", "", 2, "no checksum"),
        (f"{HEX}  m\n{'0' * 64}  ./m", "m", 1, "./m: invalid"),
        (f"{HEX}  m ", "", 2, "ends with a space"),
        (f"{HEX}  ../m", "--root d", 2, "not a path under"),
        (f"{HEX}  /dev/zero", "", 2, "not a regular file"),
    ],
)
def test_sizes_and_paths_in_a_list(sh, lines, flags, status, words):
    sh("edhs keygen -o k; mkdir d; cat > L; edhs sign -k k.key L", stdin=lines.encode())
    result = sh(f"edhs verify -p k.pub --check -s L.sig {flags}", status)
    assert words in result.out + result.err


@needs("valgrind")
def test_the_method_that_is_asked_for_runs(sh, sanitized, natively):
    """The methods agree in every verdict, so they are told apart by counting instructions."""
    if sanitized:
        pytest.skip("valgrind cannot run a sanitized build")
    sh("edhs keygen -o k; for i in $(seq 16); do echo $i > f$i; done; edhs sign -k k.key f*")

    def instructions(method):
        counter = "EDHS_BACKEND=portable valgrind --tool=callgrind --callgrind-out-file=counts"
        return int(
            re.search(r"Collected : (\d+)", sh(f"{counter} edhs verify -p k.pub --method {method} f*").err)[1]
        )

    dsm, qsm, again = instructions("dsm"), instructions("qsm"), instructions("qsm")
    assert abs(dsm - qsm) > 16 * 10_000 > 10 * abs(again - qsm)


def test_an_absolute_entry_does_not_stand_for_a_relative_file(sh):
    sh('edhs keygen -o k; echo good > m; sha256sum "$PWD/m" > SUMS; edhs sign -k k.key SUMS')
    sh('mkdir -p ".$PWD"; echo bad > ".$PWD/m"; edhs verify -p k.pub --check -s SUMS.sig "$PWD/m"')
    result = sh('edhs verify -p k.pub --check -s SUMS.sig "${PWD#/}/m"', 1)
    assert "not in the signed list" in result.out + result.err


def test_an_embedded_signature_that_is_named_minisign_needs_its_comment(sh):
    sh("echo hi > m; edhs keygen -o k --format minisign; edhs sign -k k.key --legacy m")
    sh("(head -2 m.minisig; cat m) | tee e.sig > e.minisig")
    verify = 'edhs verify -P "$(tail -1 k.pub)" --embedded -s'
    assert sh(f"{verify} e.sig").out == "hi\n"
    assert "no trusted comment" in sh(f"{verify} e.minisig", 2).err


@pytest.mark.parametrize(
    "command",
    ["truncate m.sig --bits 16", "signature convert m.sig --format hex", "untruncate -p k.pub m -s m.sig"],
)
def test_a_bare_signature_replaces_none_that_names_its_key(sh, command):
    sh("echo hi > m; edhs keygen -o k; edhs sign -k k.key m; edhs sign -k k.key --format sshsig -o ssh m")
    Path("pgp").write_text(PGP)
    for name in "ssh", "pgp":
        before = Path(name).read_text()
        sh(f"edhs {command} -o {name}", 2)
        assert Path(name).read_text() == before
    sh(f"edhs {command} -o out; edhs {command} -o out")
