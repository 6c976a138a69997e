#!/usr/bin/env python3
"""Times `edhs batch-pack` and `edhs batch-unpack` as whole processes on one thread, against libsodium.

Each figure is CPU time, the system's included, and the best of a few rounds in which the rows and libsodium
take turns. The status is 1 if a floor is missed. EDHS_BACKEND chooses the class of CPU, as it does for edhs.
"""

import argparse
import ctypes
import ctypes.util
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

SODIUM = ctypes.CDLL(ctypes.util.find_library("sodium"))
GATE = "batch-unpack -p office.pub -p agency.pub --json"
RING_SCANS = 20_000


@dataclass
class Row:
    name: str
    command: str
    records: int
    expected: str  # What each line of the output holds.
    floor: float
    goal: float
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0


def libsodium_seconds() -> float:
    public, secret, signature = (ctypes.create_string_buffer(size) for size in (32, 64, 64))
    message, size = bytes(64), ctypes.c_ulonglong(64)
    SODIUM.crypto_sign_keypair(public, secret)
    SODIUM.crypto_sign_detached(signature, None, message, size, secret)
    start = time.process_time()
    if any(SODIUM.crypto_sign_verify_detached(signature, message, size, public) for _ in range(1000)):
        sys.exit("libsodium refused its own signature")
    return (time.process_time() - start) / 1000


def write_inputs(edhs: str, images: int, tickets: int, forged: int) -> None:
    """Messages have 70 bytes, and come in no order."""
    chance = random.Random(1)

    def guests(count: int) -> str:
        return "message\n" + "".join(f"gala-2031;{chance.randbytes(30).hex()}\n" for _ in range(count))

    def issue(key: str, count: int) -> list[str]:
        subprocess.run([edhs, "keygen", "-o", key], check=True, capture_output=True)
        command = [edhs, "batch-pack", "-k", f"{key}.key"]
        issued = subprocess.run(command, input=guests(count), check=True, capture_output=True, text=True)
        return [json.loads(line)["payload"] + "\n" for line in issued.stdout.splitlines()]

    scans = issue("office", tickets // 2) + issue("agency", tickets - tickets // 2)
    chance.shuffle(scans)
    Path("valid").write_text("".join(scans))
    Path("forged").write_text("".join(issue("eve", forged)))
    Path("guests.csv").write_text(guests(images))

    # The signer's key comes last in the ring, and P-256's first.
    Path("honest").write_text("".join(issue("signer", RING_SCANS)))
    for number, scheme in enumerate(["p256"] + ["ed25519"] * 298):
        subprocess.run(
            [edhs, "keygen", "-o", f"other{number}", "--scheme", scheme], check=True, capture_output=True
        )
    ring = [f"other{number}.pub" for number in range(299)] + ["signer.pub"]
    Path("ring").write_text("".join(Path(name).read_text() for name in ring))


def measure(edhs: str, row: Row, number: int) -> None:
    # A child's peak memory would start at this process's, were it not for the small program between them.
    command = ["/usr/bin/time", "-qo", "peak", "-f", "%M", edhs, *row.command.format(number).split()]
    with open("output", "w") as output:
        child = subprocess.Popen([*command, "--threads", "1"], stdout=output, stderr=subprocess.DEVNULL)
        usage = os.wait4(child.pid, 0)[2]
    with open("output") as output:
        if sum(row.expected in line for line in output) != row.records:
            sys.exit(f"wrong answers from: edhs {row.command}")
    row.seconds.append((usage.ru_utime + usage.ru_stime) / row.records)
    row.megabytes = int(Path("peak").read_text()) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edhs", type=os.path.abspath)
    parser.add_argument("--images", type=int, default=2000)
    parser.add_argument("--tickets", type=int, default=50_000)
    parser.add_argument("--forged", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    has_ifma = "avx512ifma" in Path("/proc/cpuinfo").read_text()
    slack = 1 if has_ifma and (os.environ.get("EDHS_BACKEND") or "ifma") == "ifma" else 2
    pack, valid = "batch-pack -k office.key guests.csv --qr-dir images{}", f"{GATE} valid"
    rows = [
        Row("batch-pack, PNG images", pack, args.images, '.png"', 20, 8),
        Row("batch-unpack", valid, args.tickets, '"valid"', 0.5 * slack, 0.15 * slack),
        Row(
            "batch-unpack --seen",
            valid + " --seen {}.db --create --accept gala",
            args.tickets,
            '"valid"',
            1.5 * slack,
            0.5 * slack,
        ),
        Row(
            "batch-unpack, forged",
            f"{GATE} forged --max-bits 48",
            args.forged,
            '"invalid"',
            1000 * slack,
            300 * slack,
        ),
    ]
    one_key, ring = (
        Row(keys, f"batch-unpack -p {keys} --json honest", RING_SCANS, '"valid"', 2, 2)
        for keys in ("signer.pub", "ring")
    )
    SODIUM.sodium_init()
    units = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_inputs(args.edhs, args.images, args.tickets, args.forged)
        for number in range(args.rounds):
            for row in [*rows, one_key, ring]:
                units.append(libsodium_seconds())
                measure(args.edhs, row, number)
    print(f"In libsodium verifications ({min(units) * 1e6:.1f} µs) for each record:")
    missed = False
    for row in rows:
        ratio = min(row.seconds) / min(units)
        verdict = "goal met" if ratio <= row.goal else "floor met" if ratio <= row.floor else "FLOOR MISSED"
        targets = f"floor {row.floor:<5g} goal {row.goal:<5g}"
        print(f"{row.name:24}{ratio:8.2f}  {targets}{row.megabytes:5.0f} MB  {verdict}")
        missed |= ratio > row.floor
    ratio = min(ring.seconds) / min(one_key.seconds)
    print(f"Honest scans under 300 keys, one of them P-256: {ratio:.2f} times their cost under one key")
    sys.exit(int(missed or ratio > ring.floor))


if __name__ == "__main__":
    main()
