"""truncate, untruncate and tables."""

import json
import os
import pty
import subprocess
from pathlib import Path

import pytest

P256_ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
UNTRUNCATE = "edhs untruncate -p alice.pub -s short"


@pytest.fixture(autouse=True)
def signed_file(sh):
    sh("echo 'admit one' > file; echo 'admit two' > other; edhs keygen -o alice; edhs sign -k alice.key file")


def text(name):
    return Path(name).read_text()


@pytest.mark.parametrize("bits", [8, 16, 24, 32, 40, 48])
@pytest.mark.parametrize("fold", ["", "--fold"])
def test_round_trip(sh, bits, fold):
    sh(f"edhs truncate file.sig --bits {bits} {fold} > short")
    assert len(text("short").strip()) == 128 - bits // 4
    result = sh(f"{UNTRUNCATE} file {fold}")
    assert (result.out, result.err) == (text("file.sig"), "")
    result = sh(f"{UNTRUNCATE} other {fold}", status=1)
    assert result.out == ""
    assert "other: invalid" in result.err
    assert f"last {bits} bits" in result.err


@pytest.mark.parametrize("encoding", ["hex", "base64", "base64url", "raw"])
def test_formats_and_pipes(sh, encoding):
    sh(f"""
        edhs sign -k alice.key --format {encoding} < file > whole
        edhs truncate --bits 32 --format {encoding} < whole > short
        cat file | {UNTRUNCATE} --format {encoding} | cmp - whole
        cat short | edhs untruncate -p alice.pub -s - file -o again
        cmp again file.sig
    """)


def test_inline_signature_and_any_number_of_bits(sh):
    whole = text("file.sig").strip()
    assert sh(f"edhs truncate -S {whole} --bits 16").out == whole[:-4] + "\n"
    noisy = whole[:-8] + "f" + whole[-7] + "ffffff"
    assert sh(f"edhs untruncate -p alice.pub -S {noisy} --bits 28 file").out.strip() == whole
    assert sh(f"edhs untruncate -p alice.pub -S {noisy[:-6]} --bits 28 file").out.strip() == whole
    assert "pass --bits" in sh(f"edhs untruncate -p alice.pub -S {noisy} file", status=1).err
    assert "61 to 64" in sh(f"edhs untruncate -p alice.pub -S {whole[:-8]} --bits 28 file", status=2).err
    assert sh("edhs untruncate -p alice.pub -s file.sig file").out.strip() == whole


@pytest.mark.parametrize("domain", ["--context gate", "--variant ph"])
def test_variants(sh, domain):
    sh(f"edhs sign -k alice.key {domain} < file | tee whole | edhs truncate --bits 32 > short")
    sh(f"{UNTRUNCATE} file {domain} | cmp - whole")
    sh(f"{UNTRUNCATE} file", status=1)


def test_policy(sh):
    identity = "01" + "00" * 31
    command = f"edhs untruncate -P {identity} -S {identity}{'00' * 28} file"
    assert "small order" in sh(command, status=1).err
    assert sh(f"{command} --policy rfc8032").out == identity + "00" * 32 + "\n"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("edhs truncate file.sig", "--bits"),
        ("edhs truncate file.sig --bits 0", "--bits"),
        ("edhs truncate file.sig --bits 72", "--bits"),
        ("edhs truncate file.sig --bits 28", "multiple of 8"),
        ("edhs truncate file.sig --bits 56 --scheme p256", "the most is 48"),
        ("edhs truncate file.sig --bits 8 --scheme p256 --fold", "only Ed25519"),
        ("edhs truncate file.sig --bits 8 --scheme ed448", "cannot be truncated"),
        ("edhs truncate file.sig --bits 8 --format der", "no DER form"),
        ("edhs truncate file.sig --bits 8 -o file.sig", "same file"),
        ("edhs truncate file.sig --bits 8 -o alice.key", "holds a key"),
        (f"{UNTRUNCATE} file -o alice.key", "holds a key"),
        ("edhs truncate file.sig -s file.sig --bits 8", "two signatures"),
        ("edhs truncate file.sig --bits 8 > /dev/full", "cannot write"),
        ("edhs truncate short --bits 8", "short"),
        ("edhs truncate absent --bits 8", "absent"),
        (f"edhs truncate -S {'ff' * 64} --bits 8", "out of range"),
        (f"{UNTRUNCATE} file --max-bits 24", "--max-bits 32"),
        (f"{UNTRUNCATE} file --bits 56", "--max-bits 56"),
        (f"{UNTRUNCATE} file --format der", "DER"),
        (f"{UNTRUNCATE} file -o alice.pub", "same file"),
        (f"{UNTRUNCATE} file --table file", "not a search table"),
        (f"{UNTRUNCATE} file > /dev/full", "cannot write"),
        (f"{UNTRUNCATE} absent", "absent"),
        ("edhs untruncate -p alice.pub file", "no signature"),
        ("edhs untruncate -p alice.pub -s -", "stdin"),
        ("edhs untruncate -p alice.key -s short file", "secret"),
        (f"edhs untruncate -p alice.pub -S {'00' * 55} file", "55"),
        ("edhs tables build --entries-log2 31 -o table", "--entries-log2"),
        ("edhs tables build --entries-log2 30 -o absent/table", "absent/table"),
        ("edhs tables build --entries-log2 10 -o alice.key", "--force"),
        ("edhs tables check file", "not a search table"),
    ],
)
def test_errors(sh, command, words):
    sh("edhs truncate file.sig --bits 32 > short")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = sh(command, status=2)
    assert result.out == ""
    assert words in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("bits", [8, 24, 32])
