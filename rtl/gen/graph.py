"""A program before it is scheduled: operations, the values that they make, and what must precede what."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from .isa import Mode, Op, Unit


@dataclass(eq=False)
class Value:
    """A field element in a register. The scheduler picks the register unless one is given."""

    register: int | None = None
    producer: Node | None = None

    def __add__(self, other: Value) -> Factor:
        return Factor(self, other)

    def __sub__(self, other: Value) -> Factor:
        return Factor(self, other, negate=True)


ZERO = Value(register=0)
ONE = Value(register=1)


@dataclass(frozen=True)
class Factor:
    """a + b or a - b, which the multiplier forms on the way in. An integer b is a row of the table ROM."""

    a: Value
    b: Value | int
    negate: bool = False
    mode: Mode = Mode.PLAIN
    window: int = 0
    # The other registers that a digit may select in place of a and b.
    alternatives: tuple[Value, ...] = ()

    @staticmethod
    def of(operand: Value | Factor) -> Factor:
        return operand if isinstance(operand, Factor) else Factor(ZERO, operand)

    def __neg__(self) -> Factor:
        assert self.a is ZERO, "only the second term of a factor has a sign"
        return replace(self, negate=not self.negate)

    def values(self) -> list[Value]:
        return [value for value in (self.a, self.b, *self.alternatives) if isinstance(value, Value)]


@dataclass(eq=False)
class Node:
    op: Op
    x: Factor | None = None
    y: Factor | None = None
    twice: bool = False
    result: Value | None = None
    move: int = 0
    awaits: Unit = Unit.NONE
    alone: bool = False  # no product may be in flight when it is issued
    # Each predecessor, with the least number of cycles from its issue to this one's.
    after: dict[Node, int] = field(default_factory=dict)

    def follow(self, other: Node | None, cycles: int) -> None:
        if other is not None:
            self.after[other] = max(cycles, self.after.get(other, 0))

    def factors(self) -> list[Factor]:
        return [factor for factor in (self.x, self.y) if factor is not None]

    def inputs(self) -> list[Value]:
        return [value for factor in self.factors() for value in factor.values()]

    def is_product(self) -> bool:
        return self.op in (Op.MULTIPLY, Op.SQUARE)
