"""Keys and signatures pass both ways between edhs and the real openssl, ssh-keygen, minisign and signify."""

import base64
import json
import shutil
from pathlib import Path

import pytest

SIGNIFY = "signify-openbsd"
OPENSSL_SCHEMES = {"ed25519": "ed25519", "ed448": "ed448", "p256": "EC -pkeyopt ec_paramgen_curve:P-256"}


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


@pytest.fixture(autouse=True)
def message(sh):
    sh("printf 'a message\\0\\r\\n' > m; echo another > other; echo 'pass phrase' > pw")


@needs("openssl")
@pytest.mark.parametrize("scheme", OPENSSL_SCHEMES)
def test_openssl(sh, scheme):
    sh(f"openssl genpkey -algorithm {OPENSSL_SCHEMES[scheme]} -out a.key")
    sh("openssl pkey -in a.key -pubout -out a.pub")
    sh(f"edhs keygen -o b --scheme {scheme}; openssl pkey -in b.key -pubout | cmp - b.pub")
    for k in "ab":
        sh(f"openssl pkeyutl -sign -rawin -inkey {k}.key -in m -out m.sig; edhs verify -p {k}.pub m")
        sh(f"edhs verify -p {k}.pub -s m.sig other", 1)
        sh(f"edhs sign -k {k}.key --format {'der' if scheme == 'p256' else 'raw'} m")
        sh(f"openssl pkeyutl -verify -rawin -pubin -inkey {k}.pub -in m -sigfile m.sig")
    sh("openssl pkey -in a.key -outform der | edhs key convert - --format pem | cmp - a.key")
    sh("openssl pkey -in a.key -text | edhs key convert - --format pem | cmp - a.key")
    for form in ["pem", "der"]:
        sh(f"openssl req -x509 -key b.key -subj /CN=b -outform {form} -out cert; edhs verify -p cert m")


@needs("openssl")
def test_openssl_encrypted_keys(sh):
    sh("edhs keygen -o k --encrypt --passphrase-file pw; openssl pkey -in k.key -passin file:pw -out plain")
    sh("openssl pkey -in plain -pubout | cmp - k.pub")
    for how in ["", "-scrypt", "-v2 aes128 -outform der", "-v1 PBE-SHA1-3DES"]:
        sh(f"openssl pkcs8 -topk8 {how} -in plain -passout file:pw -out theirs")
        sh("edhs key convert theirs --passphrase-file pw --format pem | cmp - plain")
        assert "wrong passphrase" in sh("edhs key show theirs --passphrase-file other", 2).err


@needs("openssl")
def test_openssl_other_keys(sh):
    sh("openssl ecparam -name prime256v1 -genkey -out ec.key; edhs sign -k ec.key m")
    sh("openssl ec -in ec.key -pubout -conv_form compressed -out ec.pub; edhs verify -p ec.pub m")
    sh("edhs key convert ec.pub --format hex | edhs verify -p - m")
    sh("cmp <(edhs key convert ec.pub --format jwk) <(edhs key convert ec.key --public --format jwk)")
    for algorithm, what in [
        ("x25519", "X25519"),
        ("rsa -pkeyopt rsa_keygen_bits:1024", "RSA"),
        ("EC -pkeyopt ec_paramgen_curve:secp256k1", "secp256k1"),
    ]:
        sh(f"openssl genpkey -algorithm {algorithm} -out k; openssl pkey -in k -pubout -out k.pub")
        assert what in sh("edhs sign -k k m", 2).err
        assert what in sh("edhs verify -p k.pub m", 2).err


@needs("ssh-keygen")
@pytest.mark.parametrize("encrypted", [False, True])
def test_ssh_keygen(sh, encrypted):
    phrase, flags = ("pass phrase", "--passphrase-file pw") if encrypted else ("", "")
    sh(f"ssh-keygen -q -t ed25519 -a 2 -N '{phrase}' -C me -f a.key; mv a.key.pub a.pub")
    sh(f"edhs keygen -o b --format openssh --comment me {flags} {'--encrypt' * encrypted}")
    sh(f"ssh-keygen -y -P '{phrase}' -f b.key | cmp - b.pub")
    for k in "ab":
        sh(f"edhs sign -k {k}.key {flags} --namespace release --force m; echo me $(cat {k}.pub) > allowed")
        sh("ssh-keygen -Y verify -f allowed -I me -n release -s m.sig < m")
        sh(f"ssh-keygen -p -P '{phrase}' -N '' -f {k}.key")
        sh(f"ssh-keygen -Y sign -f {k}.key -n release < m | cmp - m.sig")
        sh(f"ssh-keygen -Y sign -f {k}.key -n file -O hashalg=sha256 < m | edhs verify -p {k}.pub -s - m")
        assert sh(f"ssh-keygen -lf {k}.pub").out.split()[1] in sh(f"edhs key show {k}.pub").out


