"""A release is a folder: sign --folder, verify --folder, and verify --check given the list."""

import json
import os
from pathlib import Path

import pytest
from test_signature_files import FORMATS, PGP, SIGNIFY, needs

SIGN = "edhs sign -k k.key --folder d"
VERIFY = "edhs verify -p k.pub --folder d"
ODD_NAMES = [b"-", b" a ", b"*b", b"a\\n", b"a\nb", b"c\r", b"\xff", "é".encode(), b"#c", b"a.b", b".hidden"]


@pytest.fixture(autouse=True)
def release(sh):
    sh("edhs keygen -o k; mkdir -p d/a/deep; echo 1 > d/a/deep/x; echo 2 > d/b; : > d/empty")


def use_key(sh, form):
    sh(f"edhs keygen -o k --force --format {form}")


def test_the_list_is_the_one_that_sha256sum_writes(sh):
    for name in ODD_NAMES:
        Path(os.fsdecode(b"d/" + name)).write_bytes(name)
    sh("ln -s a/deep/x d/latest; head -c 300000 /dev/urandom > d/a/SHA256SUMS")
    names = r"find . ! -type d -printf '%P\0' | LC_ALL=C sort -z | sed -z 's,^-$,./-,'"
    expected = sh(f"cd d; {names} | xargs -0 sha256sum --").stdout
    for threads in [1, 5]:
        assert sh(f"{SIGN} --threads {threads}").err == ""
        assert Path("d/SHA256SUMS").read_bytes() == expected
        assert sh(f"{VERIFY} --threads {threads}").out.count(": valid\n") == len(ODD_NAMES) + 5
    sh("cd d; sha256sum -c --strict SHA256SUMS; edhs verify -p ../k.pub --check SHA256SUMS")
    sh("cd d; edhs sign -k ../k.key --folder .; edhs verify -p ../k.pub --folder ../d/")
    assert Path("d/SHA256SUMS").read_bytes() == expected


@pytest.mark.parametrize(
    ("form", "check", "sign"),
    [
        pytest.param(
            "minisign", "minisign -V -p ../k.pub -m", "minisign -S -s ../k.key -m", marks=needs("minisign")
        ),
        pytest.param(
            "signify", f"{SIGNIFY} -V -p ../k.pub -m", f"{SIGNIFY} -S -s ../k.sec -m", marks=needs(SIGNIFY)
        ),
        pytest.param(
            "openssh",
            "ssh-keygen -Y verify -f ../allowed -I me -n file -s SHA256SUMS.sig <",
            "ssh-keygen -Y sign -f ../k.key -n file",
            marks=needs("ssh-keygen"),
        ),
    ],
)
def test_the_signature_is_in_the_keys_own_protocol(sh, form, check, sign):
    use_key(sh, form)
    sh(f'cp k.key k.sec; echo "me $(cat k.pub)" > allowed; {SIGN}; cd d; {check} SHA256SUMS')
    sh(f"cd d; rm SHA256SUMS*; sha256sum ./b empty a/deep/x > SHA256SUMS; {sign} SHA256SUMS")
    assert sh(VERIFY).out.count(": valid") == 3
    assert sh("edhs verify -p k.pub --check d/SHA256SUMS").out.count(": valid") == 3


@pytest.mark.parametrize(
    ("change", "line"),
    [
        ("echo 3 > d/b", "b: invalid: its checksum"),
        ("rm d/b", "b: invalid: it is missing"),
        ("rm d/b; mkdir d/b", "b: invalid: it is missing"),
        ("rm d/b; mkfifo d/b", "b: invalid: it is a device, a pipe"),
        ("mv d/b .; ln -s ../b d/b", "b: invalid: it is a link out"),
        ("mv d/a .; ln -s ../a d/a", "a: invalid: it is not in"),
        ("touch d/install.sh", "install.sh: invalid: it is not in"),
        ("touch d/a/deep/.x", "a/deep/.x: invalid: it is not in"),
        ("ln -s b d/c", "c: invalid: it is not in"),
        ("ln -s nothing d/c", "c: invalid: it is not in"),
        ("ln -s SHA256SUMS.sig d/c", "c: invalid: it is not in"),
        ("mkfifo d/c", "c: invalid: it is not in"),
        ("cp d/SHA256SUMS d/a", "a/SHA256SUMS: invalid: it is not in"),
        ("cp d/SHA256SUMS.sig d/SHA256SUMS.sh", "SHA256SUMS.sh: invalid: it is not in"),
        ("echo notes > d/SHA256SUMS.minisig", "SHA256SUMS.minisig: invalid: it is not in"),
        ("rm d/b; sed -i '/  b$/d' d/SHA256SUMS", "d/SHA256SUMS: invalid"),
        ("edhs keygen -o e; edhs sign -k e.key --folder d", "d/SHA256SUMS: invalid"),
    ],
)
def test_any_change_is_named(sh, change, line):
    assert line in sh(f"{SIGN}; {change}; {VERIFY}", 1).out
    sh(f"{VERIFY} --ignore-missing", 0 if "missing" in line else 1)


