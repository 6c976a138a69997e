"""Installs the Python package in fresh virtual environments, and runs tests/python in each."""

import os
import re
from pathlib import Path

from conftest import BUILD, ROOT, needs_debian, needs_git, run

VENV = f"{os.environ.get('PYTHON', '/usr/bin/python3')} -m venv venv"
PYTEST = f"EDHS='{BUILD}/edhs' venv/bin/python -B -m pytest -q -p no:cacheprovider '{ROOT}/tests/python'"


@needs_debian
def test_the_wheel_needs_no_other_library():
    wheel = run(f"'{ROOT}/packaging/package' '{BUILD}' wheel").strip()
    assert "manylinux" in wheel
    run(f"{VENV} && venv/bin/pip install --no-compile '{wheel}' pytest && {PYTEST}")

    has_stable_abi = run("venv/bin/python -c 'import sys; print(sys.version_info >= (3, 12))'") == "True\n"
    assert ("-cp312-abi3-" in wheel) == has_stable_abi

    (site,) = Path("venv").resolve().glob("lib/*/site-packages")
    loaded = re.findall(r"(\S+) => (\S+)", run(f"ldd {site}/edhs/_edhs*.so"))
    foreign = {name.partition(".")[0] for name, path in loaded if not path.startswith(str(site))}
    manylinux = {"libc", "libm", "libpthread", "libgcc_s", "libstdc++", "libz"}  # What a wheel may count on.
    assert foreign <= manylinux
    licences = {path.name.removeprefix("LICENSE") for path in site.glob("edhs-*.dist-info/licenses/*")}
    sources = {"libsodium": ".libsodium", "libcrypto": ".openssl", "libgmp": ".gmp", "libsqlite3": ".sqlite3"}
    sources |= {"libqrencode": ".qrencode", "libpng16": ".libpng1.6"}
    assert {sources[path.name.partition("-")[0]] for path in site.glob("edhs.libs/*")} <= licences


@needs_git
def test_pip_installs_from_a_git_url():
    commit = run(f"git -C '{ROOT}' rev-parse HEAD").strip()
    install = f"venv/bin/pip install --no-compile 'git+{ROOT.as_uri()}@{commit}'"
    run(f"""{VENV} && '{ROOT}/src/front/python/pip-like' '{BUILD}' "$PWD" {install}""")
    run(f"venv/bin/pip install --no-compile pytest && {PYTEST}")
