"""Field and curve arithmetic as microcode. Points are in extended coordinates, with T = X*Y/Z.

The only arithmetic instruction is (a ± b) * (c ± d), so the formulas are arranged to need no other addition.
They are complete: no point is a special case.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from .builder import Builder, constant
from .graph import ONE, ZERO, Factor, Value
from .isa import ROUNDS, Mode, Op
from .tables import COMB_WINDOWS, PRODUCT_ROW, START_ROW, Constant


@dataclass(frozen=True)
class Point:
    x: Value
    y: Value
    z: Value
    t: Value


@dataclass(frozen=True)
class Addend:
    """A point as an addition reads it. Of the two addends, exactly one has its T multiplied by 2d."""

    y_plus_x: Factor
    y_minus_x: Factor
    z: Factor
    t: Factor

    @staticmethod
    def of(p: Point) -> "Addend":
        return Addend(p.y + p.x, p.y - p.x, p.z + ZERO, ZERO + p.t)

    def map(self, change: Callable[[Factor], Factor]) -> "Addend":
        return Addend(change(self.y_plus_x), change(self.y_minus_x), change(self.z), change(self.t))

    def __neg__(self) -> "Addend":
        return Addend(self.y_minus_x, self.y_plus_x, self.z, -self.t)


def power_250_ones(b: Builder, z: Value) -> tuple[Value, Value]:
    """z^(2^250 - 1) and z^11."""
    z2 = b.square(z)
    z9 = b.mul(b.square(z2, 2), z)
    z11 = b.mul(z9, z2)
    ones = {5: b.mul(b.square(z11), z9)}  # ones[n] = z^(2^n - 1)
    for high, low in ((5, 5), (10, 10), (20, 20), (40, 10), (50, 50), (100, 100), (200, 50)):
        ones[high + low] = b.mul(b.square(ones[high], low), ones[low])
    return ones[250], z11


def divide(b: Builder, numerators: list[Value], z: Value) -> list[Value]:
    """Each numerator over z."""
    if not b.machine.has_inverter:
        ones, z11 = power_250_ones(b, z)
        inverse = b.mul(b.square(ones, 5), z11)  # z^(p - 2), where p - 2 = (2^250 - 1) * 32 + 11
        return [b.mul(numerator, inverse) for numerator in numerators]
    d = inverse_or_negation(b, z)
    sign = b.mul(d, z)
    return [b.mul(b.mul(d, numerator), sign) for numerator in numerators]


def inverse_or_negation(b: Builder, z: Value) -> Factor:
    """±1/z, by the division steps of core/edhs_inverter.sv.

    Modulo p the inverter starts from (f, g) = (0, 1) * z, and ends with f = ±1. So the rounds' matrices,
    applied to (0, 1), give ±1/z, but for the halvings that they leave out.
    """
    b.load_canonical(z)
    b.run(Op.INVERT)
    b.start_round()
    column = [Factor.of(ZERO), Factor.of(b.mul(ONE, constant(Constant.HALVINGS)))]
    for remaining in reversed(range(ROUNDS)):
        rows = 2 if remaining else 1
        entries = []
        for index in range(2 * rows):
            b.put_entry(index)
            if index == 3:
                b.start_round()
            entries.append(b.store())
        with b.not_before(entries[-1]):  # A product would keep the stores from the write port.
            terms = [
                b.mul(column[index % 2], constant(Constant.ENTRY_OFFSET, plus=entry))
                for index, entry in enumerate(entries)
            ]
        column = [terms[2 * row] + terms[2 * row + 1] for row in range(rows)]
    return column[0]


def complete(b: Builder, e: Factor, f: Factor, g: Factor, h: Factor) -> Point:
    """The point with x = e/g and y = h/f."""
    return Point(b.mul(e, f), b.mul(g, h), b.mul(f, g), b.mul(e, h))


def double(b: Builder, p: Point) -> Point:
    """x = 4XY / 2(Y² - X²) and y = 2(Y² + X²) / (4Z² - 2(Y² - X²)), with (Y ± X)² giving both numerators."""
    plus, minus = b.square(p.y + p.x), b.square(p.y - p.x)
    g = b.mul(p.y + p.x, p.y - p.x, twice=True)
    return complete(b, plus - minus, b.square(p.z + p.z) - g, g + ZERO, plus + minus)


def times_2d(b: Builder, p: Point) -> Point:
    return replace(p, t=b.mul(p.t, constant(Constant.TWO_D)))


def add_addends(b: Builder, p: Addend, q: Addend, zz: Value | None = None) -> Point:
    """`zz`, where it is known, saves the product 2 * Z1 * Z2."""
    plus, minus = b.mul(p.y_plus_x, q.y_plus_x), b.mul(p.y_minus_x, q.y_minus_x)
    zz = zz or b.mul(p.z, q.z, twice=True)
    tt = b.mul(p.t, q.t)
    return complete(b, plus - minus, zz - tt, zz + tt, plus + minus)


def add(b: Builder, p: Point, q: Point) -> Point:
    return add_addends(b, Addend.of(p), Addend.of(times_2d(b, q)))


def multiply_base(b: Builder, chains: int, z: Value = ONE) -> Point:
    """K times the base point, by the comb that tables.py describes. Every coordinate is a multiple of `z`."""
    b.set_comb()
    x, y, t = (b.mul(z, Factor(ZERO, START_ROW, mode=Mode.COMB_START, window=i)) for i in range(3))
    sums = [Point(x, y, z, t)] + [Point(ZERO, z, z, ZERO)] * (chains - 1)
    for window in range(COMB_WINDOWS):
        # The entries have Z = 1/2, so 2 * Z1 * Z2 is Z1.
        entry = Addend(
            y_plus_x=Factor(ZERO, 2 * window, mode=Mode.COMB_SWAP, window=window),
            y_minus_x=Factor(ZERO, 2 * window + 1, mode=Mode.COMB_SWAP, window=window),
            z=ZERO + ZERO,
            t=Factor(ZERO, PRODUCT_ROW + window, mode=Mode.COMB_NEGATE, window=window),
        )
        total = sums[window % chains]
        sums[window % chains] = add_addends(b, Addend.of(total), entry, zz=total.z)
    for other in sums[1:]:
        sums[0] = add(b, sums[0], other)
    return sums[0]


def multiples(b: Builder, p: Point) -> list[Point]:
    """P, 2P, ... 8P."""
    table = [p]
    addend = Addend.of(times_2d(b, p))
    for n in range(2, 9):
        table.append(add_addends(b, Addend.of(table[-1]), addend) if n % 2 else double(b, table[n // 2 - 1]))
    return table


def take_parity(b: Builder, value: Value) -> None:
    b.load_canonical(value)
    b.run(Op.TAKE_PARITY)


def parity(b: Builder, value: Value) -> Value:
    """0 or 1, as a field element."""
    take_parity(b, value)
    b.run(Op.PUT_FLAG)
    return b.store()


def take_zero(b: Builder, value: Value | Factor) -> None:
    b.load_canonical(value if isinstance(value, Value) else b.mul(value, ONE))
    b.run(Op.TAKE_ZERO)


def encode(b: Builder, p: Point) -> None:
    """X <- the encoding of the point."""
    x, y = divide(b, [p.x, p.y], p.z)
    # Making y canonical would overwrite the flag, so that comes first.
    b.load_canonical(y)
    y = b.store()
    take_parity(b, x)
    b.load(y)
    b.run(Op.PUT_SIGN)


@dataclass(frozen=True)
class Encoded:
    y: Value
    sign: Value


def split_encoding(b: Builder) -> Encoded:
    """Takes an encoded point from X, and requires its y to be below p."""
    b.run(Op.TAKE_SIGN)
    y = b.store()
    b.run(Op.PUT_FLAG)
    sign = b.store()
    b.load_canonical(y)
    b.run(Op.REQUIRE_CLEAR)
    return Encoded(y, sign)


def decode(b: Builder, encodings: list[Encoded]) -> list[Point]:
    """Decodes points side by side, and requires each to be on the curve with the sign that it claims.

    x² = u/v, with u = y² - 1 and v = d*y² + 1. Let w = (uv)^((p - 5)/8). Then v * (uw)² = u * c, where
    c = uv * w². If there is a root, c is 1 or -1, and the root is uw or uw * sqrt(-1). Of 1 and p - 1, only 1
    is odd, so a parity tells which.
    """
    equations, roots, points = [], [], []
    for encoded in encodings:
        y2 = b.square(encoded.y)
        u, v = y2 - ONE, b.mul(y2, constant(Constant.D)) + ONE
        uv = b.mul(u, v)
        w = b.mul(b.square(power_250_ones(b, uv)[0], 2), uv)
        c_is_one = parity(b, b.mul(b.square(w), uv))
        turn = b.mul(c_is_one, constant(Constant.ONE_LESS_SQRT_MINUS_ONE))
        roots.append(b.mul(b.mul(u, w), constant(Constant.SQRT_MINUS_ONE, plus=turn)))
        equations.append((u, v))

    for encoded, root in zip(encodings, roots, strict=True):
        wrong = parity(b, root) - encoded.sign
        x = b.mul(root, ONE - b.mul(wrong, wrong, twice=True))
        points.append(Point(x, encoded.y, ONE, b.mul(x, encoded.y)))

    for encoded, point, (u, v) in zip(encodings, points, equations, strict=True):
        take_zero(b, b.mul(b.square(point.x), v) - b.mul(u, ONE))
        b.run(Op.REQUIRE_SET)
        # This fails only for x = 0 with the sign bit set.
        take_zero(b, parity(b, point.x) - encoded.sign)
        b.run(Op.REQUIRE_SET)
    return points
