"""The encoding of instructions. core/edhs_isa_pkg.sv says what each field means."""

from dataclasses import dataclass
from enum import IntEnum, IntFlag

REGISTERS = 128
FIRST_MULTIPLE = 56
MAX_IDLE = 31
# Digits are looked up two cycles before their instruction is issued.
DIGIT_LATENCY = 3
# An inversion is 590 division steps: the bound for 256 bits on which libsecp256k1 relies too.
ROUNDS, ROUND_STEPS = 10, 59


class Op(IntEnum):
    NOP = 0
    MULTIPLY = 1
    SQUARE = 2
    LOAD = 3
    STORE = 4
    MOVE = 5
    HASH_INIT = 6
    HASH_FINISH = 7
    SCALAR_CLEAR = 8
    SCALAR_ADD = 9
    SET_COMB = 10
    HALVE = 11
    CANONICAL = 12
    CLAMP = 13
    TAKE_SIGN = 14
    TAKE_PARITY = 15
    TAKE_ZERO = 16
    TAKE_IN_RANGE = 17
    PUT_SIGN = 18
    PUT_FLAG = 19
    PUT_SCALAR = 20
    REQUIRE_SET = 21
    REQUIRE_CLEAR = 22
    STOP_IF_FAILED = 23
    STOP = 24
    INVERT = 25
    DIVIDE = 26
    PUT_ENTRY = 27


class Mode(IntEnum):
    PLAIN = 0
    RHO = 1
    TAU = 2
    COMB_SWAP = 3
    COMB_NEGATE = 4
    COMB_START = 5
    CONSTANT = 6


class Unit(IntFlag):
    NONE = 0
    MOVER = 1
    HASHES = 2
    SCALAR = 4
    HALVER = 8


class Source(IntEnum):
    HOST = 0
    MESSAGE = 1
    ENTROPY = 2
    TRANSFER = 3
    DIGEST_LOW = 4
    DIGEST_HIGH = 5
    DIGEST_DOWN = 6


class Sink(IntFlag):
    NONE = 0
    NONCE_HASH = 1
    CHALLENGE_HASH = 2
    TRANSFER = 4
    HOST = 8
    COMPARE = 16


def pack(*fields: tuple[int, int]) -> int:
    """Joins (value, width) pairs, most significant first."""
    word = 0
    for value, width in fields:
        assert 0 <= value < 1 << width, f"{value} does not fit {width} bits"
        word = word << width | value
    return word


def encode_factor(mode: Mode, negate: bool, a: int, b: int) -> int:
    return pack((mode, 3), (negate, 1), (a, 7), (b, 7))


def encode_move(source: Source, digest: Sink, sinks: Sink) -> int:
    return pack((source, 3), (digest == Sink.CHALLENGE_HASH, 1), (sinks, 5))


@dataclass
class Instruction:
    WIDTH = 64

    op: Op
    awaits: Unit = Unit.NONE
    idle: int = 0
    window: int = 0
    twice: bool = False
    dst: int = 0
    x: int = 0
    y: int = 0

    def encode(self) -> int:
        return pack(
            (self.op, 5),
            (self.awaits, 4),
            (self.idle, 5),
            (self.window, 6),
            (self.twice, 1),
            (self.dst, 7),
            (self.x, 18),
            (self.y, 18),
        )

    def __str__(self) -> str:
        fields = {name: value for name, value in vars(self).items() if value and name != "op"}
        for name in ("x", "y"):
            if name in fields and self.op in (Op.MULTIPLY, Op.SQUARE, Op.LOAD):
                bits = fields[name]
                mode = f" {Mode(bits >> 15).name.lower()}" if bits >> 15 else ""
                fields[name] = f"({bits >> 7 & 127}{'+-'[bits >> 14 & 1]}{bits & 127}{mode})"
        return " ".join([self.op.name.lower(), *(f"{name}={value}" for name, value in fields.items())])
