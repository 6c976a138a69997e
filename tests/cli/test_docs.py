"""The examples in the docs run, and each --help has one."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("rtl/docs/*.md"))]
PAGES += ROOT.glob("rtl/README.md")


def script_of(page):
    """The page's `sh` blocks, but for those that call ./dev, which would run these tests again."""
    blocks = re.findall(r"^```sh\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)
    return "".join(block for block in blocks if "./dev" not in block)


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if script_of(page)], ids=name_of)
def test_the_examples_run(sh, page):
    Path(".examples").write_text(script_of(page))
    sh("bash -ex .examples")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_help_has_an_example_with_real_options(sh):
    helps, commands = {}, ["edhs"]
    for command in commands:
        helps[command] = sh(f"{command} --help").out
        listed = helps[command].lower().partition("\nsubcommands:\n")[2].partition("\n\n")[0]
        commands += [f"{command} {name}" for name in re.findall(r"^  (\S+)", listed, re.MULTILINE)]
    assert {"edhs verify", "edhs key show", "edhs replay"} <= set(commands)

    for command, text in helps.items():
        examples = re.search(r"^Examples?:\n((?: .*\n?)+)", text, re.MULTILINE)
        assert examples and command in examples[1], command
        for call in re.findall(r"\bedhs [^|&;#)\n]*", examples[1]):
            called = max((name for name in helps if call.startswith(name)), key=len)
            options = re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", helps[called].partition("\nExample")[0])
            assert set(re.findall(r"(?<= )--?[a-zA-Z][\w-]*", call)) <= set(options), call
