"""The installed tool and library, the .deb and the tarball, and builds from a clone."""

import ctypes
import re
from pathlib import Path

import pytest
from conftest import BUILD, ROOT, needs_debian, needs_git, needs_page, run, slow

PAGE = (ROOT / "docs/library.md").read_text()
EXAMPLES = dict(re.findall(r"^```(\w+)\n(.*?)^```$", PAGE, re.S | re.M))
LOADERS = {"ld-linux-x86-64", "ld-linux-aarch64"}
TOUR = """
    edhs keygen -o alice --force
    echo text > file
    edhs sign -k alice.key file
    edhs verify -p alice.pub file
    edhs truncate file.sig --bits 32 > short
    edhs untruncate -p alice.pub -s short file | cmp - file.sig
    edhs pack -k alice.key file --qr code.png
    test -s code.png
    edhs pack -k alice.key file | edhs batch-unpack -p alice.pub --seen gate.db --create --accept text
    test -s gate.db
    edhs keygen -o bob --scheme p256
    edhs sign -k bob.key < file > bob.sig
    edhs verify -p bob.pub -s bob.sig file
"""
# The server finds the page from where it is installed. Its first line is the stewards' link.
SERVE = """
    coproc edhs-gate -p alice.pub --seen gate.db --accept text --listen 127.0.0.1:0
    trap "kill $COPROC_PID" EXIT
    read -r link <&"${COPROC[0]}"
    curl -fsS "${link%#*}" | grep -i '<!doctype html>'
    curl -fsS "${link%#*}edhs.wasm" -o module
    curl -fsS "${link%#*}admitted" -H "Authorization: Bearer ${link#*=}" | grep '"text'
"""
CORE_EXAMPLE = """
    #include <edhs/batch.hpp>
    #include <edhs/payload.hpp>
    int main() {
        const std::uint8_t identity[64] = {1};
        const edhs::PublicKey key(edhs::Scheme::ed25519, {identity, 32});
        const std::vector<edhs::BatchEntry> entries(100, {key, identity, {}});
        return edhs::verify_batch(entries, {edhs::Policy::zip215}).back() != edhs::Verdict::valid ||
               edhs::unpack({&key, 1}, identity).verdict != edhs::Verdict::key_small_order;
    }
"""


