"""What users get outside the checkout: the installed files, the packages, and a clone.

$EDHS_BUILD names a finished Release build. EDHS_SLOW_TESTS=1 adds the tests that fetch sources or compile
the tool again. Those with a clone see what is committed, not the working tree.
"""

import ctypes
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EDHS_BUILD", ROOT / "build")).resolve()
EXAMPLES = dict(re.findall(r"^```(\w+)\n(.*?)^```$", (ROOT / "docs/library.md").read_text(), re.S | re.M))
TOUR = """
    edhs keygen -o alice && echo text > file && edhs sign -k alice.key file && edhs verify -p alice.pub file
    edhs truncate file.sig --bits 32 > short && edhs untruncate -p alice.pub -s short file | cmp - file.sig
    edhs pack -k alice.key file --qr code.png && test -s code.png
    edhs keygen -o bob --scheme p256 && edhs sign -k bob.key < file > bob.sig
    edhs verify -p bob.pub -s bob.sig file
"""

slow = pytest.mark.skipif(not os.environ.get("EDHS_SLOW_TESTS"), reason="set EDHS_SLOW_TESTS=1 to run it")
needs_git = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
needs_debian = pytest.mark.skipif(not Path("/etc/debian_version").exists(), reason="this is not Debian")


def run(script, shell=("bash", "-e", "-o", "pipefail")):
    result = subprocess.run([*shell, "-c", script], capture_output=True, text=True, timeout=1800)
    assert result.returncode == 0, f"$ {script}\n{result.stdout}{result.stderr}"
    return result.stdout


