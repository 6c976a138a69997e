#!/usr/bin/env python3
"""Times `edhs batch-verify` as a whole process, beside libsodium.

Usage: tests/peers/list_speed.py PATH/TO/edhs [FOLDER]

The lists (400 MB) are written to FOLDER and kept for the next run, or else to a temporary folder. Each
figure is the median of a few runs that take turns, so that a busy moment favours none. It needs GNU time.
"""

import ctypes
import ctypes.util
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RECORDS = 100_000
ROUNDS = 5


def write_lists(short: Path, long: Path) -> None:
    """RECORDS records of 64-byte messages under distinct keys, and the same ten times over."""
    sodium = ctypes.CDLL(ctypes.util.find_library("sodium"))
    if sodium.sodium_init() < 0:
        sys.exit("libsodium did not start")
    public, secret, signature = (ctypes.create_string_buffer(size) for size in (32, 64, 64))
    lines = []
    for number in range(RECORDS):
        sodium.crypto_sign_seed_keypair(public, secret, number.to_bytes(32, "little"))
        message = public.raw * 2
        sodium.crypto_sign_detached(signature, None, message, ctypes.c_ulonglong(len(message)), secret)
        fields = {"public_key": public.raw, "signature": signature.raw, "message_hex": message}
        lines.append(
            json.dumps({"id": str(number)} | {name: raw.hex() for name, raw in fields.items()}) + "\n"
        )
    short.write_text("".join(lines))
    with long.open("w") as file:
        for _ in range(10):
            file.writelines(lines)


def seconds(*commands: list[str]) -> float:
    """The wall time of commands that run side by side. All must succeed."""
    start = time.perf_counter()
    running = [
        subprocess.Popen(each, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for each in commands
    ]
    if any([process.wait() for process in running]):
        sys.exit(f"failed: {commands}")
    return time.perf_counter() - start


def libsodium_seconds(edhs: str) -> float:
    """What libsodium needs for RECORDS verifications, with nothing to parse."""
    report = subprocess.check_output([edhs, "bench", "--json", "--filter", "^verify/ed25519/libsodium$"])
    return float(json.loads(report)["benchmarks"][0]["real_time"]) * RECORDS / 1e9


def measure(edhs: str, folder: Path) -> None:
    short, long, peak = folder / "short.jsonl", folder / "long.jsonl", folder / "peak"
    if not long.exists():
        write_lists(short, long)

    def verify(path: Path, threads: int, *flags: str) -> list[str]:
        return [edhs, "batch-verify", str(path), "--json", "--threads", str(threads), *flags]

    rounds = [
        (
            libsodium_seconds(edhs),
            seconds(verify(short, 1)),
            seconds(["sh", "-c", 'cat "$0" | "$@"', str(short), *verify(Path("-"), 1)]),
            seconds(verify(short, 2)),
            seconds(verify(short, 1), verify(short, 1)) / 2,
            seconds(["time", "-f", "%M", "-o", str(peak), *verify(long, 2)]),
        )
        for _ in range(ROUNDS)
    ]
    sodium, one, piped, two, processes, million = (
        statistics.median(column) for column in zip(*rounds, strict=True)
    )

    for name, spent in [
        ("libsodium", sodium),
        ("one thread", one),
        ("one thread, from a pipe", piped),
        ("two threads", two),
        ("two processes", processes),
    ]:
        print(f"{name:<24}{spent / RECORDS * 1e6:7.2f} µs a record {sodium / spent:6.1f}× libsodium")
    megabytes = int(peak.read_text()) * 1024 / 1e6
    print(
        f"a million on two threads: {million / two:.1f} times as long as {RECORDS:,}, in {megabytes:.0f} MB"
    )


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        measure(sys.argv[1], Path(sys.argv[2] if len(sys.argv) == 3 else temporary))


if __name__ == "__main__":
    main()
