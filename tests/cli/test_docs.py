"""The docs' examples run and print what the docs say, links lead somewhere, and each --help has an example.

A page's `sh` blocks run in order, as one script. An `output` block is all that the `sh` block before it
prints, on stdout and stderr. In it, `...` stands for any text within a line, or alone on its line for any
lines.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("rtl/docs/*.md"))]
PAGES += ROOT.glob("rtl/README.md")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def examples_of(text):
    """[script, output or None] for each `sh` block. Those that call ./dev would run these tests again."""
    examples = []
    for language, body in BLOCK.findall(text):
        if language == "sh":
            examples.append([body, None])
        elif language == "output":
            assert examples and examples[-1][1] is None, f"no command prints this:\n{body}"
            examples[-1][1] = body
    return [example for example in examples if "./dev" not in example[0]]


def pattern_of(output):
    return "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.rstrip().split("..."))) + r" *\n"
        for line in output.splitlines()
    )


def run_examples(sh, text):
    examples = examples_of(text)
    blocks = [
        script if output is None else f"{{\n{script}}} >{Path.cwd()}/.output{i} 2>&1\n"
        for i, (script, output) in enumerate(examples)
    ]
    Path(".examples").write_text("".join(blocks))
    sh("BASH_XTRACEFD=9 bash -ex .examples 9>&2 || { tail .output* 2>/dev/null; exit 1; }")
    for i, (script, output) in enumerate(examples):
        if output is not None:
            printed = Path(f".output{i}").read_text(errors="replace").removesuffix("\n") + "\n"
            assert re.fullmatch(pattern_of(output), printed), f"{script}printed:\n{printed}and not:\n{output}"


def anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_links(page):
    prose = BLOCK.sub("", page.read_text())
    dead = []
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", re.sub(r"`[^`\n]*`", "", prose)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            dead.append(f"{path}#{anchor}".rstrip("#"))
    paths = re.findall(r"`((?:src|tests|include|tables|docs)/[\w./*-]*)", prose)
    return dead + [path for path in paths if not any(ROOT.glob(path.rstrip("/")))]


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page.read_text())], ids=name_of)
def test_the_examples_run_and_print_what_the_page_says(sh, page):
    run_examples(sh, page.read_text())


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_paths_lead_somewhere(page):
    assert dead_links(page) == []


def test_the_pages_that_the_code_names_are_there():
    sources = [path for top in ("include", "src", "tables") for path in (ROOT / top).rglob("*.[ch]pp")]
    for path in sources:
        pages = re.findall(r"(?:rtl/)?docs/\w+\.md", path.read_text())
        assert [page for page in pages if not (ROOT / page).exists()] == [], path


def test_the_checks_can_fail(sh):
    example = "```sh\necho one; echo two >&2; echo three\n```\n\n```output\n{}\n```\n"
    for output in "one\ntwo\nthree", "o...\n...":
        run_examples(sh, example.format(output))
    for output in "one\ntwo", "one...three", "...\nfour":
        with pytest.raises(AssertionError, match="and not"):
            run_examples(sh, example.format(output))
    with pytest.raises(AssertionError):
        run_examples(sh, "```sh\nfalse\necho one\n```\n```output\none\n```\n")
    Path("page.md").write_text(
        "# The `C` API\n[a](#the-c-api) [b](page.md#no) [c](no.md) `src/no.cpp` `src/front/cli`"
    )
    assert dead_links(Path("page.md")) == ["page.md#no", "no.md", "src/no.cpp"]


def test_every_help_has_an_example_with_real_options(sh):
    helps, commands = {}, ["edhs"]
    for command in commands:
        helps[command] = sh(f"{command} --help").out
        listed = helps[command].partition("\nExample")[0] if "[SUBCOMMAND]" in helps[command] else ""
        commands += [f"{command} {name}" for name in re.findall(r"^  ([a-z]\S*)", listed, re.MULTILINE)]
    assert {"edhs verify", "edhs key show", "edhs replay"} <= set(commands)

    for command, text in helps.items():
        examples = re.search(r"^Examples?:\n((?: .*\n?)+)", text, re.MULTILINE)
        assert examples and command in examples[1], command
        for call in re.findall(r"\bedhs [^|&;#)\n]*", examples[1]):
            called = max((name for name in helps if call.startswith(name)), key=len)
            options = re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", helps[called].partition("\nExample")[0])
            assert set(re.findall(r"(?<= )--?[a-zA-Z][\w-]*", call)) <= set(options), call
