"""The core's commands."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from .builder import Builder, constant
from .curve import (
    Addend,
    Point,
    add,
    add_addends,
    decode,
    double,
    encode,
    multiples,
    multiply_base,
    split_encoding,
    take_zero,
    times_2d,
)
from .graph import ONE, ZERO, Factor, Value
from .isa import FIRST_MULTIPLE, REGISTERS, Mode, Op, Sink, Source
from .tables import Constant

NONCE, CHALLENGE = Sink.NONCE_HASH, Sink.CHALLENGE_HASH

# What stays in the registers between commands, after ZERO and ONE.
PUBLIC_KEY = Value(register=2)
SECRET = Value(register=3)  # the secret scalar, reduced
PREFIX = Value(register=4)
# The protected mode never reads those two. It has two shares of the scalar and a secret of its own for the
# nonce, and changes all three before each use.
SHARES = (Value(register=5), Value(register=6))
MASKED_PREFIX = Value(register=7)
TEMPORARIES = range(8, FIRST_MULTIPLE)

# Two tables of nine entries, each X, Y, Z, T. Entry 0 is the neutral point, which only `wipe` writes.
TABLE_BASES = {Mode.RHO: FIRST_MULTIPLE, Mode.TAU: FIRST_MULTIPLE + 36}


def wipe(b: Builder) -> None:
    """Runs after a reset, which has cleared X and every unit but the field's."""
    for register in range(REGISTERS):
        b.store(Value(register))
    b.load(constant(Constant.ONE))
    b.store(ONE)
    for base in TABLE_BASES.values():
        b.store(Value(base + 1))
        b.store(Value(base + 2))
    # The multiplier's pipeline has no reset: a product of zeros flushes it.
    zero = b.store()
    b.load(b.mul(zero - zero, ZERO))
    b.stop()


def random_mask(b: Builder) -> None:
    """Leaves a fresh mask u in the challenge hash, from which K <- u or K <- -u can be had."""
    b.hash_init(CHALLENGE)
    b.move(Source.ENTROPY, CHALLENGE)
    b.hash_finish(CHALLENGE)


MASK_SIGNS = (Factor.of(ONE), constant(Constant.ORDER_LESS_ONE))


def refresh_secrets(b: Builder) -> None:
    def refresh_share(index: int) -> None:
        b.scalar_product(CHALLENGE, MASK_SIGNS[index])
        b.scalar_add(SHARES[index])
        b.store_scalar(SHARES[index])

    b.move(Source.ENTROPY, Sink.TRANSFER)
    prefix = b.mul(MASKED_PREFIX + b.store(), ONE)
    # No stream is used between the shares' stores, so a cancelled command cannot leave them out of step.
    random_mask(b)
    refresh_share(0)
    # If one share followed the other through the write port, the bits that changed would tell of their sum.
    b.load(prefix)
    b.store(MASKED_PREFIX)
    refresh_share(1)


def random_coordinate(b: Builder) -> Value:
    """A multiple of 8 between 2^254 and 2^255: whatever the entropy, it is not zero modulo p."""
    b.move(Source.ENTROPY, Sink.TRANSFER)
    b.run(Op.CLAMP)
    return b.store()


def keygen(b: Builder, protected: bool) -> None:
    b.hash_init(NONCE)
    b.move(Source.HOST, NONCE)
    b.hash_finish(NONCE)
    b.move(Source.DIGEST_HIGH, Sink.TRANSFER, NONCE)
    b.store(PREFIX)
    b.store(MASKED_PREFIX)
    b.move(Source.DIGEST_LOW, Sink.TRANSFER, NONCE)
    b.run(Op.CLAMP, Op.SCALAR_CLEAR)
    b.scalar_add()
    b.store_scalar(SECRET)
    b.store(SHARES[0])
    b.load(ZERO)
    b.store(SHARES[1])
    b.hash_init(NONCE)  # Its state is the whole key, unmasked.

    if protected:
        refresh_secrets(b)
        z = random_coordinate(b)
        parts = []
        for share in SHARES:
            b.run(Op.SCALAR_CLEAR)
            b.scalar_add(share)
            parts.append(multiply_base(b, b.machine.comb_chains, z))
        public = add(b, *parts)
    else:
        public = multiply_base(b, b.machine.comb_chains)
    encode(b, public)
    b.store(PUBLIC_KEY)
    b.move(Source.TRANSFER, Sink.HOST)
    # A product of zero leaves the multiplier, X and the flag the same for every key when signing starts.
    take_zero(b, ZERO + ZERO)
    b.stop()


