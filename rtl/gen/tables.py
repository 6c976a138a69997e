"""The contents of the table ROM and SHA-512's round constants, from their definitions."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import count, islice

from .isa import ROUND_STEPS, ROUNDS

P = 2**255 - 19
ORDER = 2**252 + 0x14DEF9DEA2F79CD65812631A5CF5D3ED
D = -121665 * pow(121666, -1, P) % P
SQRT_MINUS_ONE = pow(2, (P - 1) // 4, P)

Affine = tuple[int, int]

# The comb reads the low 252 bits of a scalar k in windows of six. With v_i for window i,
#     k*B = start + sum of (v_i - 31.5) * 64^i * B,    start = (bit 252 * 2^252 + 31.5 * sum of 64^i) * B.
# Halves exist modulo the order. So the digits need no recoding, none is zero, and with a sign a window has
# 32 entries.
COMB_WINDOWS = 42
COLUMNS = 32

# The ROM has 128 rows of 32 columns. Window i has (y + x)/2 in row 2i, (y - x)/2 in row 2i + 1 and d*x*y in
# row PRODUCT_ROW + i.
PRODUCT_ROW = 2 * COMB_WINDOWS
START_ROW = 126
CONSTANT_ROW = 127


class Constant(IntEnum):
    """Columns of CONSTANT_ROW."""

    ONE = 0
    D = 1
    TWO_D = 2
    SQRT_MINUS_ONE = 3
    ONE_LESS_SQRT_MINUS_ONE = 4
    ORDER_LESS_ONE = 5
    ENTRY_OFFSET = 6
    HALVINGS = 7


CONSTANTS = {
    Constant.ONE: 1,
    Constant.D: D,
    Constant.TWO_D: 2 * D % P,
    Constant.SQRT_MINUS_ONE: SQRT_MINUS_ONE,
    Constant.ONE_LESS_SQRT_MINUS_ONE: (1 - SQRT_MINUS_ONE) % P,
    Constant.ORDER_LESS_ONE: ORDER - 1,
    Constant.ENTRY_OFFSET: P - 2 ** (ROUND_STEPS + 1),
    Constant.HALVINGS: pow(2, -ROUNDS * ROUND_STEPS, P),
}


def add(first: Affine, second: Affine) -> Affine:
    (x1, y1), (x2, y2) = first, second
    cross = D * x1 * x2 * y1 * y2 % P
    return (x1 * y2 + y1 * x2) * pow(1 + cross, -1, P) % P, (y1 * y2 + x1 * x2) * pow(1 - cross, -1, P) % P


def multiply(scalar: int, point: Affine) -> Affine:
    total = (0, 1)
    for bit in f"{scalar:b}":
        total = add(total, total)
        if bit == "1":
            total = add(total, point)
    return total


def point_with(y: int, parity: int) -> Affine | None:
    """The point with this y, which must be below p, and an x of this parity."""
    square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(square, (P + 3) // 8, P)
    candidates = (root * turn % P for turn in (1, -1, SQRT_MINUS_ONE, -SQRT_MINUS_ONE))
    return next(((x, y) for x in candidates if y < P and x * x % P == square and x % 2 == parity), None)


def base_point() -> Affine:
    point = point_with(4 * pow(5, -1, P) % P, 0)
    assert point is not None
    return point


def table_rom() -> list[int]:
    rows = [[0] * COLUMNS for _ in range(128)]
    half = pow(2, -1, P)
    half_base = multiply(pow(2, -1, ORDER), base_point())

    first = half_base
    for window in range(COMB_WINDOWS):
        entry, step = first, add(first, first)
        for column in range(COLUMNS):
            x, y = entry
            rows[2 * window][column] = (y + x) * half % P
            rows[2 * window + 1][column] = (y - x) * half % P
            rows[PRODUCT_ROW + window][column] = D * x * y % P
            entry = add(entry, step)
        first = multiply(64, first)

    for top_bit in (0, 1):
        x, y = multiply(top_bit * 2**253 + 64**COMB_WINDOWS - 1, half_base)
        for coordinate, value in enumerate((x, y, x * y % P)):
            rows[START_ROW][2 * coordinate + top_bit] = value

    for constant, value in CONSTANTS.items():
        rows[CONSTANT_ROW][constant] = value
    return [value for row in rows for value in row]


def primes() -> Iterator[int]:
    return (n for n in count(2) if all(n % divisor for divisor in range(2, n)))


def sha512_round_constants() -> list[int]:
    """The first 64 fractional bits of the cube roots of the first 80 primes."""
    constants = []
    for prime in islice(primes(), 80):
        root = 0
        for bit in reversed(range(68)):
            if (root | 1 << bit) ** 3 <= prime << 192:
                root |= 1 << bit
        constants.append(root % 2**64)
    return constants