@needs("ssh-keygen")
def test_sshsig_is_bound_to_its_namespace_key_and_protocol(sh):
    sh("ssh-keygen -q -t ed25519 -N '' -f k")
    sh("ssh-keygen -Y sign -f k -n git m; edhs keygen -o b --format openssh")
    sh("edhs verify -p k.pub --namespace git m")
    sh("edhs verify -p k.pub --namespace git -s m.sig other", 1)
    assert "namespace is 'git', not 'file'" in sh("edhs verify -p k.pub m", 1).out
    assert "another key" in sh("edhs verify -p b.pub --namespace git m", 1).out
    assert "no variant or context" in sh("edhs verify -p k.pub --namespace git --context a m", 2).err

    lines = Path("m.sig").read_bytes().splitlines()
    renamed = base64.b64encode(base64.b64decode(b"".join(lines[1:-1])).replace(b"\3git", b"\3web"))
    sh("edhs verify -p k.pub --namespace web -s - m", 1, stdin=b"\n".join([lines[0], renamed, lines[-1]]))

    sh("edhs sign -k k --format hex -o bare m; edhs key convert k.pub --format pem > k.pem")
    assert "key is for sshsig" in sh("edhs verify -p k.pub -s bare m", 2).err
    assert "not a signature in sshsig format" in sh("edhs verify -p k.pub -s pw m", 2).err
    assert "key is for bare" in sh("edhs verify -p k.pem --namespace git m", 2).err
    sh("edhs verify -p k.pub -s bare --sig-format hex m")
    sh("edhs verify -p k.pem --namespace git --sig-format sshsig m")

    sh("ssh-keygen -q -t rsa -b 1024 -N '' -f rsa; ssh-keygen -Y sign -f rsa -n file other")
    assert "another key" in sh("edhs verify -p k.pub other", 1).out
    assert "RSA" in sh("edhs sign -k rsa m", 2).err


@needs("ssh-keygen")
def test_ssh_ciphers(sh):
    for cipher in ["aes128-ctr", "aes256-cbc"]:
        sh(f"ssh-keygen -q -t ed25519 -a 1 -Z {cipher} -N 'pass phrase' -f {cipher}")
        sh(f"edhs key convert {cipher} --passphrase-file pw --public --format openssh | cmp - {cipher}.pub")
        assert "wrong passphrase" in sh(f"edhs key show {cipher} --passphrase-file other", 2).err


@needs("minisign")
def test_minisign(sh):
    sh("minisign -G -W -s a.key -p a.pub; edhs keygen -o b --format minisign")
    for k in "ab":
        for theirs, ours in [("", ""), ("-l", "--legacy")]:
            sh(f"minisign -S {theirs} -s {k}.key -t 'v1.0 ' -m m")
            assert sh(f"edhs verify -p {k}.pub m").out == "m: valid\n  trusted comment: v1.0 \n"
            sh(f'edhs verify -P "$(tail -n 1 {k}.pub)" m')
            sh(f"edhs verify -p {k}.pub -s m.minisig other", 1)
            sh(f"edhs sign -k {k}.key {ours} m")
            assert "file:m" in sh(f"minisign -V -p {k}.pub -m m").out
    assert "another key" in sh("edhs verify -p a.pub m", 1).out
    sh("edhs keygen -o c; edhs sign -k c.key --format minisign --force m")
    sh("edhs key convert c.pub --format minisign > c.mini; minisign -V -H -p c.mini -m m")


@needs("minisign")
def test_minisign_encrypted_keys(sh):
    sh("cat pw pw | minisign -G -s a.key -p a.pub; edhs sign -k a.key --passphrase-file pw -o m.minisig m")
    sh("minisign -V -p a.pub -m m")
    sh("edhs keygen -o b --format minisign --encrypt --passphrase-file pw")
    sh("minisign -S -s b.key -m other < pw")
    sh("edhs verify -p b.pub other")


