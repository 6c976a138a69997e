"""edhs batch-sign."""

import json
from pathlib import Path

import pytest


@pytest.fixture
def sign(sh):
    """sign(text, flags, status) signs a list under a.key, and gives the result with its `records`."""
    sh("edhs keygen -o a")

    def run(text, flags="", status=0):
        result = sh(
            f"edhs batch-sign -k a.key {flags}", status, text if isinstance(text, bytes) else text.encode()
        )
        result.records = [json.loads(line) for line in result.stdout.splitlines()]
        return result

    return run


def messages(result):
    return [each["message"] for each in result.records]


def test_each_signature_is_that_of_sign(sh, sign):
    Path("f").write_bytes(b"\0file")
    given = [
        ({"id": 1.5, "message": 'é\n"\x1b\u202e'}, 'é\n"\x1b\u202e'.encode()),
        ({"id": "b", "message_hex": "00ff"}, b"\0\xff"),
        ({"message_base64": "+/8="}, b"\xfb\xff"),
        ({"file": "f"}, b"\0file"),
        ({"message": ""}, b""),
    ]
    key = sh("edhs key convert a.pub --format hex").out.strip()
    result = sign(
        "".join(json.dumps(fields | {"signature": "old"}) + "\n" for fields, _ in given), "--root ."
    )
    assert result.records == [
        fields | {"public_key": key, "signature": sh("edhs sign -k a.key", stdin=message).out.strip()}
        for fields, message in given
    ]
    assert "5 records: 5 signed, 0 malformed" in result.err


@pytest.mark.parametrize(
    ("scheme", "writing", "reading"),
    [
        ("ed25519", "--format base64url --context shop", ""),
        ("ed25519", "--variant ph", ""),
        ("ed25519", "--format base58", "--sig-format base58"),
        ("ed25519", "--bits 24 --fold --format base64", "--max-bits 24 --fold"),
        ("ed448", "", ""),
        ("p256", "", ""),
        ("p256", "--bits 16", "--max-bits 16"),
    ],
)
def test_batch_verify_takes_the_records(sh, scheme, writing, reading):
    sh(f"edhs keygen -o k --scheme {scheme}")
    sh(f"(echo message; seq 30) | edhs batch-sign -k k.key {writing} -o out")
    assert "30 valid" in sh(f"edhs batch-verify --any-key out {reading}").err
    assert "30 valid" in sh(f"edhs batch-verify -p k.pub out {reading}").err


def test_order_does_not_depend_on_threads(sign):
    numbers = [str(n) for n in range(3000)]
    assert messages(sign("\n".join(["message", *numbers]), "--threads 5")) == numbers


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_of_one_column_has_no_delimiter(sign, encoding):
    text = 'Message\r\nHello, world; a|b\r\n"two\r\nlines, ""quoted"""\r\n\r\n""\r\nid\r\n'
    assert messages(sign(text.encode(encoding))) == ["Hello, world; a|b", 'two\r\nlines, "quoted"', "", "id"]


def test_a_template_over_an_export(sign):
    result = sign(
        "Guests, 2031;;\nOrder;Name;Seat\n17;Ann;A1\n", "--field id=Order --template 'gala;{Order};{Seat}'"
    )
    assert [(each["id"], each["message"]) for each in result.records] == [("17", "gala;17;A1")]


def test_malformed_records_are_named_and_the_rest_go_on(sign):
    result = sign(b"z,sorted above\nid,message\na,one\nb,caf\xe9\nc,x,y\nID,Message\nd,two\n", status=2)
    assert messages(result) == ["one", "two"]
    for cause in ["line 1: malformed", "line 4 (id b): malformed", "line 5 (id c)", "second header"]:
        assert cause in result.err
    assert "--root" in sign('{"file":"a.key"}', status=2).err


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("Order,Seat\n1,a\n2,b\n", "", "lacks the column 'message', and has 'Order', 'Seat'"),
        ("Order,Seat\n1,a\n2,b\n", "--template {Order}{Sear}", "lacks the column 'Sear'"),
        ("one\ntwo\nthree\n", "", "lacks the column 'message', and has 'one'"),
        ("message\n", "", "no records"),
        ('[\n  {\n    "message": "a"\n  }\n]\n', "", "a JSON array"),
        ("message\na\nb\n", "--bits 12", "whole number of bytes"),
        ("message\na\nb\n", "--fold", "add --bits"),
        ("message\na\nb\n", "--format raw", "one of: hex"),
        ("message\na\nb\n", "--field signature=message", "unknown field"),
        ('{"id":1}\n', "", "no message"),
    ],
)
def test_a_run_that_signs_nothing_says_so_once_and_replaces_nothing(sign, text, flags, cause):
    Path("out").write_text("kept")
    assert sign(text, f"{flags} -o out", 2).err.count(cause) == 1
    assert Path("out").read_text() == "kept"


def test_no_input_or_key_is_overwritten(sh, sign):
    sh("edhs keygen -o b; printf 'message\\na\\n' > list; sha256sum a.key b.key list > sums")
    for output in ["list", "a.key", "b.key"]:
        sign("", f"list -o {output}", 2)
    sh("sha256sum -c sums")


def test_a_key_of_another_protocol_signs_only_in_a_named_format(sh):
    sh("edhs keygen -o ssh --format openssh; printf 'message\\na\\n' > list")
    assert "--format" in sh("edhs batch-sign -k ssh.key list", 2).err
    sh("edhs batch-sign -k ssh.key list --format hex | edhs batch-verify -p ssh.pub --sig-format hex")
