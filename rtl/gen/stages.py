"""Prints what the core should hold at each stage of a vector, in hex."""

import argparse
import hashlib
import json
import sys
from collections.abc import Iterator

from .tables import ORDER, Affine, P, add, base_point, multiply, point_with

# A value's name, the signal of edhs_core that holds it if one does, and the value.
Stage = tuple[str, str, int | str]


def number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def halves(k: int) -> tuple[int, int]:
    """As core/edhs_halver.sv finds them."""
    (r0, t0), (r1, t1) = (ORDER, 0), (k, 1)
    while r1 >> 127:
        (r0, t0), (r1, t1) = (r1, t1), (r0 % r1, t0 - r0 // r1 * t1)
    return r1, t1


def negated(point: Affine) -> Affine:
    return -point[0] % P, point[1]


def coordinates(name: str, point: Affine, signal: str = "") -> Iterator[Stage]:
    yield f"{name}.x", signal, point[0]
    yield f"{name}.y", signal, point[1]


def verification(key: bytes, signature: bytes, message: bytes) -> Iterator[Stage]:
    s = number(signature[32:])
    k = number(hashlib.sha512(signature[:32] + key + message).digest()) % ORDER
    rho, tau = halves(k)
    yield "S", "comb_q", s % ORDER
    if s >= ORDER:
        yield "S", "", "is not below the order: invalid"
    yield "challenge", "scalar", k
    yield "rho", "rho", rho
    yield "tau", "tau", tau % 2**128

    points = []
    for name, encoding in (("R", signature[:32]), ("A", key)):
        point = point_with(number(encoding) % 2**255, encoding[31] >> 7)
        if point is None:
            yield name, "", "is not canonical, or not on the curve: invalid"
        else:
            yield from coordinates(name, point, "transfer")
            points.append(point)
    if len(points) < 2:
        return
    r, a = points
    if multiply(8, a) == (0, 1):
        yield "A", "", "has small order: invalid"
    difference = add(r, negated(multiply(s % ORDER, base_point())))
    yield from coordinates("(R - SB)", difference)
    total = add(multiply(abs(tau), difference if tau > 0 else negated(difference)), multiply(rho, a))
    yield from coordinates("sum", total)
    yield "8 sum", "", "is neutral" if multiply(8, total) == (0, 1) else "is not neutral: invalid"


def signing(seed: bytes, message: bytes) -> Iterator[Stage]:
    digest = hashlib.sha512(seed).digest()
    yield "secret scalar", "comb_q", (number(digest[:32]) & 2**254 - 8 | 2**254) % ORDER
    yield "prefix", "transfer", number(digest[32:])
    yield "nonce", "comb_q", number(hashlib.sha512(digest[32:] + message).digest()) % ORDER


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev stages", description=__doc__)
    parser.add_argument("id", help="the vector's id; stdin has what 'edhs vectors' wrote")
    wanted: str = parser.parse_args().id
    try:
        records = (json.loads(line) for line in sys.stdin.buffer if line.strip())
        record = next((record for record in records if record.get("id") == wanted), None)
        if record is None:
            parser.error(f"no vector has the id {wanted!r}")
        key, signature, message = (
            bytes.fromhex(record[f]) for f in ("public_key", "signature", "message_hex")
        )
        seed = bytes.fromhex(record.get("seed", ""))
        if len(key) != 32 or len(signature) != 64:
            raise ValueError("a key has 32 bytes, and a signature 64")
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        parser.error(f"stdin is not what 'edhs vectors' writes: {error!r}")

    stages = [*verification(key, signature, message), *(signing(seed, message) if seed else ())]
    for name, signal, value in stages:
        print(f"{name:15}{signal:10}{value if isinstance(value, str) else format(value, 'x')}")


if __name__ == "__main__":
    main()
