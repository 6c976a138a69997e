"""edhs batch-pack."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

PACK = "edhs batch-pack -k office.key"


@pytest.fixture(autouse=True)
def office(sh):
    sh("edhs keygen -o office")
    Path("guests.csv").write_text("Order,Name,Seat\nt1,Ada,A1\nt2,Bo,A2\nt3,Cy,B11\n")
    Path("list.csv").write_text("id,message\nt1,one\nt2,two\n")


def records(result):
    return [json.loads(line) for line in result.out.splitlines()]


def write_list(rows):
    Path("list.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--fit --max-bits 32 --encoding base10 --qr-level M",
        "--bits 16 --fold --encoding base64url --context gala",
        "--url https://example.org/t --fit --qr-scale 3",
    ],
)
@pytest.mark.parametrize("image", ["png", "svg"])
def test_each_record_is_what_pack_gives(sh, flags, image):
    shape = "--field id=Order --template 'gala;{Order};{Seat}'"
    issued = records(sh(f"{PACK} guests.csv {shape} --qr-dir a/b/ --qr-format {image} {flags}"))
    assert [(each["line"], each["id"]) for each in issued] == [(2, "t1"), (3, "t2"), (4, "t3")]
    single = sh(f"printf 'gala;t3;B11' | edhs pack -k office.key --qr one.{image} {flags}")
    last = issued[-1]
    assert list(last) == ["line", "id", "payload", "bits", "qr_version", "qr"]
    assert last["payload"] + "\n" == single.out and last["qr"] == f"a/b/t3.{image}"
    assert f"with {last['bits']} bits dropped" in single.err
    assert f": QR version {last['qr_version']};" in single.err
    assert Path(last["qr"]).read_bytes() == Path(f"one.{image}").read_bytes()


@pytest.mark.skipif(not shutil.which("zbarimg"), reason="zbarimg is missing")
@pytest.mark.parametrize("scheme", ["ed25519", "p256"])
def test_from_the_list_through_images_to_the_gate(sh, scheme):
    sh(f"edhs keygen -o k --scheme {scheme}; printf 'message\\none\\ntwo\\n' > bare.csv")
    sh("edhs batch-pack -k k.key bare.csv --bits 16 --url https://example.org/t --qr-dir out --qr-scale 5")
    gate = sh("zbarimg -q --nodbus --raw out/2.png out/3.png | edhs batch-unpack -p k.pub --json")
    assert [each["message"] for each in records(gate)] == ["one", "two"]


def test_an_id_is_never_a_path(sh):
    bad = ["../up", "/abs", "a/b", "a\\b", ".", "..", ".hidden", "", "a\nb", "a\0b", "\x1b[2J", "x" * 252]
    bad += ["a:b", "why?", "a*", "<a>", "a|b", 'a"', "end.", "end ", "CON", "nul.x", "Com1", "LPT²", "aux .a"]
    good = ["-rf", "Zoë 1", "x" * 251, 7, "com10", "console"]
    write_list({"id": name, "message": f"m{i}"} for i, name in enumerate(bad + good))
    result = sh(f"{PACK} list.jsonl --qr-dir out", 2)
    assert [each["id"] for each in records(result)] == good
    assert result.err.count("no plain file name") == len(bad) and "\x1b" not in result.err
    assert sorted(Path().rglob("*.png")) == sorted(Path(f"out/{name}.png") for name in good)
    assert len(records(sh(f"{PACK} list.jsonl"))) == len(bad + good)


def test_repeats_and_malformed_records(sh):
    write_list(
        [
            {"id": "a", "message": "one"},
            {"id": "a", "message": "two"},
            {"id": 4, "message": "three"},
            {"message": "its line is another's id"},
            {"id": "b"},
            {"id": "c", "message": "x" * 3000},
            {"message_hex": "ff00"},
            {"id": "again", "message_hex": b"one".hex()},
            {"id": "A", "message": "four"},
            {"id": "Éσ", "message": "five"},
            {"id": "éΣ", "message": "six"},
        ]
    )
    result = sh(f"{PACK} list.jsonl --qr-dir out --threads 3", 2)
    assert [each["qr"] for each in records(result)] == ["out/a.png", "out/4.png", "out/7.png", "out/Éσ.png"]
    assert len(os.listdir("out")) == 4
    for told in [
        "line 2 (id a): malformed: line 1 already used",
        "line 8 (id again): malformed: the message repeats that of line 1",
        "line 9 (id A): malformed: line 1 already used",
        "line 11 (id éΣ): malformed: line 10 already used",
        "line 4: malformed: line 3 already used",
        "line 5 (id b): malformed",
        "line 6 (id c): malformed: a payload of 3060 bytes is too large",
        "11 records: 4 packed, 7 malformed",
    ]:
        assert told in result.err
    assert records(sh(f"{PACK} list.jsonl", 2))[4]["qr_version"] is None


def test_a_repeat_is_found_far_down_a_list(sh):
    write_list({"message": f"m{n}"} for n in [*range(3000), 0, 1500, 2999])
    result = sh(f"{PACK} list.jsonl", 2)
    assert "3000 packed, 3 malformed" in result.err
    assert all(f"repeats that of line {line}," in result.err for line in (1, 1501, 3000))


def test_an_empty_cell_gets_no_ticket(sh):
    assert "line 3 (id Total): malformed" in sh(PACK, 2, b"id,message\nt1,one\nTotal,\n").err


def test_only_force_replaces_another_image_and_no_link_is_followed(sh):
    first = sh(f"{PACK} list.csv --qr-dir out").out
    right, stamp = Path("out/t1.png").read_bytes(), os.stat("out/t1.png")
    assert sh(f"{PACK} list.csv --qr-dir out").out == first
    assert os.stat("out/t1.png").st_ino == stamp.st_ino

    Path("precious").write_bytes(right)
    for obstacle in ["echo x >", "ln -s ../precious", "ln -s ../absent", "mkfifo"]:
        sh(f"rm out/t1.png; {obstacle} out/t1.png")
        result = sh(f"{PACK} list.csv --qr-dir out", 2)
        assert [each["id"] for each in records(result)] == ["t2"] and "--force" in result.err
        assert sh(f"{PACK} list.csv --qr-dir out --force").out == first
        assert not Path("out/t1.png").is_symlink() and Path("out/t1.png").read_bytes() == right
    sh(f"ln -sf ../precious out/t2.png; {PACK} list.csv --qr-dir out --force")
    assert Path("precious").read_bytes() == right and not Path("absent").exists()


def test_a_run_that_was_killed_is_repeated(sh):
    write_list({"message": f"seat {i}"} for i in range(300))
    whole = sh(f"{PACK} list.jsonl --qr-dir whole").out
    command = [*PACK.split(), "list.jsonl", "--qr-dir", "out"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        printed = run.stdout.readline()
        time.sleep(0.01)
        run.kill()
        printed += run.stdout.read()
    assert all(Path(json.loads(line)["qr"]).exists() for line in printed.split(b"\n")[:-1])
    assert all(each.read_bytes() == Path("whole", each.name).read_bytes() for each in Path("out").iterdir())
    assert sh(f"{PACK} list.jsonl --qr-dir out --threads 4").out == whole.replace('"whole/', '"out/')


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("list.csv --encoding binary", "text encoding"),
        ("list.csv --qr-scale 4", "--qr-dir"),
        ("list.csv --qr-format svg", "--qr-dir"),
        ("list.csv --qr-dir ''", "empty"),
        ("list.csv --qr-dir list.csv/out", "list.csv/out"),
        ("list.csv --qr-dir list.csv", "Not a directory"),
        ("list.csv --qr-dir out --bits 12", "multiple of 8"),
        ("list.csv --url example.org", "https://"),
        ("list.csv --url https://example.org/#", "#"),
        ("list.csv --url https://example.org --encoding base45", "base10"),
        ("guests.csv --qr-dir out -o issued", "message"),
        ("/dev/null -o issued", "no records"),
        ("list.csv -o list.csv", "same file"),
    ],
)
def test_an_error_is_told_once_and_leaves_no_trace(sh, flags, cause):
    before = sorted(Path().iterdir())
    result = sh(f"{PACK} {flags}", 2)
    assert cause in result.err and result.err.count("error:") == 1
    assert result.out == "" and sorted(Path().iterdir()) == before