def sign(b: Builder, protected: bool) -> None:
    prefix = MASKED_PREFIX if protected else PREFIX

    def start_nonce_hash() -> None:
        b.hash_init(NONCE)
        b.load(prefix)
        b.move(Source.TRANSFER, NONCE)

    if protected:
        refresh_secrets(b)
        z = random_coordinate(b)
        random_mask(b)

    # The first pass gives the nonce r, and R = r*B. The protected mode takes (r + u)*B + (-u)*B.
    start_nonce_hash()
    b.move(Source.MESSAGE, NONCE)
    b.hash_finish(NONCE)
    b.scalar_product(NONCE, ONE)
    if protected:
        nonce = b.store_scalar()
        b.scalar_product(CHALLENGE, MASK_SIGNS[0])
        b.scalar_add(nonce)
        blinded = multiply_base(b, b.machine.comb_chains, z)
        b.scalar_product(CHALLENGE, MASK_SIGNS[1])
        commitment = add(b, blinded, multiply_base(b, b.machine.comb_chains, z))
    else:
        commitment = multiply_base(b, b.machine.comb_chains)
        nonce = b.store_scalar()
    b.move(Source.DIGEST_LOW, Sink.TRANSFER, NONCE)
    first_digest = b.store()

    # The second pass gives the challenge k. Two challenges under one nonce would reveal the key, so the nonce
    # is hashed again, and nothing is put out unless 256 bits of it agree.
    start_nonce_hash()
    b.hash_init(CHALLENGE)
    encode(b, commitment)
    encoded = b.store()
    b.move(Source.TRANSFER, CHALLENGE)
    b.load(PUBLIC_KEY)
    b.move(Source.TRANSFER, CHALLENGE)
    b.move(Source.MESSAGE, NONCE | CHALLENGE)
    b.hash_finish(NONCE | CHALLENGE)
    b.load(first_digest)
    b.move(Source.DIGEST_LOW, Sink.COMPARE, NONCE)
    b.stop(Op.STOP_IF_FAILED)

    # S = r + k*a.
    response = nonce
    for share in SHARES if protected else (SECRET,):
        b.scalar_product(CHALLENGE, share)
        b.scalar_add(response)
        response = b.store_scalar()
    for half in (encoded, response):
        b.load(half)
        b.move(Source.TRANSFER, Sink.HOST)
    b.stop()


def place_table(b: Builder, points: list[Point], mode: Mode) -> Addend:
    """Puts P to 8P in the table of rho or of tau. The result is P times that scalar's lowest digit."""
    base = TABLE_BASES[mode]
    placed = []
    for entry, point in enumerate(points, start=1):
        for offset, coordinate in enumerate((point.x, point.y, point.z, point.t)):
            value = coordinate if coordinate.register is None else b.mul(coordinate, ONE)
            value.register = base + 4 * entry + offset
            placed.append(value)
    neutral = Addend.of(Point(*(Value(base + offset) for offset in range(4))))
    return neutral.map(lambda factor: replace(factor, mode=mode, alternatives=tuple(placed)))


def verify(b: Builder) -> None:
    """Checks 8(S*B - R - k*A) = 0 as 8(tau*(R - S*B) + rho*A) = 0, where rho = tau*k has half the size of k.

    The two agree because tau is not zero modulo the order. S*B comes from the signing comb, while the
    multiplier would otherwise be waiting on the square roots.
    """
    b.hash_init(CHALLENGE)
    b.move(Source.HOST, CHALLENGE | Sink.TRANSFER)
    encoded_r = split_encoding(b)
    b.move(Source.HOST, Sink.TRANSFER)
    b.run(Op.SCALAR_CLEAR)
    b.scalar_add()
    b.run(Op.TAKE_IN_RANGE, Op.REQUIRE_SET)
    b.move(Source.HOST, CHALLENGE | Sink.TRANSFER)
    encoded_a = split_encoding(b)
    b.move(Source.MESSAGE, CHALLENGE)
    b.hash_finish(CHALLENGE)

    s_times_base = multiply_base(b, chains=1)
    b.scalar_product(CHALLENGE, ONE)
    b.run(Op.HALVE)
    r, a = decode(b, [encoded_r, encoded_a])

    a_multiples = multiples(b, a)
    take_zero(b, a_multiples[-1].x)  # 8A has prime order or is neutral, and only then is its X zero
    b.run(Op.REQUIRE_CLEAR)
    difference = add_addends(b, Addend.of(r), -Addend.of(times_2d(b, s_times_base)))
    tables = (
        place_table(b, a_multiples, Mode.RHO),
        place_table(b, [times_2d(b, point) for point in multiples(b, difference)], Mode.TAU),
    )
    b.await_halves()

    def window_sum(window: int) -> Point:
        first, second = (table.map(partial(replace, window=window)) for table in tables)
        return add_addends(b, first, second)

    # Each window's two entries are added to each other during the doublings, off the longest path.
    total = window_sum(31)
    for window in reversed(range(31)):
        with b.not_before(total.y):
            addend = Addend.of(times_2d(b, window_sum(window)))
        for _ in range(4):
            total = double(b, total)
        total = add_addends(b, Addend.of(total), addend)

    # The points with X*Y = 0 are those whose order divides 4.
    take_zero(b, double(b, total).t)
    b.run(Op.REQUIRE_SET)
    b.stop()


PROGRAMS: dict[str, Callable[[Builder], None]] = {
    "wipe": wipe,
    "keygen": partial(keygen, protected=False),
    "keygen_protected": partial(keygen, protected=True),
    "sign": partial(sign, protected=False),
    "sign_protected": partial(sign, protected=True),
    "verify": verify,
}
