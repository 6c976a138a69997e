"""edhs batch-verify: lists as people save them."""

import csv
from pathlib import Path

import pytest
from list_records import jsonl, record, signed, statuses, table

TEXTS = ["plain", "", " padded ", 'a "quote", a; and a\ttab', "two\nlines", "crlf\r\n\r\nkept", "é€😀", '"']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
def test_lists_as_people_save_them(check, encoding):
    records = [record(text, id=f"r{i}") for i, text in enumerate(TEXTS)]
    forms = [
        jsonl(records).replace("\n", "\r\n\r\n").rstrip(),
        table(records),
        table(records, lineterminator="\r\r\n"),
        table(records, delimiter="\t", quoting=csv.QUOTE_ALL),
        "sep=;\nSigned on Monday\n;;\n" + table(records, delimiter=";") + ';;;\n"";""\n',
        table(records).replace("public_key,signature,message,id", '"Public Key", SIGNATURE ,Message,ID'),
    ]
    for form in forms:
        assert [each["id"] for each in check(form.encode(encoding))] == [each["id"] for each in records]
    assert len(check(table(records[:4], lineterminator="\r").encode(encoding))) == 4


def test_empty_cells_are_no_values(check):
    records = [record(scheme="ed25519"), signed(b"\0") | {"message_hex": "00", "bits": "0"}, record("")]
    assert statuses(check(table(records))) == ["valid"] * 3


def test_a_bad_row_spoils_no_other(check):
    start = "{public_key},{signature},".format(**signed(b"a\nb")).encode()
    rows = [b'"open', b"x", b'"a\nb"', b"a,b", b"caf\xe9", b'"a\nb"', b'"open']
    results = check(
        b"public_key,signature,message\n" + b"".join(start + row + b"\n" for row in rows), status=2
    )
    assert [(each["line"], each["status"]) for each in results] == [
        (2, "malformed"),
        (3, "invalid"),
        (4, "valid"),
        (6, "malformed"),
        (7, "malformed"),
        (8, "valid"),
        (10, "malformed"),
    ]


def test_tsv_without_quoting(check):
    check("public_key\tsignature\tmessage\n{public_key}\t{signature}\t{message}\n".format(**record('"a" b')))


def test_a_record_above_the_header_is_no_title(check):
    header, row = table([record()]).splitlines()
    assert statuses(check([row, header, row], status=2)) == ["malformed", "valid"]
    spaced = bytes.fromhex(record()["signature"]).hex(":")
    assert statuses(check([f",{spaced},hello", header, row], status=2)) == ["malformed", "valid"]


def test_a_skipped_title_is_mentioned(sh):
    Path("list").write_text("Orders\nof Monday\n" + table([record()]))
    assert "title: 2" in sh("edhs batch-verify --any-key list").err


@pytest.mark.parametrize("column", ["id", "note"])
@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_stray_quotes_hide_no_record(check, column, delimiter):
    good, forged = record().values(), record(message="forged").values()
    rows = [[*record(), column], [*good, '"a'], [*forged, "b"], [*forged, 'disk 3.5"']]
    (answer,) = check([delimiter.join(row) for row in rows], status=2)
    assert "other records" in answer["reason"]
    check(table([record(**{column: "two\nlines"})], delimiter=delimiter))


@pytest.mark.parametrize("count", [2, 1500])
@pytest.mark.parametrize(
    ("header", "flags", "cause"),
    [
        ("public_key,sig,message,id", "", "lacks the column 'signature', and has 'public_key', 'sig'"),
        ("Key,Sig,Text,id", "", "'public_key', 'signature', 'message', and has 'Key', 'Sig', 'Text'"),
        ("key,signature,message,id", "", "-p"),
        ("public_key,signature,message,id", "--template {Seat}", "lacks the column 'Seat'"),
        ("public_key,signature,Signature,id", "", "repeated"),
    ],
)
def test_a_header_that_lacks_a_column_gets_one_message(sh, check, header, flags, cause, count):
    rows = table([record("two\nlines", id="a")] * count).split("\n", 1)[1]
    results = check(f"Title\n{header}\n{rows}", flags, 2)
    assert [(each["id"], each["status"]) for each in results] == [("a", "malformed")] * count
    result = sh(f"edhs batch-verify --any-key list {flags}", 2)
    assert (result.out + result.err).count(cause) == 1


@pytest.mark.parametrize("text", ["", "\ufeff\r\n\n", "Title\npublic_key,signature,message\n,,\n"])
@pytest.mark.parametrize("flags", ["", "--shard 2/3"])
def test_an_empty_list_is_an_error(sh, text, flags):
    Path("list").write_text(text)
    assert "list holds no records" in sh(f"edhs batch-verify --any-key list {flags}", 2).err


def test_stray_quotes_hide_no_row_beside_a_pem_key(sh):
    signature = sh("edhs keygen -o k; printf x | edhs sign -k k.key").out.strip()
    pem = " ".join(Path("k.pub").read_text().split())
    hidden = f"{'11' * 32},{'00' * 64},bad"
    for cell, status in [(pem, 0), (f"{hidden}\n{pem}", 2), (f"{pem}\n{hidden}", 2)]:
        Path("list.csv").write_text(f'public_key,signature,message\n"{cell}",{signature},x\n')
        sh("edhs batch-verify --any-key list.csv", status)
