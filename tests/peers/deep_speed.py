"""Usage: python3 tests/peers/deep_speed.py EDHS [--fold] [--forged] [BITS...]

Times whole processes of `edhs untruncate` on one thread, on fresh signatures that lack 48, 56 and 64 bits.
The times are CPU time, in libsodium verifications. With --forged the message is wrong, which takes minutes
at 64 bits.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = {40: 400, 48: 400, 56: 200, 64: 50}
FORGED_RUNS = {40: 100, 48: 10, 56: 2, 64: 1}


def libsodium_seconds(edhs: str) -> float:
    report = subprocess.check_output([edhs, "bench", "--json", "--filter", "^verify/ed25519/libsodium$"])
    return float(json.loads(report)["benchmarks"][0]["cpu_time"]) / 1e9


def search_seconds(edhs: str, bits: int, fold: list[str], forged: bool) -> float:
    Path("file").write_bytes(os.urandom(64))
    subprocess.run(
        [edhs, *f"sign -k key.key --bits {bits} file".split(), *fold], check=True, capture_output=True
    )
    if forged:
        Path("file").write_text("another message")
    command = [edhs, *f"untruncate -p key.pub -s file.sig file --max-bits {bits} --threads 1".split(), *fold]
    silent = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    _, status, usage = os.wait4(os.posix_spawn(edhs, command, os.environ, file_actions=silent), 0)
    if os.waitstatus_to_exitcode(status) != int(forged):
        sys.exit(f"wrong verdict: {' '.join(command)}")
    Path("file.sig").unlink()
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= {"--fold", "--forged", *map(str, RUNS)}:
        sys.exit(__doc__)
    edhs, words = os.path.abspath(sys.argv[1]), sys.argv[2:]
    fold, forged = ["--fold"] if "--fold" in words else [], "--forged" in words
    print("bits  runs   mean, ms        mean   deviation     longest")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        subprocess.run([edhs, "keygen", "-o", "key"], check=True, capture_output=True)
        for bits in [int(word) for word in words if word.isdigit()] or [48, 56, 64]:
            unit = libsodium_seconds(edhs)
            runs = [
                search_seconds(edhs, bits, fold, forged)
                for _ in range((FORGED_RUNS if forged else RUNS)[bits])
            ]
            costs = [seconds / unit for seconds in runs]
            mean = statistics.mean(costs)
            print(
                f"{bits:4}{len(runs):6}{mean * unit * 1000:11,.1f}{mean:12,.0f}"
                f"{statistics.pstdev(costs):12,.0f}{max(costs):12,.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
