"""edhs batch-pack and batch-sign: a table is signed as it was meant, or the cause is named."""

import csv
import io
import json
from pathlib import Path

import pytest

SHAPE = "--template '{Order};{Seat}'"


@pytest.fixture(params=["batch-sign", "batch-pack"])
def issue(sh, request):
    """issue(text, status, flags) gives the messages that were signed, and stderr."""
    sh("edhs keygen -o k")

    def run(text, status=0, flags=SHAPE):
        Path("list").write_bytes(text if isinstance(text, bytes) else text.encode())
        result = sh(f"edhs {request.param} -k k.key list {flags}", status)
        lines = [json.loads(line) for line in result.out.splitlines()]
        if lines and request.param == "batch-pack":
            scans = "".join(each["payload"] + "\n" for each in lines).encode()
            lines = map(json.loads, sh("edhs batch-unpack -p k.pub --json", stdin=scans).out.splitlines())
        return [each["message"] for each in lines], result.err

    return run


def messages(*numbers):
    return [f"o{n};s{n}" for n in numbers]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_stray_quotes_swallow_no_rows_in_silence(issue, delimiter):
    for first, last, count in [('"', '"', 2), ('"Bud Hale', "tall 6'2\"", 40)]:
        names = ["Ann", first, *["Bo"] * (count - 2), last, "Cy"]
        rows = ["Order,Name,Seat", *(f"o{n},{name},s{n}" for n, name in enumerate(names))]
        signed, told = issue("\n".join(rows).replace(",", delimiter), 2)
        assert signed == messages(0, count + 1)
        assert f"line 3: malformed: the quote that opens cell 2 runs over {count} lines" in told
    assert "stray" in issue('Order,Name,Town,Seat,Note\no1,",",s1,aisle\n'.replace(",", delimiter), 2)[1]


def test_stray_quotes_in_a_lone_column(issue):
    signed, told = issue('message\none\n"two\nthree\nfour"\nfive\n', 2, "")
    assert signed == ["one", "five"]
    assert "line 3: malformed: the quote" in told


@pytest.mark.parametrize("columns", ["Order,Address,Seat", "Address,Order,Seat", "Order,Seat,Address"])
def test_an_address_may_hold_line_breaks(issue, columns):
    addresses = [
        "1 Elm St\nLeeds",
        "Flat 2, 1 Elm St\r\nLeeds, UK",
        "1 Elm St,\nSoho,\nLondon",
        "a, b, c\nd, e, f\n",
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns.split(","))
    writer.writeheader()
    writer.writerows({"Order": f"o{n}", "Seat": f"s{n}", "Address": each} for n, each in enumerate(addresses))
    assert issue(text.getvalue())[0] == messages(0, 1, 2, 3)


@pytest.mark.parametrize(("header_end", "row_end"), [("", ""), ("", ","), (",", ","), ("", ",,")])
def test_a_delimiter_in_a_cell_shifts_no_column(issue, header_end, row_end):
    for name in ["Roe", "Roe,Kim", "Roe, Kim"]:
        for shifted in (0, 2):
            rows = [f"o{n},{name if n == shifted else 'Ann'},s{n},{row_end}\n" for n in range(3)]
            signed, told = issue(
                f"Order,Name,Seat,Note{header_end}\n" + "".join(rows), 0 if name == "Roe" else 2
            )
            assert signed == messages(*(n for n in range(3) if n != shifted or name == "Roe"))
            assert name == "Roe" or f"line {shifted + 2}: malformed: more cells" in told


def test_a_comma_in_every_name_is_no_trailing_delimiter(issue):
    assert issue("Order,Name,Town,Seat,Note\no1,Roe, Kim,York,s1,\no2,Poe, Lou,Hull,s2,\n", 2)[0] == []


def test_a_gap_is_not_signed(issue):
    signed, told = issue('Order,Sum,Seat\no1,2,s1\nTotal,2,\nNet,2," "\nTax,2\n', 2)
    assert (signed, told.count("no value for the template's 'Seat'")) == (messages(1), 3)
    lines = [json.dumps({"Order": "o1", "Seat": seat}) for seat in (None, "", 0, False)]
    assert issue("\n".join(lines), 2)[0] == ["o1;0", "o1;false"]
    assert issue("Order,Seat\no1,s1\nTotal,\n", 2, "--field message=Seat")[0] == ["s1"]