@pytest.mark.parametrize("verify", [VERIFY, "edhs verify -p k.pub --check d/SHA256SUMS"])
def test_missing_files_may_be_ignored_but_not_all(sh, verify):
    assert sh(f"{SIGN}; rm -r d/a d/empty; {verify} --ignore-missing").out == "b: valid\n"
    assert "so are all others" in sh(f"rm d/b; {verify} --ignore-missing", 1).out


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        ("mkfifo d/a/c", "d/a/c cannot be signed: it is a device, a pipe"),
        ("ln -s ../k.key d/c", "link out of the folder"),
        ("mkdir d2; touch d2/x; ln -s ../d2/x d/c", "link out of the folder"),
        ("ln -s a d/c", "link to a folder"),
        ("ln -s c d/c", "link to nothing"),
        ("ln -s SHA256SUMS d/c", "link to SHA256SUMS"),
    ],
)
def test_what_cannot_be_listed_is_refused(sh, make, cause):
    before = sh(f"{SIGN}; cat d/SHA256SUMS*").out
    assert cause in sh(f"echo 3 > d/b; {make}; {SIGN}", 2).err
    assert sh("cat d/SHA256SUMS*").out == before


def test_a_list_leads_nowhere_outside(sh):
    sh(f"{SIGN}; cd d; sha256sum ../k.pub $PWD/b >> SHA256SUMS; edhs sign -k ../k.key SHA256SUMS")
    assert sh(VERIFY, 1).out.count("it is missing") == 2


def test_a_trusted_comment_is_printed_once(sh):
    use_key(sh, "minisign")
    sh(f"{SIGN} --trusted-comment 'version 2'")
    expected = "trusted comment: version 2\na/deep/x: valid\nb: valid\nempty: valid\n"
    for flags in ["--folder d", "--check d/SHA256SUMS", "--check d/SHA256SUMS.minisig --root d"]:
        assert sh(f"edhs verify -p k.pub {flags}").out == expected
    lines = map(json.loads, sh(f"touch d/c; {VERIFY} --json", 1).out.splitlines())
    assert [(line["file"], line["verdict"], line.get("trusted_comment")) for line in lines][1:3] == [
        ("b", "valid", "version 2"),
        ("c", "invalid", None),
    ]
    result = sh(f"{VERIFY} -q", 1)
    assert result.out + result.err == ""


def test_several_people_may_sign_one_folder(sh):
    Path("d/SHA256SUMS.asc").write_text(PGP)
    sh(f"{SIGN}; edhs keygen -o m --format minisign")
    assert "d/SHA256SUMS.sig, another signature" in sh("edhs sign -k m.key --folder d").err
    for key in ["k", "m"]:
        assert sh(f"edhs verify -p {key}.pub --folder d").err.count("another signature") == 2
    sh("rm d/SHA256SUMS.*")
    sh(f"{SIGN} --suffix .k; {VERIFY} --suffix .k; mv d/SHA256SUMS.k away; {VERIFY} -s away")


@pytest.mark.parametrize(
    "text",
    [
        "echo planted\n" + PGP,
        PGP + "echo planted\n",
        PGP.replace("AAAA", "echo planted"),
        PGP.splitlines()[0],
        f"-----BEGIN PGP SIGNED MESSAGE-----\n\n{'0' * 64}  a.txt\n{PGP}",
    ],
)
def test_a_file_that_holds_more_than_a_signature_is_not_passed_over(sh, text):
    sh(SIGN)
    Path("d/SHA256SUMS.asc").write_text(PGP.replace("\n\n", "\nComment: a b\n\n") * 2, newline="\r\n")
    assert "another signature" in sh(VERIFY).err
    Path("d/SHA256SUMS.asc").write_text(text)
    assert "SHA256SUMS.asc: invalid" in sh(VERIFY, 1).out