@pytest.fixture(autouse=True)
def outside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("example.cpp").write_text(EXAMPLES["cpp"])
    Path("example.c").write_text(EXAMPLES["c"])


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed and then moved, so that no file can rely on its own path."""
    folder = tmp_path_factory.mktemp("installed")
    run(f"cmake --install '{BUILD}' --prefix {folder}/first && mv {folder}/first {folder}/moved")
    return folder / "moved"


def build_consumer(finding, options=""):
    """Builds and runs the examples of docs/library.md, with `finding` in place of find_package."""
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(consumer C CXX)\n"
        + re.sub(r"find_package.*", finding, EXAMPLES["cmake"])
        + "add_executable(example_c example.c)\ntarget_link_libraries(example_c PRIVATE edhs::c)\n"
    )
    run(f"cmake -B build -G Ninja {options} && cmake --build build")
    assert run("build/example && build/example_c") == "valid\ninvalid\nvalid\n"


def test_the_installed_tool_works(prefix):
    run(f"PATH={prefix}/bin:$PATH\n{TOUR}")


def test_find_package(prefix):
    build_consumer(r"\g<0>", f"-DCMAKE_PREFIX_PATH={prefix}")


def test_pkg_config(prefix):
    (pc,) = prefix.rglob("edhs.pc")
    flags = run(f"PKG_CONFIG_PATH={pc.parent} pkg-config --cflags --libs edhs").strip()
    assert run(f"cc -std=c99 -Wall -Wextra -pedantic -Werror example.c {flags} && ./a.out") == "valid\n"


def test_the_shared_library_exports_the_c_api_alone(prefix):
    (library,) = prefix.rglob("libedhs_c.so.0")
    declared = set(re.findall(r"(edhs_\w+)\(", (prefix / "include/edhs/edhs.h").read_text()))
    exported = run(f"nm -D --defined-only --without-symbol-versions --format=just-symbols {library}").split()
    assert set(exported) - {"EDHS_0"} == declared
    assert ctypes.CDLL(library).edhs_verify(None, 0) == 2


def test_the_manual_page_has_every_option_of_a_help(prefix):
    page = prefix / "share/man/man1/edhs.1"
    assert run(f"mandoc -T lint -W error {page}") == ""
    text = re.sub(".\b", "", run(f"mandoc -T ascii {page}"))
    for command in "sign", "key convert", "replay":
        section = re.search(rf"^   {command}\n(.*?)^ {{0,3}}\S", text, re.S | re.M)[1]
        options = set(re.findall(r"--[a-z][\w-]*", run(f"{prefix}/bin/edhs {command} --help")))
        assert options - set(re.findall(r"--[a-z][\w-]*", section)) == {"--help"}


def complete_in_bash(prefix, line):
    words = " ".join(f"'{word}'" for word in line.split(" "))
    script = f"""source {prefix}/share/bash-completion/completions/edhs
        COMP_WORDS=({words}) COMP_CWORD={line.count(" ")}
        compopt() {{ compgen -f -- "${{COMP_WORDS[-1]}}"; }}
        _edhs && echo "${{COMPREPLY[@]}}" """
    return run(script, ["bash"]).split()


def complete_in_fish(prefix, line):
    script = f"source {prefix}/share/fish/vendor_completions.d/edhs.fish; complete -C '{line}'"
    return [match.split("\t")[0] for match in run(script, ["fish", "--no-config"]).splitlines()]


def complete_in_zsh(prefix, line):
    """zsh completes only at a terminal: type the line and a tab there, and have it print the word."""
    Path(
        "setup"
    ).write_text(f"""fpath=({prefix}/share/zsh/site-functions $fpath); autoload compinit; compinit -uD
        edhs() {{ print -r -- $@[-1] > word; exit }}""")
    run(
        f"""zmodload zsh/zpty; zpty z zsh -fi; zpty -w z 'source ./setup'; zpty -w z $'{line}\\t'
        zpty -r z > /dev/null; true""",
        ["zsh", "-f"],
    )
    return Path("word").read_text().split()


@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_zsh, complete_in_fish])
@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("edhs untr", "untruncate"),
        ("edhs key conv", "convert"),
        ("edhs key convert file --form", "--format"),
        ("edhs verify sign --policy zip", "zip215"),
        ("edhs verify -p example.cp", "example.cpp"),
        ("edhs sign example.cp", "example.cpp"),
    ],
)
def test_completion(prefix, complete, line, word):
    assert complete(prefix, line) == [word]


@needs_debian
def test_the_deb():
    deb = run(f"'{ROOT}/src/install/package' '{BUILD}' deb").strip()
    assert "libsodium" in run(f"dpkg-deb --field '{deb}' Depends")
    assert "Inst edhs" in run(f"apt-get install --simulate --reinstall '{deb}'")
    run(f"dpkg-deb --extract '{deb}' root && PATH=$PWD/root/usr/bin:$PATH\n{TOUR}")
    for path in "man/man1/edhs.1.gz", "doc/edhs/copyright", "zsh/vendor-completions/_edhs":
        assert Path("root/usr/share", path).is_file()


@needs_git
def test_fetch_content_from_a_git_url():
    commit = run(f"git -C '{ROOT}' rev-parse HEAD").strip()
    build_consumer(
        "include(FetchContent)\n"
        f'FetchContent_Declare(edhs GIT_REPOSITORY "{ROOT.as_uri()}" GIT_TAG {commit})\n'
        "FetchContent_MakeAvailable(edhs)",
        "-DCMAKE_UNITY_BUILD=ON",
    )


@slow
@needs_debian
def test_the_tarball():
    tarball = run(f"'{ROOT}/src/install/package' '{BUILD}' tarball").strip()
    run(f"mkdir root && tar -xf '{tarball}' -C root --strip-components 1 && PATH=$PWD/root/bin:$PATH\n{TOUR}")
    assert "NEEDED" not in run("readelf --dynamic root/bin/edhs")
    for library in "gmp", "qrencode", "glibc", "libsodium", "openssl":
        assert f"{library}=" in Path("root/NOTICE").read_text()
        assert Path(f"root/licenses/{library}.txt").is_file()


@slow
@needs_git
def test_a_clone_builds_and_installs():
    run(f"git clone {ROOT.as_uri()} clone && cd clone && cmake -B build -G Ninja && cmake --build build")
    run(f"cmake --install clone/build --prefix root && rm -rf clone && PATH=$PWD/root/bin:$PATH\n{TOUR}")
