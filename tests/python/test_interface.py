"""The stubs and the page say what the module does."""

import ast
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import edhs

PAGE = Path(__file__).resolve().parents[2] / "docs/python.md"
STUBS = ast.parse(Path(edhs.__file__).with_name("_edhs.pyi").read_text())


def parameters_of(function):
    """The names, the keyword-only ones, and each default that is written."""
    arguments = function.args
    names = [argument.arg for argument in arguments.posonlyargs + arguments.args]
    defaults = dict(zip(reversed(names), reversed(arguments.defaults), strict=False))
    keywords = [argument.arg for argument in arguments.kwonlyargs]
    defaults |= dict(zip(keywords, arguments.kw_defaults, strict=True))
    return names, keywords, {name: ast.literal_eval(value) for name, value in defaults.items() if value}


def compare(scope, body):
    stubs = {}
    for node in body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name != "_Stream":
            stubs.setdefault(node.name, node)
    assert {name for name in vars(scope) if name[0] != "_"} - {"kind"} == {
        name for name in stubs if name[0] != "_"
    }
    for name, node in stubs.items():
        real = getattr(scope, name)
        if isinstance(node, ast.ClassDef):
            compare(real, node.body)
        elif not isinstance(real, property):
            signature = ast.parse(f"def {real.__doc__.splitlines()[0]}: ...").body[0]
            assert parameters_of(signature) == parameters_of(node), name


def test_the_stubs_have_every_name_parameter_and_default():
    assert Path(edhs.__file__).with_name("py.typed").exists()
    compare(edhs, STUBS.body)


def test_the_version_is_the_tools(sh):
    assert sh("edhs --version").out.split()[1] == edhs.__version__ == metadata.version("edhs")


def test_the_pages_examples_print_what_their_comments_say(tmp_path):
    script = "".join(re.findall(r"^```python\n(.*?)^```$", PAGE.read_text(), re.DOTALL | re.MULTILINE))
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.splitlines() == re.findall(r"print\(.*\)  # (.*)", script) != []