@pytest.fixture(autouse=True)
def examples(outside):
    run(f"'{BUILD}/edhs' keygen -o alice && echo text > report && '{BUILD}/edhs' sign -k alice.key report")
    Path("example.cpp").write_text(EXAMPLES["cpp"])
    Path("example.c").write_text(EXAMPLES["c"])


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed and then moved, so that no file can rely on its own path."""
    folder = tmp_path_factory.mktemp("installed")
    run(f"cmake --install '{BUILD}' --prefix {folder}/first && mv {folder}/first {folder}/moved")
    return folder / "moved"


def configure_consumer(finding, options):
    """A project of the examples of docs/library.md, with `finding` in place of find_package."""
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(consumer C CXX)\n"
        + re.sub(r"find_package.*", finding, EXAMPLES["cmake"])
        + "add_executable(example_c example.c)\ntarget_link_libraries(example_c PRIVATE edhs::c)\n"
    )
    run(f"cmake -B build -G Ninja {options}")


def build_consumer():
    run("cmake --build build")
    assert run("build/example && build/example_c") == "valid\ninvalid\nvalid\n"


def test_the_installed_tool_works(prefix):
    run(f"PATH={prefix}/bin:$PATH\n{TOUR}")


def needed(program):
    return set(re.findall(r"NEEDED.*\[([^.]+)", run(f"readelf --dynamic {program}")))


@needs_debian
def test_the_installed_tool_loads_no_library_that_has_an_archive(prefix):
    assert needed(prefix / "bin/edhs") <= {"libc", "libm", "libqrencode", *LOADERS}


def test_the_tool_signs_whatever_providers_the_system_configures(prefix):
    Path("openssl.cnf").write_text(
        "config_diagnostics=1\nopenssl_conf=a\n[a]\nproviders=b\n[b]\ndefault=c\nlegacy=c\n[c]\nactivate=1\n"
    )
    run(f"export OPENSSL_CONF=$PWD/openssl.cnf PATH={prefix}/bin:$PATH\n{TOUR}")


def test_find_package(prefix):
    configure_consumer(r"\g<0>", f"-DCMAKE_PREFIX_PATH={prefix}")
    build_consumer()


def test_the_core_needs_no_other_library(prefix):
    Path("core.cpp").write_text(CORE_EXAMPLE)
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(consumer CXX)\n"
        "find_package(edhs REQUIRED COMPONENTS core)\n"
        "add_executable(core core.cpp)\ntarget_link_libraries(core PRIVATE edhs::core)\n"
    )
    (pc,) = prefix.rglob("edhs-core.pc")
    run(f"""export PKG_CONFIG_LIBDIR={pc.parent}
        cmake -B build -G Ninja -DCMAKE_PREFIX_PATH={prefix}; cmake --build build; build/core
        c++ -std=c++20 core.cpp $(pkg-config --cflags --libs edhs-core) && ./a.out""")
    assert needed("build/core a.out") <= {"libc", "libm", "libgcc_s", "libstdc++", *LOADERS}


def test_the_page_names_every_header_and_function(prefix):
    headers = [path.name for path in prefix.glob("include/edhs/*")]
    assert [header for header in headers if f"{header}`" not in PAGE] == []
    functions = re.findall(r"edhs_(\w+)\(", (prefix / "include/edhs/edhs.h").read_text())
    assert [name for name in functions if f"`{name}`" not in PAGE and not name.endswith("_free")] == []


@slow
def test_each_header_stands_alone(prefix):
    for header in prefix.glob("include/edhs/*"):
        run(f"echo '#include <{header}>' | c++ -std=c++20 -fsyntax-only -I {prefix}/include -xc++ -")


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


@pytest.mark.parametrize("call", ["edhs sign", "edhs key convert", "edhs replay", "edhs-gate"])
def test_the_manual_page_has_every_option_of_a_help(prefix, call):
    program, _, command = call.partition(" ")
    page = prefix / f"share/man/man1/{program}.1"
    assert run(f"mandoc -T lint -W error {page}") == ""
    text = re.sub(".\b", "", run(f"mandoc -T ascii {page}"))
    if command:
        text = re.search(rf"^   {command}\n(.*?)^ {{0,3}}\S", text, re.S | re.M)[1]
    options = set(re.findall(r"--[a-z][\w-]*", run(f"{prefix}/bin/{call} --help")))
    assert options - set(re.findall(r"--[a-z][\w-]*", text)) == {"--help"}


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
@needs_page
def test_the_deb():
    deb = run(f"'{ROOT}/packaging/package' '{BUILD}' deb").strip()
    assert "libssl3" in run(f"dpkg-deb --field '{deb}' Depends")
    assert "Inst edhs" in run(f"apt-get install --simulate --reinstall '{deb}'")
    run(f"dpkg-deb --extract '{deb}' root && PATH=$PWD/root/usr/bin:$PATH\n{TOUR}{SERVE}")
    assert needed("root/usr/bin/edhs") - LOADERS == {"libcrypto", "libc", "libm"}
    for path in "man/man1/edhs.1.gz", "doc/edhs/copyright", "doc/edhs/NOTICE", "zsh/vendor-completions/_edhs":
        assert Path("root/usr/share", path).is_file()


def configure_subproject():
    commit = run(f"git -C '{ROOT}' rev-parse HEAD").strip()
    configure_consumer(
        "include(FetchContent)\n"
        f'FetchContent_Declare(edhs GIT_REPOSITORY "{ROOT.as_uri()}" GIT_TAG {commit})\n'
        "FetchContent_MakeAvailable(edhs)",
        "-DCMAKE_UNITY_BUILD=ON",
    )


@needs_git
def test_a_subproject_gives_its_targets_and_headers():
    configure_subproject()
    run("ninja -C build CMakeFiles/example.dir/Unity/unity_0_cxx.cxx.o")


@slow
@needs_git
def test_a_subproject_builds():
    configure_subproject()
    build_consumer()


@slow
@needs_debian
@needs_page
def test_the_tarball():
    tarball = run(f"'{ROOT}/packaging/package' '{BUILD}' tarball").strip()
    run(f"mkdir root && tar -xf '{tarball}' -C root --strip-components 1")
    run(f"PATH=$PWD/root/bin:$PATH\n{TOUR}{SERVE}")
    assert needed("root/bin/*") == set()
    for library in "gmp", "qrencode", "glibc", "libsodium", "openssl", "sqlite3", "libmicrohttpd":
        assert f"{library}=" in Path("root/NOTICE").read_text()
        assert Path(f"root/licenses/{library}.txt").is_file()


@slow
@needs_git
def test_a_clone_builds_and_installs():
    run(f"git clone {ROOT.as_uri()} clone && cd clone && cmake -B build -G Ninja && cmake --build build")
    run(f"cmake --install clone/build --prefix root && rm -rf clone && PATH=$PWD/root/bin:$PATH\n{TOUR}")
