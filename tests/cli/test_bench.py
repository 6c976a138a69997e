"""`edhs bench`. No test depends on a speed: the old reports here are off by factors of a million."""

import json
from pathlib import Path

import pytest

REFERENCE = "verify/ed25519/libsodium"
ROW = "halve/ed25519/auto"


def report(times, **context):
    rows = [{"name": name, "real_time": time, "time_unit": "ns"} for name, time in times.items()]
    return json.dumps({"context": context, "benchmarks": rows}, indent=1)


def test_json_is_google_benchmarks_and_can_be_compared_with(sh):
    result = sh(f"EDHS_BACKEND=portable edhs bench --json --filter '^{ROW}$' | tee old.json")
    document = json.loads(result.out)
    assert result.err == ""
    assert document["context"]["backend"] == "portable"
    assert {"caches", "cpu", "date", "num_cpus"} <= set(document["context"])
    [row] = document["benchmarks"]
    assert (row["name"], row["run_type"], row["time_unit"], row["threads"]) == (ROW, "iteration", "ns", 1)
    assert row["iterations"] >= 1024
    assert row["real_time"] > 0
    assert row["cpu_time"] > 0

    table = sh(f"EDHS_BACKEND=portable edhs bench --filter {ROW} --compare - --tolerance 1000000% <old.json")
    assert table.out.splitlines()[-1].startswith(ROW)
    assert table.out.endswith("%\n")
    assert table.err == ""


def test_a_slower_row_exits_1_however_the_old_report_was_saved(sh):
    text = report({REFERENCE: 1e6, ROW: 1e-2}, backend="other\x1b[2J")
    Path("old.json").write_text(text, encoding="utf-16", newline="\r\n")
    result = sh(f"edhs bench --filter {ROW} --compare old.json --json", status=1)
    assert json.loads(result.out)["benchmarks"][0]["change_percent"] > 10
    assert f"{ROW} is " in result.err
    assert "past the tolerance of 10.0%" in result.err
    assert r"the back end 'other\x1b[2J'" in result.err


def test_two_saved_reports_are_compared_without_timing(sh):
    Path("old.json").write_text(report({REFERENCE: 100, "a": 10, "b": 10, "gone": 1}, backend="avx2"))
    times = {REFERENCE: 200, "a": 20, "b": 30, "added\x1b[2J": 1}
    Path("new.json").write_text(report(times, backend="ifma", cpu="Elsewhere"))

    table = sh("edhs bench --compare old.json new.json", status=1)
    assert "on Elsewhere, back end ifma; libsodium verifies in 200 ns" in table.out
    rows = {line.split()[0]: line.split()[4:] for line in table.out.splitlines()[4:]}
    assert rows == {"a": ["+0.0%"], "b": ["+50.0%", "SLOWER"], r"added\x1b[2J": ["new"]}
    assert "b is 50.0% slower" in table.err
    assert "the row 'gone'" in table.err
    assert "the back end 'avx2'" in table.err

    sh("edhs bench --compare old.json new.json --tolerance 50 --filter '^[ab]'")
    document = json.loads(sh("edhs bench --compare old.json - --filter '^a$' --json <new.json").out)
    assert document["context"] == {"backend": "ifma", "cpu": "Elsewhere", "libsodium_time": 200}
    assert [(row["real_time"], row["change_percent"]) for row in document["benchmarks"]] == [(20, 0)]


def test_a_row_that_was_asked_for_and_is_missing_fails(sh):
    Path("old.json").write_text(report({REFERENCE: 100, "a": 10, "ab": 10, ROW: 1e9}))
    Path("some.json").write_text(report({REFERENCE: 100, "a": 10}))
    Path("none.json").write_text(report({REFERENCE: 100, "other": 10}))
    assert "lacks the row 'ab'" in sh("edhs bench --compare old.json some.json", 1).err
    assert ROW not in sh("edhs bench --compare old.json some.json --filter '^a'", 1).err
    sh("edhs bench --compare old.json some.json --filter '^a$'")
    assert "none of the selected rows" in sh("edhs bench --compare old.json none.json", 2).err
    assert "lacks the row 'ab'" in sh(f"edhs bench --compare old.json --filter '^(ab|{ROW})$'", 1).err


def test_list_and_filter(sh):
    names = sh("edhs bench --list").out.split()
    halvings = ["auto", "heea", "lagrange", "division", "hgcd"]
    expected = [f"halve/{curve}/{name}" for curve in ("ed25519", "ed448") for name in halvings]
    expected += [f"invert/p25519/{name}" for name in ("eea", "bingcd", "safegcd", "fermat")]
    assert {"sign/ed25519", "verify/ed448/auto", REFERENCE, *expected} <= set(names)
    chosen = sh(r"edhs bench --list --filter 'hgcd-\d|^sign'").out.split()
    assert chosen == ["sign/ed25519", "halve/ed25519/hgcd-1", "halve/ed25519/hgcd-2"]


def test_halving_statistics_are_near_the_papers(sh):
    lines = sh("edhs bench --halving-stats 2000").out.splitlines()
    means = {line.split()[0]: line.split()[1::2] for line in lines[1:]}
    for name, figures in (
        ("ed25519/heea", [95.16, 125.85, 123.80]),
        ("ed448/lagrange", [168.91, 222.37, 221.36]),
    ):
        assert [float(mean) for mean in means[name][:3]] == pytest.approx(figures, abs=0.6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--filter '('", "no regular expression"),
        ("--filter nothing", "no row matches"),
        ("--tolerance 5", "add --compare"),
        ("--compare old.json --tolerance=-5", "not a percentage"),
        ("--compare old.json --tolerance 1.2.3", "not a percentage"),
        ("--compare missing.json", "missing.json"),
        ("--compare /dev/zero", "limit"),
        ("new.json", "add --compare"),
        ("--compare - -", "both reports are stdin"),
        ("--compare old.json new.json third.json", "third.json"),
        ("--list --json", "times nothing"),
        ("--halving-stats 5 --filter heea", "no other option"),
    ],
)
def test_bad_usage(sh, arguments, message):
    result = sh(f"edhs bench {arguments}", status=2)
    assert message in result.err
    assert result.out == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "empty"),
        ("\nrow   ns each", "line 2 is not JSON"),
        (report({ROW: 1})[:-5], "cut short"),
        ("[" * 1000, "nests"),
        ("[1e999]", "too large"),
        ("[]", 'no "benchmarks"'),
        ('{"benchmarks": [3]}', "no name"),
        (report({ROW: 1}), f"no row {REFERENCE}"),
        (report({REFERENCE: 0}), "not a positive time"),
        (report({REFERENCE: "1"}), "not a positive time"),
        (report({REFERENCE: 1}).replace("ns", "h"), "time_unit"),
        (report({REFERENCE: 1, "other": 1}), "none of the selected rows"),
    ],
    ids=range(12),
)
def test_a_bad_old_report_is_refused_before_any_timing(sh, text, message):
    Path("old.json").write_text(text)
    result = sh(f"edhs bench --filter {ROW} --compare old.json", status=2)
    assert "old.json" in result.err
    assert message in result.err
    assert result.out == ""