def test_the_trusted_comment_is_checked_and_printed_safely(sh):
    sh("edhs keygen -o k --format minisign; edhs sign -k k.key --trusted-comment $'v1\\e[2J' m")
    assert "v1\\x1b[2J" in sh("edhs verify -p k.pub m").out
    assert json.loads(sh("edhs verify -p k.pub --json m").out)["trusted_comment"] == "v1\x1b[2J"
    edited = sh("sed '3s/v1/v2/' m.minisig | edhs verify -p k.pub -s - m", 1).out
    assert "trusted comment is not" in edited and "v2" not in edited
    assert "trusted comment is missing" in sh("head -n 2 m.minisig | edhs verify -p k.pub -s - m", 2).err
    assert (
        "trusted comment is missing"
        in sh("sed '2s/^R/R\\n/; 2q' m.minisig | edhs verify -p k.pub -s - m", 2).err
    )
    assert "one line" in sh("edhs sign -k k.key --trusted-comment $'a\\nb' m", 2).err


@needs(SIGNIFY)
@pytest.mark.parametrize("encrypted", [False, True])
def test_signify(sh, encrypted):
    flags = "--passphrase-file pw" * encrypted
    sh(f"{SIGNIFY} -G {'' if encrypted else '-n'} -s a.sec -p a.pub < pw")
    sh(f"edhs keygen -o b --format signify {flags} {'--encrypt' * encrypted}; mv b.key b.sec")
    for k in "ab":
        sh(f"{SIGNIFY} -S -s {k}.sec -m m < pw; edhs verify -p {k}.pub m")
        sh(f"edhs verify -p {k}.pub -s m.sig other", 1)
        sh(f"edhs sign -k {k}.sec {flags} m; {SIGNIFY} -V -p {k}.pub -m m")
    if encrypted:
        assert "wrong passphrase" in sh("edhs key show a.sec --passphrase-file other", 2).err


@needs(SIGNIFY)
def test_signify_embedded_messages(sh):
    sh(f"{SIGNIFY} -G -n -s k.sec -p k.pub; head -c 2000000 /dev/urandom > big")
    for name in ["m", "big"]:
        sh(f"{SIGNIFY} -S -e -s k.sec -m {name}")
        sh(f"edhs verify -p k.pub --embedded -s {name}.sig | cmp - {name}")
        sh(f"edhs sign -k k.sec --embedded {name}")
        sh(f"{SIGNIFY} -V -e -p k.pub -x {name}.sig -m out; cmp out {name}")
        sh(f"cat {name}.sig | edhs verify -p k.pub --embedded -o ours; cmp ours {name}")
    sh("edhs verify -p k.pub m big")
    assert sh("echo more >> m.sig; edhs verify -p k.pub --embedded m.sig", 1).out == ""
    sh("edhs verify -p k.pub --embedded m.sig -o never", 1)
    assert not Path("never").exists()


@needs(SIGNIFY)
def test_signify_checksum_lists(sh):
    sh(f"{SIGNIFY} -G -n -s k.sec -p k.pub; (sha256sum --tag m; sha512sum --tag other) > SUMS")
    sh("edhs sign -k k.sec --embedded SUMS")
    sh(f"{SIGNIFY} -C -p k.pub -x SUMS.sig; {SIGNIFY} -S -e -s k.sec -m SUMS")
    assert sh("edhs verify -p k.pub --check SUMS.sig").out == "m: valid\nother: valid\n"
    assert "m: valid\nother: invalid" in sh("echo >> other; edhs verify -p k.pub --check -s SUMS.sig", 1).out
    assert sh("edhs verify -p k.pub --check -s SUMS.sig m").out == "m: valid\n"
    assert "not in the signed list" in sh("edhs verify -p k.pub --check -s SUMS.sig m pw", 1).out
    assert "cannot open other" in sh("rm other; edhs verify -p k.pub --check SUMS.sig", 2).err
    assert "m: valid" not in sh("sed '$d' SUMS.sig | edhs verify -p k.pub --check", 1).out

    check = "edhs sign -k k.sec --embedded | edhs verify -p k.pub --check"
    assert (
        sh(f"cp m $'a\\\\b\\n) = c'; sha256sum --tag a* | {check}; sha256sum m | {check}").out.count(
            ": valid"
        )
        == 2
    )
    assert "empty" in sh(f": | {check}", 2).err
    assert "not a SHA-256" in sh(f"md5sum --tag m | {check}", 2).err
