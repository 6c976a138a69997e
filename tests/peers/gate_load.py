#!/usr/bin/env python3
"""Has 50 phones send new tickets to `edhs-gate`, each as soon as its last was answered, on this machine.

The gate has 100,000 cancellations, and its database is in a temporary folder under --folder, whose disk
decides much of the result. The status is 1 unless 1,000 scans a second are answered, 99 in 100 within 100 ms.
"""

import argparse
import json
import os
import re
import selectors
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path


@dataclass
class Phone:
    connection: socket.socket
    scans: Iterator[bytes]
    expected: bytes
    sent_at: float = 0
    received: bytes = b""

    def send(self) -> bool:
        request = next(self.scans, None)
        if request is not None:
            self.sent_at, self.received = time.perf_counter(), b""
            self.connection.sendall(request)
        return request is not None

    def has_answer(self) -> bool:
        piece = self.connection.recv(65536)
        self.received += piece
        if piece and not self.received.endswith(b"}\n"):
            return False
        if self.expected not in self.received:
            sys.exit(f"wrong answer: {self.received!r}")
        return True


def issue(edhs: str, key: str, count: int) -> list[str]:
    subprocess.run([edhs, "keygen", "-o", key], check=True, capture_output=True)
    guests = "message\n" + "".join(f"gala-2031;{os.urandom(16).hex()}\n" for _ in range(count))
    command = [edhs, "batch-pack", "-k", f"{key}.key"]
    issued = subprocess.run(command, input=guests, check=True, capture_output=True, text=True)
    return [json.loads(line)["payload"] for line in issued.stdout.splitlines()]


def requests(payloads: list[str], token: str) -> list[bytes]:
    head = f"POST /scans HTTP/1.1\r\nHost: gate\r\nAuthorization: Bearer {token}\r\nContent-Length: "
    bodies = (
        json.dumps({"payload": each, "gate": "north", "scan": os.urandom(16).hex()}) for each in payloads
    )
    return [f"{head}{len(body)}\r\n\r\n{body}".encode() for body in bodies]


def run(honest: list[Phone], forgers: list[Phone]) -> list[float]:
    """The time that each honest scan took."""
    waiting = selectors.DefaultSelector()
    for phone in honest + forgers:
        waiting.register(phone.connection, selectors.EVENT_READ, phone)
        phone.send()
    times = []
    while len(waiting.get_map()) > len(forgers):
        for key, _ in waiting.select():
            if not key.data.has_answer():
                continue
            if key.data.expected == b'"valid"':
                times.append(time.perf_counter() - key.data.sent_at)
            if not key.data.send():
                waiting.unregister(key.fileobj)
    return sorted(times)


def flush_seconds() -> float:
    """The median, of appending 4 KiB."""
    times = []
    with open("probe", "wb", buffering=0) as file:
        for _ in range(21):
            start = time.perf_counter()
            file.write(bytes(4096))
            os.fsync(file.fileno())
            times.append(time.perf_counter() - start)
    return sorted(times)[10]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edhs", type=os.path.abspath, help="edhs-gate is taken from beside it")
    parser.add_argument("--tickets", type=int, default=20_000)
    parser.add_argument("--phones", type=int, default=50)
    parser.add_argument("--forgers", type=int, default=0, help="more phones, which send forged tickets")
    parser.add_argument(
        "--folder", type=os.path.abspath, help="by default that of edhs, since /tmp may be in memory"
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.folder or Path(args.edhs).parent) as folder:
        os.chdir(folder)
        tickets, forged = issue(args.edhs, "office", args.tickets), issue(args.edhs, "eve", 100)
        Path("refunds").write_text("message\n" + "".join(f"gala-2031;{i}\n" for i in range(100_000)))
        flags = "-p office.pub --accept gala --cancelled refunds --seen gate.db --create --listen 127.0.0.1:0"
        with subprocess.Popen(
            [f"{args.edhs}-gate", *flags.split()], stdout=subprocess.PIPE, text=True
        ) as gate:
            try:
                link = re.search(r":(\d+)/#steward=(\w+)", gate.stdout.readline() if gate.stdout else "")
                if link is None:
                    sys.exit("edhs-gate did not start")
                address = ("127.0.0.1", int(link[1]))
                good, bad = iter(requests(tickets, link[2])), cycle(requests(forged, link[2]))
                honest = [
                    Phone(socket.create_connection(address), good, b'"valid"') for _ in range(args.phones)
                ]
                forgers = [
                    Phone(socket.create_connection(address), bad, b'"invalid"') for _ in range(args.forgers)
                ]
                start = time.perf_counter()
                times = run(honest, forgers)
                rate = len(times) / (time.perf_counter() - start)
            finally:
                gate.terminate()
        flush = flush_seconds()
    median, slow = times[len(times) // 2], times[len(times) * 99 // 100]
    print(
        f"{rate:,.0f} scans a second; half within {median * 1e3:.0f} ms, 99 in 100 within {slow * 1e3:.0f} ms"
    )
    print(f"One flush of this disk takes {flush * 1e3:.1f} ms")
    sys.exit(int(rate < 1000 or slow > 0.1))


if __name__ == "__main__":
    main()
