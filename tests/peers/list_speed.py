#!/usr/bin/env python3
"""Times `edhs batch-verify` and `edhs batch-sign` as whole processes on one thread, against libsodium.

Each figure is CPU time, the system's included, and the best of a few rounds in which the rows and libsodium
take turns. The status is 1 if a floor is missed. EDHS_BACKEND chooses the class of CPU, as it does for edhs.
"""

import argparse
import base64
import ctypes
import ctypes.util
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

SODIUM = ctypes.CDLL(ctypes.util.find_library("sodium"))
RECORDS = 200_000
P256_KEYS = 300
P256_RECORDS = 60_000
TOKENS = 100_000
TOKEN_KEYS = 20
TOKEN_SIZE = 400
ED25519_SPKI = bytes.fromhex("302a300506032b6570032100")

Record = dict[str, str]


@dataclass
class Row:
    name: str
    command: list[str]
    records: int = RECORDS
    bad: int = 0
    seconds: list[float] = field(default_factory=list)


def signed(signer: int, message: bytes) -> Record:
    public, secret, signature = (ctypes.create_string_buffer(size) for size in (32, 64, 64))
    SODIUM.crypto_sign_seed_keypair(public, secret, signer.to_bytes(32, "little"))
    SODIUM.crypto_sign_detached(signature, None, message, ctypes.c_ulonglong(len(message)), secret)
    return {"public_key": public.raw.hex(), "signature": signature.raw.hex(), "message_hex": message.hex()}


def jsonl(records: Iterable[Record]) -> str:
    return "".join(json.dumps(each | {"id": str(number)}) + "\n" for number, each in enumerate(records))


def as_pem(record: Record) -> Record:
    body = base64.b64encode(ED25519_SPKI + bytes.fromhex(record["public_key"])).decode()
    return record | {"public_key": f"-----BEGIN PUBLIC KEY-----\n{body}\n-----END PUBLIC KEY-----\n"}


