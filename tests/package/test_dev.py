"""./dev on a system without apt."""

import shutil
import subprocess
from pathlib import Path

from conftest import ROOT


def dev_with(programs, *words):
    Path("bin").mkdir()
    for name in "bash", "dirname", "getconf", "sed", *programs:
        Path("bin", name).symlink_to(shutil.which(name))
    environment = {"PATH": str(Path("bin").resolve()), "PKG_CONFIG_LIBDIR": str(Path.cwd())}
    return subprocess.run([ROOT / "dev", *words], env=environment, capture_output=True, text=True)


def test_what_is_missing_is_named_for_homebrew():
    for module in "libsodium", "gmp", "libpng", "sqlite3", "libmicrohttpd":
        Path(f"{module}.pc").write_text("Name: a\nDescription: b\nVersion: 1\n")
    result = dev_with(["c++", "g++", "make", "pkg-config"], "demo")
    assert result.returncode == 1
    assert "Debian calls it: cmake libssl-dev libqrencode-dev\n" in result.stderr
    assert "brew install cmake openssl@3 qrencode\n" in result.stderr


def test_the_help_names_every_command():
    text = "".join(path.read_text() for path in ROOT.glob("dev.d/*.sh"))
    commands = {line[4:].partition("(")[0] for line in text.splitlines() if line.startswith("dev_")}
    listed = {line.split()[0] for line in dev_with([], "--help").stdout.splitlines() if line.startswith("  ")}
    assert commands == listed
