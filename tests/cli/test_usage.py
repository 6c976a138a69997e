"""What holds for the command line as a whole."""

import re
from itertools import pairwise

import pytest


def test_version(sh):
    assert sh("edhs --version").out.startswith("edhs 0.")


def test_a_command_is_needed(sh):
    assert "--help" in sh("edhs", 2).err
    assert "frobnicate" in sh("edhs frobnicate", 2).err


def test_an_unknown_back_end_is_an_error(sh):
    assert "portable, adx, avx2" in sh("EDHS_BACKEND=sse edhs --version", 2).err


def test_a_failed_write_is_an_error(sh):
    assert "No space left" in sh("edhs --help > /dev/full", 2).err


def test_a_group_needs_one_of_its_commands(sh):
    assert "edhs key --help" in sh("edhs key", 2).err
    assert "frobnicate" in sh("edhs key frobnicate", 2).err


def test_no_argument_is_ignored(sh):
    for words in "vectors extra", "vectors --extra", "vectors --count 1 --count 2", "--extra vectors":
        assert sh(f"edhs {words}", 2).out == ""


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("vectors --cou 1", "no option '--cou'"),
        ("vectors -z", "no option '-z'"),
        ("vectors --count", "--count needs a value"),
        ("verify -qp", "-p needs a value"),
        ("verify --json=false", "--json takes no value"),
        ("sign -o a --output b", "--output may be given only once"),
        ("vectors -- --count", "'--count' was not expected"),
        ("truncate f.sig", "--bits is required"),
    ],
)
def test_a_faulty_command_line_is_named(sh, words, cause):
    assert cause in sh(f"edhs {words}", 2).err


def test_options_may_be_joined_and_may_follow_files(sh):
    sh("edhs keygen -ok; echo text > f; edhs sign f --key=k.key")
    assert sh("POSIXLY_CORRECT=1 edhs verify f -qpk.pub").out == ""


@pytest.mark.parametrize(
    "name", ["[a,b]", "[]", "{}", "%%", "++", "a=", "a b", '"a"', "verify", "-1", "--json"]
)
def test_a_file_name_arrives_as_it_is(sh, name):
    sh(f"edhs keygen -o k; echo one > first; echo two > './{name}'; edhs sign -k k.key first -- '{name}'")
    sh(f"mv './{name}.sig' moved; edhs verify -p k.pub -s moved -- '{name}'")
    sh(f"mv moved './{name}'; echo two | edhs verify -p k.pub -s './{name}'")


def test_an_empty_value_does_not_take_the_next_word(sh):
    assert "not ''" in sh("edhs vectors --count= --seed=1", 2).err


@pytest.mark.parametrize(
    "words", ["verify -p k.pub f -hash sha256", "verify -p k.pub *", "verify -hx", "--version f"]
)
def test_asking_for_help_among_other_words_is_no_success(sh, words):
    result = sh(f"edhs keygen -o k; touch -- f -hotfix --help; edhs {words}", 2)
    assert result.out == "" and "--help" in result.err


def test_help_keeps_its_layout(sh):
    for command in "edhs", "edhs key", "edhs sign", "edhs key convert":
        prose, examples = sh(f"{command} --help").out.split("\nExample")
        assert prose.splitlines()[1].startswith(f"Usage: {command} ")
        assert max(map(len, prose.splitlines())) <= 100
        assert all(line.startswith("  ") for line in examples.split("\n\n")[0].splitlines()[1:])


def test_the_main_help_goes_by_task(sh):
    headings = re.findall(r"^(\w.*):$", sh("edhs --help").out, re.MULTILINE)
    assert headings[:2] == ["Options", "Sign and verify"] and headings[-2:] == ["The FPGA board", "Example"]


def test_prose_in_help_fills_its_lines(sh):
    for command in "bench", "batch-pack", "batch-verify", "batch-unpack":
        prose = sh(f"edhs {command} --help").out.split("\n\nExample")[0].split("\n\n")[-1].splitlines()
        assert all(len(line) + len(after.split()[0]) >= 100 for line, after in pairwise(prose))


def test_running_out_of_memory_is_an_error(sh):
    sh("edhs keygen -o k --scheme ed448")
    if sh("ulimit -v 100000; edhs --version || true").out == "":
        pytest.skip("this build cannot start under a limit on its address space")
    assert "out of memory" in sh("ulimit -v 100000; edhs sign -k k.key < /dev/zero", 2).err