def write_lists(edhs: str) -> None:
    """Ed25519 messages have 64 bytes, and P-256 ones 400."""
    chance = random.Random(1)

    def messages(count: int, size: int) -> str:
        return jsonl({"message_hex": chance.randbytes(size).hex()} for _ in range(count))

    def signed_under_new_key(name: str, scheme: str, text: str) -> list[Record]:
        subprocess.run(
            [edhs, "keygen", "--force", "-o", name, "--scheme", scheme], capture_output=True, check=True
        )
        command = [edhs, "batch-sign", "-k", f"{name}.key"]
        lines = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
        return [json.loads(line) for line in lines.splitlines()]

    distinct = [signed(number, chance.randbytes(64)) for number in range(RECORDS)]
    Path("distinct.jsonl").write_text(jsonl(distinct))
    Path("pem.jsonl").write_text(jsonl(map(as_pem, distinct)))
    for number in chance.sample(range(RECORDS), RECORDS // 100):
        distinct[number] |= {"message_hex": chance.randbytes(64).hex()}
    Path("some-bad.jsonl").write_text(jsonl(distinct))

    Path("messages.jsonl").write_text(messages(RECORDS, 64))
    one_key = signed_under_new_key("one", "ed25519", Path("messages.jsonl").read_text())
    Path("one-key.jsonl").write_text(jsonl(one_key))
    Path("short.jsonl").write_text(jsonl(each | {"signature": each["signature"][:120]} for each in one_key))

    p256 = [
        record
        for _ in range(P256_KEYS)
        for record in signed_under_new_key("p256", "p256", messages(P256_RECORDS // P256_KEYS, 400))
    ]
    chance.shuffle(p256)
    Path("p256.jsonl").write_text(jsonl(p256))


def write_tokens(edhs: str) -> None:
    """JWTs of 400 bytes in random order, half EdDSA and half ES256, and their keys as a JWK Set."""
    chance = random.Random(2)

    def tool(*words: str, text: str = "") -> str:
        return subprocess.run([edhs, *words], input=text, capture_output=True, text=True, check=True).stdout

    def part(members: dict[str, object]) -> str:
        return (
            base64.urlsafe_b64encode(json.dumps(members, separators=(",", ":")).encode()).decode().rstrip("=")
        )

    def unsigned(algorithm: str, kid: str) -> str:
        header = part({"alg": algorithm, "kid": kid, "typ": "JWT"})
        claims: dict[str, object] = {
            "iss": "https://id.example.org",
            "sub": chance.randbytes(12).hex(),
            "aud": ["api", "web"],
            "iat": 1700000000,
            "nbf": 1700000000,
            "exp": 4000000000,
            "scope": "read write",
            "jti": "",
        }
        room = TOKEN_SIZE - len(f"{header}.{part(claims)}.") - 86
        return f"{header}.{part(claims | {'jti': chance.randbytes(room).hex()[: room * 3 // 4]})}"

    tokens, keys = [], []
    for number in range(TOKEN_KEYS):
        kid, (scheme, algorithm) = f"key-{number:02}", [("ed25519", "EdDSA"), ("p256", "ES256")][number % 2]
        tool("keygen", "--force", "-o", kid, "--scheme", scheme)
        keys.append(json.loads(tool("key", "convert", f"{kid}.pub", "--format", "jwk")) | {"kid": kid})
        messages = jsonl({"message": unsigned(algorithm, kid)} for _ in range(TOKENS // TOKEN_KEYS))
        lines = tool("batch-sign", "-k", f"{kid}.key", "--format", "base64url", text=messages).splitlines()
        tokens += ["{message}.{signature}\n".format(**json.loads(line)) for line in lines]
    chance.shuffle(tokens)
    Path("keys.json").write_text(json.dumps({"keys": keys}))
    Path("tokens.txt").write_text("".join(tokens))


def libsodium_seconds() -> float:
    """One verification, less what the call from Python costs."""
    records = [
        [bytes.fromhex(text) for text in signed(n, n.to_bytes(64, "big")).values()] for n in range(500)
    ]
    size = ctypes.c_ulonglong(64)

    def spent(call: Callable[..., int]) -> float:
        start = time.thread_time()
        if any([call(signature, message, size, key) for key, signature, message in records]):
            sys.exit("libsodium refused a good signature")
        return (time.thread_time() - start) / len(records)

    return min(spent(SODIUM.crypto_sign_verify_detached) for _ in range(5)) - spent(
        SODIUM.sodium_runtime_has_neon
    )


def run(edhs: str, row: Row) -> None:
    Path(row.command[1]).read_bytes()  # The disk is not what is measured.
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = subprocess.run(
        [edhs, *row.command, "--threads", "1"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if (
        f"{row.records} records: {row.records - row.bad} " not in result.stderr
        or " 0 malformed" not in result.stderr
    ):
        sys.exit(f"{row.name}: {result.stderr}")
    row.seconds.append((after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) / row.records)


def measure(edhs: str, pattern: str, rounds: int) -> bool:
    def verify(name: str, *flags: str, records: int = RECORDS, bad: int = 0) -> Row:
        return Row(name, ["batch-verify", f"{name}.jsonl", "--json", "--any-key", *flags], records, bad)

    every = [
        verify("distinct"),
        verify("one-key", "--policy", "libsodium"),
        verify("some-bad", bad=RECORDS // 100),
        verify("short", "--max-bits", "32"),
        verify("pem"),
        verify("p256", records=P256_RECORDS),
        Row("sign", ["batch-sign", "messages.jsonl", "-k", "one.key"]),
        Row(
            "tokens",
            ["batch-verify", "tokens.txt", "--json", "-p", "keys.json", "--claim", "aud=api"],
            TOKENS,
        ),
    ]
    rows = [row for row in every if re.search(pattern, row.name)]
    for row in rows:
        if not Path(row.command[1]).exists():
            (write_tokens if row.name == "tokens" else write_lists)(edhs)
    baselines = []
    for _ in range(rounds):
        for row in rows:
            baselines.append(libsodium_seconds())
            run(edhs, row)
    sodium = min(baselines)
    best = {row.name: min(row.seconds) for row in rows}
    ifma = (
        os.environ.get("EDHS_BACKEND", "ifma") == "ifma" and "avx512ifma" in Path("/proc/cpuinfo").read_text()
    )
    print(f"libsodium verifies in {sodium * 1e6:.1f} µs; floors {'with' if ifma else 'without'} IFMA")

    met = True
    # The row, what it is, what it is held against, whether more is better, and its two floors and its goal.
    for name, title, against, is_rate, floors, goal in [
        ("distinct", "distinct keys", sodium, True, (5, 21), 30),
        ("one-key", "one key, policy libsodium", sodium, True, (5, 27), 40),
        ("some-bad", "one in 100 bad", sodium, True, (2.3, 9), 12),
        ("short", "one key, 32 bits dropped", sodium, True, (2.8, 9), 16),
        ("pem", "PEM keys, against hex", best.get("distinct"), False, (2, 2), None),
        ("p256", f"P-256, {P256_KEYS} keys", sodium, False, (1.4, 0.5), None),
        ("sign", "batch-sign", sodium, False, (0.45, 0.45), 0.36),
        ("tokens", f"tokens, {TOKEN_KEYS} keys", sodium, False, (0.3, 0.3), 0.17),
    ]:
        if name not in best or against is None:
            continue
        figure, floor = against / best[name] if is_rate else best[name] / against, floors[ifma]
        passes = figure >= floor if is_rate else figure <= floor
        met &= passes
        print(
            f"{title:<27}{best[name] * 1e6:7.2f} µs {figure:6.2f}× the {'rate' if is_rate else 'time'}"
            f"   floor {floor:<5} goal {goal or '-':<5}{'' if passes else 'MISSED'}"
        )
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edhs", type=Path)
    parser.add_argument("folder", type=Path, nargs="?", help="keeps the lists (500 MB) for the next run")
    parser.add_argument(
        "--rows", default="", help="a regex on: distinct one-key some-bad short pem p256 sign tokens"
    )
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    edhs = str(arguments.edhs.resolve())
    if SODIUM.sodium_init() < 0:
        sys.exit("libsodium did not start")
    with tempfile.TemporaryDirectory() as temporary:
        os.makedirs(arguments.folder or temporary, exist_ok=True)
        os.chdir(arguments.folder or temporary)
        sys.exit(0 if measure(edhs, arguments.rows, arguments.rounds) else 1)


if __name__ == "__main__":
    main()