def test_a_new_key_replaces_the_old_ones_signature_only_by_force(sh):
    use_key(sh, "minisign")
    sh(f"{SIGN}; mv k.pub old.pub; edhs keygen -o k --force --format minisign; touch d/c")
    before = sh("cat d/SHA256SUMS*").out
    assert "--force" in sh(SIGN, 2).err and sh("cat d/SHA256SUMS*").out == before
    assert "revoked" in sh(f"{VERIFY} -p old.pub -r old.pub", 1).out
    sh(f"{SIGN} --force; {VERIFY} -p old.pub -r old.pub")


@pytest.mark.parametrize("form", FORMATS)
def test_check_takes_the_list_itself(sh, form):
    use_key(sh, form)
    check = "edhs verify -p k.pub --check"
    assert sh(f"{SIGN}; {check} d/SHA256SUMS b").out.endswith("b: valid\n")
    assert sh(f"{check} -s d/SHA256SUMS.*sig d/SHA256SUMS").out.count(": valid") == 3
    assert "d/b: valid" in sh(f"sha256sum d/b > d/L; edhs sign -k k.key d/L; {check} d/L").out
    assert "--root d or" in sh(f"cp d/b .; echo bad > d/b; {check} d/SHA256SUMS", 2).err
    assert "b: invalid" in sh(f"{check} d/SHA256SUMS --root d", 1).out
    assert "d/L: invalid" in sh(f"echo junk >> d/L; {check} d/L", 1).out
    assert "has no signature" in sh(f"rm d/SHA256SUMS.*; {check} d/SHA256SUMS", 2).err


def test_a_list_that_reads_as_base64_is_still_a_list(sh):
    name = "a" * 21 + "A"
    sh(f"touch {name}; sha256sum {name} > L; edhs sign -k k.key L; edhs verify -p k.pub --check L")


def test_bad_usage(sh):
    sh("mkdir none stuck; mkfifo stuck/SHA256SUMS")
    for command, cause in {
        "sign -k k.key --folder none": "no files",
        "sign -k k.key --folder absent": "cannot read the folder absent",
        "sign -k k.key --folder d/b": "Not a directory",
        "sign -k k.key --folder ''": "name is empty",
        "sign -k k.key --folder d d/b": "no FILE",
        "sign -k k.key --folder d --bits 8": "--bits",
        "sign -k k.key d/b --threads 2": "--folder",
        "verify -p k.pub --folder d": "cannot open d/SHA256SUMS",
        "verify -p k.pub --folder stuck": "not a regular file",
        "verify -p k.pub --folder d d/b": "no FILE",
        "verify -p k.pub --folder d --check": "neither",
        "verify -p k.pub d/b --ignore-missing": "--folder and --check",
    }.items():
        assert cause in sh(f"edhs {command}", 2).err
    assert not list(Path().glob("*/SHA256SUMS.sig"))


def test_a_second_bare_signature_needs_a_name_that_is_passed_over(sh):
    sh(f"{SIGN}; edhs keygen -o bob")
    assert ".bob.sig" in sh("edhs sign -k bob.key --folder d --suffix .bob", 2).err
    sh(f"edhs sign -k bob.key --folder d --suffix .bob.sig; {SIGN}; {VERIFY}")
    sh("edhs verify -p bob.pub --folder d --suffix .bob.sig")
    sh("edhs keygen -o s --format signify; edhs sign -k s.key --embedded -o d/SHA256SUMS.eve.sig d/b")
    assert "SHA256SUMS.eve.sig: invalid" in sh(VERIFY, 1).out


@pytest.mark.parametrize("named", ["d/SHA256SUMS.sig", "-s d/SHA256SUMS.sig --list d/SHA256SUMS"])
def test_a_good_copy_here_does_not_answer_for_a_bad_one_beside_the_list(sh, named):
    check = f"edhs verify -p k.pub --check {named} --ignore-missing"
    sh(f"{SIGN}; {check}; cp d/b b; echo changed > d/b")
    assert "both here and in d" in sh(check, 2).err
    sh(f"{check} --root d", 1)


def test_a_file_that_is_the_same_from_both_places_is_no_choice(sh):
    sh("mkdir here sums; cd here; sha256sum ../d/b > ../sums/S; edhs sign -k ../k.key ../sums/S")
    assert sh("cd here; edhs verify -p ../k.pub --check -s ../sums/S.sig").out == "../d/b: valid\n"