def test_p256_from_openssl_and_back(sh, bits):
    sh("""
        openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out ec.key
        openssl pkey -in ec.key -pubout -out ec.pub
    """)
    high_seen = set()
    while high_seen != {False, True}:
        sh(f"""
            openssl dgst -sha256 -sign ec.key -out ec.der file
            edhs truncate ec.der --bits {bits} > short
            edhs untruncate -p ec.pub -s short file --format der > whole.der
            openssl dgst -sha256 -verify ec.pub -signature whole.der file
        """)
        der = Path("ec.der").read_bytes()
        r, s = int.from_bytes(der[4 : 4 + der[3]], "big"), int.from_bytes(der[6 + der[3] :], "big")
        high_seen.add(s >= 2**255)
        prepared = r.to_bytes(32, "big") + (P256_ORDER - s if s >= 2**255 else s).to_bytes(32, "little")
        assert text("short").strip() == prepared[: 64 - bits // 8].hex()
    sh("edhs untruncate -p ec.pub -s short other", status=1)
    assert "edhs verify" in sh("edhs untruncate -p ec.pub -s whole.der file", status=2).err
    assert "for Ed25519" in sh("edhs untruncate -p ec.pub -s short file --table file", status=2).err


def test_a_raw_p256_signature_comes_back_or_is_refused(sh):
    """Of these signatures, one in 16 has an s that could be Ed25519's S, and one in 256 an r to match."""
    Path("card.key").write_text("11" * 32)
    key = "card.key --key-format hex --scheme p256"
    sh(f"edhs key convert {key} --key-type secret --public --format pem > card.pub")
    records = "message\n" + "".join(f"{n}\n" for n in range(3000))
    lines = sh(f"edhs batch-sign -k {key}", stdin=records.encode()).out.splitlines()
    outcomes = set()
    for record in map(json.loads, lines):
        whole = record["signature"]
        if int(whole[-2:], 16) >= 16 or len(outcomes) == 2:
            continue
        short = sh(f"edhs truncate -S {whole} --bits 24 || [ $? = 2 ]")
        outcomes.add(short.out == "")
        if short.out == "":
            assert "--scheme p256" in short.err
            continue
        search = f"edhs untruncate -p card.pub -S {short.out.strip()}"
        assert sh(search, stdin=record["message"].encode()).out.strip() == whole
        sh(search, 1, stdin=b"another")
    assert outcomes == {False, True}


def test_table_files_are_the_same_however_they_are_built(sh):
    sh("""
        edhs tables build --entries-log2 17 -o one --threads 1
        EDHS_BACKEND=portable edhs tables build --entries-log2 17 -o - --threads 3 | cmp - one
        edhs tables build --entries-log2 10 -o one
    """)
    # Version 1 is kept for ever. The checksum pins every entry.
    assert (
        Path("one").read_bytes()[:32].hex()
        == "656468732d74626c010000000a000000b666e1c30eb50090cb352c74be54dc97"
    )
    assert sh("edhs tables check one").out == "one: ok, 2^10 entries\n"
    assert sh("cat one | edhs tables check").out == "stdin: ok, 2^10 entries\n"
    sh("edhs tables build --entries-log2 10 -o other --force && cmp one other")


@pytest.mark.parametrize("entries_log2", [12, 21])
def test_search_with_a_table_file(sh, entries_log2):
    sh(f"edhs tables build --entries-log2 {entries_log2} -o table")
    for bits in (32, 40, 44):
        search = f"edhs untruncate -p alice.pub -s file.sig --bits {bits} --table table --max-memory 0"
        assert sh(f"{search} file").out == text("file.sig")
        sh(f"{search} other", status=1)


@pytest.mark.parametrize("damage", ["truncate -s 0 table", "head -c 4M /dev/zero 1<> table"])
def test_a_table_that_changes_while_in_use_changes_no_verdict(sh, damage):
    sh("edhs tables build --entries-log2 20 -o table; edhs pack -k alice.key file --bits 40 -o payload")
    sh(f"""
        coproc edhs batch-unpack -p alice.pub --max-bits 40 --table table --max-memory 0 --json
        for step in '{damage}' true; do
            cat payload >&${{COPROC[1]}}
            read -r answer <&${{COPROC[0]}}
            [[ $answer == *'"status":"valid"'* ]]
            eval "$step"
        done
    """)


def test_any_of_several_keys_may_match(sh):
    sh("edhs keygen -o card --scheme p256; edhs keygen -o eve; edhs truncate file.sig --bits 16 > short")
    keys = "-p eve.pub -p card.pub"
    result = sh(f"cat file | edhs untruncate {keys} -p alice.pub -s short")
    assert result.out == Path("file.sig").read_text() and "alice.pub" in result.err
    assert sh(f"edhs untruncate {keys} -s short file", status=1).out == ""
    sh("edhs sign -k card.key --bits 16 < file > short")
    sh(f"edhs untruncate {keys} -s short file --format der | edhs verify -p card.pub -s - file")
    sh(f"edhs untruncate {keys} -s short file --context x", status=1)


@pytest.mark.parametrize("fold", ["", "--fold"])
def test_a_valid_deep_signature_needs_little_memory_under_any_key(sh, fold, sanitized):
    sh(f"""
        edhs keygen -o eve
        edhs truncate file.sig --bits 56 {fold} > short
        edhs pack -k alice.key file --bits 56 {fold} > payload
        echo '{{"message": "admit one"}}' | edhs batch-sign -k alice.key --bits 56 {fold} > signed
        sed 's/"public_key":"[^"]*",//' signed > list
    """)
    for command in (
        "untruncate -s short file",
        "unpack payload",
        "batch-unpack payload",
        "batch-verify list",
    ):
        # The exhaustive search would take 128 MiB or more.
        sh(f"env time -f %M -o kib edhs {command} -p eve.pub -p alice.pub --max-bits 56 {fold}")
        assert sanitized or int(text("kib")) < 64 * 1024


def test_a_key_that_has_expired_vouches_for_nothing(sh):
    key = sh("edhs key convert alice.pub --format openssh").out
    Path("signers").write_text(f'alice valid-before="20300101Z" {key}')
    search = "edhs truncate file.sig --bits 16 | edhs untruncate -p signers --sig-format hex -s - file --at"
    sh(f"{search} 2029-01-01T00:00:00Z | cmp - file.sig")
    assert sh(f"{search} 2031-01-01T00:00:00Z", status=1).out == ""


def test_a_damaged_table_is_never_an_invalid_signature(sh):
    sh("edhs tables build --entries-log2 12 -o table; edhs truncate file.sig --bits 40 > short")
    good = Path("table").read_bytes()
    flipped = [good[:at] + bytes([good[at] ^ 1]) + good[at + 1 :] for at in (0, 8, 12, 15, 16, 31, 32, 16415)]
    for damaged in [*flipped, b"", good[:20], good[:32], good[:-1], good + b"\n", good[:32] + bytes(16384)]:
        Path("table").write_bytes(damaged)
        for command in (
            "edhs tables check table",
            "edhs tables check <(cat table)",
            f"{UNTRUNCATE} other --table table",
        ):
            assert "damaged" in sh(command, status=2).err


def test_check_finds_wrong_entries_under_a_right_checksum(sh):
    # The checksum of 4,096 zero bytes.
    header = (
        b"edhs-tbl" + bytes([1, 0, 0, 0, 10, 0, 0, 0]) + bytes.fromhex("3ee8dc4f9e7ee49593d76fe148c689ba")
    )
    Path("table").write_bytes(header + bytes(4096))
    assert "its entries are not" in sh("edhs tables check table", status=2).err


def test_progress_on_a_terminal_and_no_file_from_a_build_that_is_killed(sh):
    sh("edhs truncate file.sig --bits 64 > short")
    before = sorted(os.listdir())
    for command in (
        f"{UNTRUNCATE} other --max-bits 64 --max-memory 0",
        "edhs tables build --entries-log2 27 -o table --threads 1",
    ):
        ours, theirs = pty.openpty()
        with subprocess.Popen(command.split(), stderr=theirs) as process:
            os.close(theirs)
            try:
                line = os.read(ours, 200).decode()
            finally:
                process.kill()
                os.close(ours)
        assert "%, about " in line
    assert sorted(os.listdir()) == before


def test_a_forgotten_fold_gets_a_hint(sh):
    # One signature in eight folds to itself.
    script = "for n in $(seq 12); do echo $n > m; edhs sign -k alice.key --bits 16 --fold m; "
    assert "--fold" in sh(script + "edhs untruncate -p alice.pub -s m.sig m || break; done").err
