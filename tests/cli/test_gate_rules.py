"""What a gate accepts and what was cancelled: by flags, in keys.json, and while it runs."""

import hashlib
import json
import os
from pathlib import Path

import pytest
from gates import GATE, SEEN, answers, ask, lines, query, running, statuses

RULES = "--accept 'sat;' --accept 'both;' --cancelled refunds.csv --template '{Day};{Name}'"
MESSAGES = ["sat;Ada", "both;Bob", "sun;Cy", "sat;Émile", "sat", "x sat;Ada"]


def digest(message):
    return hashlib.sha256(message.encode()).hexdigest()


def said(gate):
    """What it has written to stderr by now."""
    os.set_blocking(gate.stderr.fileno(), False)
    return (gate.stderr.read() or b"").decode()


@pytest.mark.parametrize("source", ["flags", "keys.json", "both"])
def test_a_genuine_ticket_that_a_rule_turns_away_is_refused(sh, issue, source):
    Path("refunds.csv").write_text("Name,Day\r\nÉmile,sat\r\nÉmile,sat\r\n", encoding="utf-16")
    sh(f"edhs key convert office.pub --format jwks {RULES} -o keys.json")
    flags = {"flags": f"-p office.pub {RULES}", "keys.json": "-p keys.json", "both": f"-p keys.json {RULES}"}
    result = sh(
        f"edhs batch-unpack {flags[source]} --seen gate.db --create --json", 1, lines(issue(MESSAGES))
    )
    got = answers(result.stdout)
    assert statuses(result) == ["valid"] * 2 + ["refused"] * 4 and "4 refused" in result.err
    assert [each["message"] for each in got] == MESSAGES
    assert "not for this gate" in got[2]["reason"] and "cancelled" in got[3]["reason"]
    assert query("SELECT message FROM seen ORDER BY 1") == [("both;Bob",), ("sat;Ada",)]


def test_keys_json_has_the_rules_and_no_name(sh, issue):
    Path("refunds.csv").write_text("Name,Day\nÉmile,sat\nZoe,sat\n")
    search = "--max-bits 40 --fold --context gala"
    sh(f"edhs key convert office.pub --format jwks {RULES} {search} -o keys.json")
    members = json.loads(Path("keys.json").read_text())
    assert [key["kid"] for key in members.pop("keys")] == ["office"]
    assert sorted(members.pop("accept")) == ["both;", "sat;"]
    assert members == {
        "cancelled_sha256": sorted(map(digest, ["sat;Émile", "sat;Zoe"])),
        "max_bits": 40,
        "fold": True,
        "context_hex": b"gala".hex(),
    }
    scans = issue(["sat;Ada", "sat;Zoe"], flags="--bits 40 --fold --context gala")
    assert statuses(sh("edhs batch-unpack -p keys.json --json", 1, lines(scans))) == ["valid", "refused"]
    refused = sh("edhs unpack -p keys.json", 1, lines(scans[1:]))
    assert refused.out == "" and "cancelled" in refused.err
    for flag in ["--max-bits 32", "--context fair", "--accept sun", "--accept 'sat;'"]:
        assert "contradicts" in sh(f"edhs batch-unpack -p keys.json {flag}", 2, lines(scans)).err
    assert "jwks" in sh("edhs key convert office.pub --format jwk --accept a", 2).err


@pytest.mark.parametrize(
    "members",
    [
        {"accept": "sat"},
        {"accept": []},
        {"accept": [1]},
        {"cancelled_sha256": ["sat;Ada"]},
        {"cancelled_sha256": digest("a")},
        {"max_bits": 72},
        {"max_bits": "32"},
        {"fold": "no"},
        {"context_hex": "gala"},
    ],
    ids=str,
)
def test_a_faulty_rule_is_never_passed_over(sh, issue, members):
    keys = json.loads(sh("edhs key convert office.pub --format jwks").out)
    Path("keys.json").write_text(json.dumps(keys | members))
    result = sh("edhs batch-unpack -p keys.json", 2, lines(issue(["a"])))
    assert "keys.json" in result.err and next(iter(members)) in result.err and result.out == ""


def test_a_gate_that_admits_must_be_told_what(sh, issue):
    gate = f"{GATE} --seen gate.db --create"
    for flags in ["", "--context ''"]:
        result = sh(f"{gate} {flags}", 2, lines(issue(["a"])))
        assert "--accept" in result.err and result.out == "" and not Path("gate.db").exists()
    sh(f"{gate} --context gala", 0, lines(issue(["a"], flags="--context gala")))
    sh(f"{gate} --accept ''", 0, lines(issue(["b"])))


def test_cancellations_that_cannot_work_are_named(sh, issue):
    scans = lines(issue(["sat;Ada"]))
    Path("refunds.csv").write_text("Name,Day\nAda,sat\n")
    flags = "--accept sat --cancelled refunds.csv"
    assert "refunds.csv" in sh(f"{GATE} {flags}", 2, scans).err
    assert "cancels nothing" in sh(f"{GATE} {flags} --template '{{Name}}'", 0, scans).err
    assert "--cancelled" in sh(f"{GATE} --template '{{Name}}'", 2, scans).err