def test_padding_is_signed_only_in_quotes(issue):
    rows = 'o1, Ann, s1\no2, Bo, "s2"\no3, Cy," s3"\n'
    assert issue(f"Order, Name, Seat\n{rows}")[0] == ["o1;s1", "o2;s2", "o3; s3"]
    signed, told = issue(f"Order,Name,Seat\n{rows}", 2)
    assert signed == ["o2;s2", "o3; s3"]
    assert "line 2: malformed: 'Seat' begins with a space" in told


def test_a_header_may_hold_line_breaks(issue):
    text = 'The "Gala\nOrder,"Row\nor box",Seat,"Food\n\nand drink"\r\no1,x,s1,y\r\n'
    assert issue(text)[0] == messages(1)
    assert issue(text, flags="--template '{Row or box}'")[0] == ["x"]
    assert issue('"Note\nto staff",id,message\nx,1,one\n', flags="")[0] == ["one"]


def test_what_hides_a_header_is_named(issue):
    rows = "Order,Seat\no1,s1\n"
    for text, flags, cause in [
        ("Order,Seat" + ",x" * 16383 + "\no1,s1\n", SHAPE, "line 1 has more columns than the limit of 16384"),
        ("Title\n" * 1001 + rows, SHAPE, "limit for title lines"),
        ("Report, page 1\n" * 1001 + rows, SHAPE, "limit of 1000 title lines"),
        ("Order,Größe\no1,s1\n".encode("cp1252"), "--template {Order}{Größe}", "Windows-1252"),
        ("Größe\ns1\n".encode("cp1252"), "--template {Größe}", "Windows-1252"),
        (
            "Title\n" * 20 + rows,
            "",
            "none of the known names: it lacks the column 'message', and has 'Order'",
        ),
    ]:
        assert issue(text, 2, flags)[1].count(cause) == 1
    assert issue("Title\n" * 1000 + rows)[0] == messages(1)


def test_a_run_that_partly_fails_keeps_the_older_output(issue):
    issue("Order,Seat\no1,s1\no2,s2\n", flags=f"{SHAPE} -o out")
    whole = Path("out").read_text()
    assert "out.partial" in issue("Order,Seat\no1,s1\no2,\n", 2, f"{SHAPE} -o out")[1]
    assert Path("out").read_text() == whole
    assert Path("out.partial").read_text() == whole.splitlines(True)[0]


def test_stray_quotes_are_found_where_rows_omit_their_last_cells(issue):
    text = 'Order,Name,Seat,Note\no1,"Ada,s1\no2,Bo,s2\no3,Di,s3\no4,Cy",s4,vip\no5,Eve,s5\n'
    assert issue(text, 2)[0] == messages(5)


def test_a_value_that_ends_with_a_space_needs_quotes(issue):
    signed, told = issue('Order,Seat\no1 ,s1\n"o2 ",s2\n', 2)
    assert signed == ["o2 ;s2"] and "'Order' ends with a space" in told


def test_a_lone_column_signs_no_delimiter(issue):
    assert issue('Order\no1,\no2;\n"o3,"\n', flags="--template 'g{Order}'")[0] == ["go1", "go2", "go3,"]
    assert issue("Order\no1\no2,refunded\no3;refunded\n", 2, "--template 'g{Order}'")[0] == ["go1"]


@pytest.mark.parametrize(
    "rest", ["Seat,Order,Name\ns2,o2,Bo\n", "Order,Guest,Seat\no2,Bo,s2\n", "Order,Guest\no2,Bo\n"]
)
def test_nothing_is_signed_under_a_header_that_differs(issue, rest):
    signed, told = issue(f"Order,Seat,Name\no1,s1,Ann\n{rest}", 2)
    assert signed == messages(1) and "line 3: a second header, with other columns" in told


def test_cells_may_repeat_their_columns_names(issue):
    assert issue("Order,Seat,Parking\no1,Seat,Parking\no2,order,no\n")[0] == ["o1;Seat", "o2;order"]
