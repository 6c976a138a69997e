"""Tests of the installed Python package. tests/package/test_python.py runs them in fresh environments."""

import sys
from pathlib import Path

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("", "cli")]

from cli.conftest import sh, vectors  # noqa: E402, F401
