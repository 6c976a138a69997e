"""The tool, C, Python and JavaScript give one answer to each case of cases.py."""

import json
import os
import subprocess
from pathlib import Path

import edhs
import pytest
from cases import CASES, make_files

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("EDHS_BUILD", HERE.parents[1] / "build")).resolve()


@pytest.fixture(scope="module", autouse=True)
def files(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("cases"))
        patch.setenv("PATH", f"{BUILD}{os.pathsep}{os.environ['PATH']}")
        make_files()
        yield


def answer_of(*command):
    result = subprocess.run(command, capture_output=True)
    details = json.loads(result.stdout) if result.stdout.startswith(b"{") else {}
    return ["valid", "invalid", "error"][result.returncode], details


def tool(case):
    words = {
        "verify": ["verify", "-s", case.subject, "message"],
        "untruncate": ["untruncate", "-s", case.subject, "message"],
        "unpack": ["unpack", "--json", case.subject],
        "token": ["batch-verify", "--json", case.subject],
    }[case.task]
    words += ["--policy", case.policy] if case.policy != "default" else []
    words += ["--context", case.context] if case.context is not None else []
    words += ["-r", case.revoked] if case.revoked else []
    return answer_of("edhs", *words, "-p", case.keys)


def words_of(case):
    return case.task, case.keys, case.subject, case.policy, case.context or "", case.revoked or ""


def c(case):
    return answer_of(BUILD / "ask_c", *words_of(case))


def javascript(case):
    return answer_of("node", HERE / "ask.js", *words_of(case))


def python(case):
    subject = Path(case.subject).read_bytes()
    options = {"policy": case.policy, "context": None if case.context is None else case.context.encode()}
    try:
        if case.task == "verify":
            edhs.verify(edhs.PublicKey.load(Path(case.keys)), subject, Path("message"), **options)
            return "valid", {}
        keyring = edhs.Keyring.load(Path(case.keys), revoked=case.revoked and Path(case.revoked))
        if case.task == "untruncate":
            edhs.untruncate(keyring, subject, Path("message"), **options)
            return "valid", {}
        if case.task == "token":
            return "valid", {"signer": edhs.TokenVerifier(keyring).verify(subject).signer}
        scan = edhs.scan(keyring, subject.decode(), **options)
        return "valid", {"message": scan.message.decode(), "signer": scan.signer, "bits": scan.bits}
    except edhs.InvalidSignature:
        return "invalid", {}
    except edhs.Error:
        return "error", {}


@pytest.mark.parametrize("case", CASES, ids=str)
def test_one_answer(case):
    # The module has no tokens, and learns of revoked keys from a JWK Set alone.
    in_javascript = case.task != "token" and not case.revoked
    for front_end in [tool, c, python] + [javascript] * in_javascript:
        status, details = front_end(case)
        given = status, {name: details.get(name) for name in case.details}
        assert given == (case.status, case.details), front_end.__name__
