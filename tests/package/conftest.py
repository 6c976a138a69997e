"""What users get outside the checkout: the installed files, the packages, and a clone.

$EDHS_BUILD names a finished Release build. Tests with a clone see what is committed, not the working tree.
"""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EDHS_BUILD", ROOT / "build")).resolve()

slow = pytest.mark.skipif(not os.environ.get("EDHS_SLOW_TESTS"), reason="`./dev test slow` runs it")
needs_git = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
needs_debian = pytest.mark.skipif(not Path("/etc/debian_version").exists(), reason="this is not Debian")
needs_page = pytest.mark.skipif(not (ROOT / "build/web").exists(), reason="`./dev web` has not been run")


def run(script, shell=("bash", "-e", "-o", "pipefail")):
    result = subprocess.run([*shell, "-c", script], capture_output=True, text=True, timeout=3600)
    assert result.returncode == 0, f"$ {script}\n{result.stdout}{result.stderr}"
    return result.stdout


@pytest.fixture(autouse=True)
def outside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
