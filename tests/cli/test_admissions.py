"""edhs admissions: the head count, undoing, and merging a phone's export."""

import json
from pathlib import Path

import pytest
from gates import GATE, SEEN, answers, lines, query, statuses

EARLY, LATE = "2020-05-17T18:00:00Z", "2020-05-17T19:00:00Z"


@pytest.fixture
def admissions(sh, issue):
    """admissions(words, status) runs that command on a database with a and b at north, and c at no gate."""
    sh(f"{GATE} {SEEN} --gate north", stdin=lines(issue(["a", "b"])))
    sh(f"{GATE} {SEEN}", stdin=lines(issue(["c"])))
    return lambda words, status=0: sh(f"edhs admissions {words} --seen gate.db", status)


def export(*entries, encoding="utf-8"):
    Path("export").write_text("".join(json.dumps(each) + "\r\n" for each in entries), encoding=encoding)


def test_the_head_count_follows_undoing_and_the_record_stays(sh, issue, admissions):
    assert admissions("count").out == "3 admitted\n  1 at gates without a name\n  2 at north\n"
    assert answers(sh(f"{GATE} {SEEN} --json", 1, lines(issue(["a"]))).stdout)[0]["gate"] == "north"
    admissions("undo a --gate south")
    admissions("undo a", 1)
    query("DELETE FROM seen WHERE message = 'c'")
    assert json.loads(admissions("count --json").out) == {
        "admitted": 1,
        "gates": [{"gate": "north", "admitted": 1}],
        "twice": 0,
    }
    assert statuses(sh(f"{GATE} {SEEN} --json", stdin=lines(issue(["a"])))) == ["valid"]
    history = answers(admissions("list --history").stdout)
    assert [(each["status"], each["message"], each.get("undone_gate")) for each in history[3:]] == [
        ("undone", "a", "south"),
        ("undone", "c", ""),
        ("valid", "a", None),
    ]
    assert {each["message"] for each in answers(admissions("list").stdout)} == {"a", "b"}
    sh("edhs admissions count --seen gaet.db; test -e gaet.db", 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_of_the_first_release_is_merged_once(sh, issue, admissions, encoding):
    entries = [{"message": "a"}, {"message": "d"}, {"message_base64": "/w=="}]
    export(*(each | {"signer": "office", "first_seen": EARLY} for each in entries), encoding=encoding)
    result = admissions("merge export --gate south", 1)
    assert f"at north and {EARLY} at south: a" in result.out and "2 added" in result.err
    assert "3 known" in admissions("merge export --gate south").err
    assert "1 more got in" in admissions("count").out
    again = answers(sh(f"{GATE} {SEEN} --json", 1, lines(issue(["d", b"\xff"]))).stdout)
    assert [(each["first_seen"], each["gate"]) for each in again] == [(EARLY, "south")] * 2

    admissions("undo d")
    assert "3 known" in admissions("merge export --gate south").err
    sh(f"{GATE} {SEEN}", 0, lines(issue(["d"])))


def test_a_phones_history_is_replayed_in_order(admissions):
    entered = {"message": "d", "first_seen": EARLY, "gate": "west"}
    left = {"status": "undone", "undone_at": LATE, "undone_gate": "west"}
    export(
        entered | {"scan": "1"},
        entered | left | {"scan": "2"},
        entered | {"scan": "3", "first_seen": "2020-05-17T21:00:00+02:00"},
        {"message": "a"} | left | {"scan": "4"},  # It was admitted after this.
    )
    assert json.loads(admissions("merge export --json").out) == {
        "added": 2,
        "undone": 1,
        "known": 1,
        "twice": [],
    }
    assert "4 known" in admissions("merge export").err
    assert query("SELECT message, first_seen = '2020-05-17T19:00:00Z' FROM seen") == [
        ("a", 0),
        ("b", 0),
        ("c", 0),
        ("d", 1),
    ]


def test_another_databases_list_can_be_merged(sh, admissions):
    Path("list").write_bytes(admissions("list").stdout)
    assert "3 known" in admissions("merge list").err
    sh("edhs admissions merge list --seen new.db --create")
    assert sh("edhs admissions list --seen new.db").stdout == Path("list").read_bytes()


@pytest.mark.parametrize(
    "faulty",
    [
        {"message": "e"},
        {"first_seen": EARLY},
        {"message": "e", "first_seen": "yesterday"},
        {"message": 5, "first_seen": EARLY},
        {"message": "e", "first_seen": EARLY, "status": "refused"},
        {"message": "e", "first_seen": EARLY, "gate": "g" * 129},
        {"message": "a", "status": "undone"},
        [],
    ],
    ids=str,
)
def test_a_faulty_export_changes_nothing(admissions, faulty):
    export({"message": "d", "first_seen": EARLY}, faulty)
    assert "export: line 2: " in admissions("merge export", 2).err
    assert admissions("count").out.startswith("3 admitted")


def test_an_export_that_failed_is_named(admissions):
    export()
    assert "export is empty" in admissions("merge export", 2).err


def visit(gate, entered, left=None):
    """A phone's lines for the message x. The times are hours."""
    entry = {"message": "x", "gate": gate, "first_seen": f"2020-05-17T{entered}:00:00Z", "scan": f"{gate} in"}
    undo = {"status": "undone", "undone_at": f"2020-05-17T{left}:00:00Z", "scan": f"{gate} out"}
    return [entry, entry | undo] if left else [entry]


@pytest.mark.parametrize(
    ("entries", "inside"),
    [
        (visit("east", 10) + visit("west", 11, 12), ["east"]),
        (visit("east", 10) + visit("west", 12) + visit("east", 10, 11), ["west"]),
        (visit("east", 10) + visit("west", 12, 13) + visit("east", 10, 11), []),
        (visit("east", 10) + visit("west", 12) + visit("east", 10, 11) + visit("west", 12, 13), []),
    ],
)
def test_an_undo_ends_only_the_visit_that_it_names(sh, admissions, entries, inside):
    export(*entries)
    for status in 1, 0:
        admissions("merge export", status)
        assert [gate for (gate,) in query("SELECT gate FROM seen WHERE message = 'x'")] == inside
    Path("history").write_text(admissions("list --history").out)
    for status in 1, 0:
        sh("edhs admissions merge history --create --seen copy.db", status)
        assert sh("edhs admissions count --seen copy.db").out == admissions("count").out


def test_merging_reports_no_second_entry_that_never_happened(sh, admissions):
    Path("own").write_text(admissions("list").out)
    assert "3 known" in admissions("merge own --gate west").err
    export(*visit("west", 12))
    sh("mv export later")
    export(*visit("east", 10, 11))
    assert "2 added, 1 undone" in admissions("merge later export").err