def test_a_refund_takes_effect_before_the_next_scan(issue):
    a, b, c, d = issue(list("abcd"))
    refunds = Path("refunds.csv")
    refunds.write_text("")
    with running(f"{SEEN} --cancelled refunds.csv") as gate:
        assert ask(gate, d)["status"] == "valid"
        for name, scan in [("a", a), ("b", b), ("a", a), ("b", b)]:  # Of one size, and quickly.
            refunds.write_text(f"message\n{name}\n")
            assert ask(gate, scan)["status"] == "refused"
        for spoil in [
            lambda: refunds.write_text(""),
            lambda: refunds.write_text("id,message\n1,c,d\n"),
            refunds.unlink,
        ]:
            said(gate)
            spoil()
            assert ask(gate, b)["status"] == "refused"
            assert "keeping the last good cancellations: " in said(gate)
        assert ask(gate, c)["status"] == "valid"
        refunds.write_text("message\n")
        assert ask(gate, b)["status"] == "valid"


def test_a_withdrawn_key_stops_working_before_the_next_scan(sh, issue):
    office, agency = issue(list("abc")), issue(list("xyz"), "agency")
    sh("cat office.pub > ring; cp eve.pub revoked; echo message > refunds")
    with running(f"-p ring -r revoked --cancelled refunds {SEEN}", "edhs batch-unpack") as gate:
        assert ask(gate, agency[0])["status"] == "invalid"
        sh("cat office.pub agency.pub > new; mv new ring")
        assert ask(gate, agency[0])["status"] == "valid"
        sh("cat agency.pub >> revoked")
        answer = ask(gate, agency[1])
        assert (answer["status"], answer["message"]) == ("refused", "y") and "revoked" in answer["reason"]

        sh("echo '<html>' > ring; echo b >> refunds")
        assert [ask(gate, scan)["status"] for scan in office[:2]] == ["valid", "refused"]
        assert "keeping the last good keys: ring" in said(gate)


def test_a_faulty_file_holds_up_no_withdrawal(sh, issue):
    office, agency = issue(list("abcd")), issue(list("xy"), "agency")
    sh("echo '#' > revoked; printf 'message\\na\\n' > first; echo message > second")
    sh("edhs key convert office.pub --format jwks -o keys.json")
    flags = f"-p keys.json -p agency.pub -r revoked --cancelled first --cancelled second {SEEN}"
    with running(flags, "edhs batch-unpack") as gate:
        assert ask(gate, agency[0])["status"] == "valid"
        sh("mv agency.pub revoked")
        assert ask(gate, agency[1])["status"] == "refused"
        sh(": > first")
        assert ask(gate, office[0])["status"] == "refused"
        sh("echo b >> second")
        assert [ask(gate, scan)["status"] for scan in office[:3]] == ["refused", "refused", "valid"]
        Path("keys.json").write_text('{"keys":[]}')
        assert ask(gate, office[3])["status"] == "refused"


def test_the_only_key_can_be_withdrawn_through_keys_json(sh, issue):
    first, second = issue(["a", "b"])
    convert = "edhs key convert office.pub --format jwks --accept= -o keys.json --force"
    sh(convert)
    with running("-p keys.json --seen gate.db --create", "edhs batch-unpack") as gate:
        assert ask(gate, first)["status"] == "valid"
        sh(f"{convert} -r office.pub")
        assert ask(gate, second)["status"] == "refused"


def test_100_000_cancellations_fit_in_keys_json(sh, issue):
    Path("refunds").write_text("message\n" + "".join(f"seat {i}\n" for i in range(100_000)))
    sh("edhs key convert office.pub --format jwks --cancelled refunds -o keys.json")
    scans = lines(issue(["seat 0", "seat 99999", "seat 100000"]))
    assert statuses(sh("edhs batch-unpack -p keys.json --json", 1, scans)) == ["refused", "refused", "valid"]


def test_a_faulty_row_holds_up_no_later_cancellation(issue):
    Path("refunds.csv").write_text("Day,Name\n")
    ada, bob = issue(["sat;Ada", "sat;Bob"])
    with running(RULES.replace("'", "")) as gate:
        assert ask(gate, ada)["status"] == "valid"
        Path("refunds.csv").write_text("Day,Name\nsat,\nsat,Bob\n")
        assert ask(gate, bob)["status"] == "refused"


def test_a_list_that_cancels_less_than_it_seems_to_is_named(sh, issue):
    convert = f"edhs key convert office.pub --format jwks {RULES}"
    assert "is empty" in sh(f": > refunds.csv; {convert}", 2).err
    Path("refunds.csv").write_text("sat,Ada\nDay,Name,Reason\nsat,Bob,ill\n")
    assert "taken for a title: 1" in sh(f"{convert} -o keys.json").err
    gate = "edhs batch-unpack -p keys.json --cancelled refunds.csv --template '{Name};{Day}'"
    assert "cancels nothing" in sh(gate, stdin=lines(issue(["sat;Cy"]))).err


@pytest.mark.parametrize("scan", ["x{}", "{}.", "\x02{}\x03"])
def test_a_stray_character_is_named(sh, issue, scan):
    assert "stray character" in sh(GATE, 2, lines([scan.format(*issue(["sat;Ada"]))])).out
