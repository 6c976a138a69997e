"""The timing of the configurations, in cycles from an instruction's issue."""

from dataclasses import dataclass

from .isa import Op


@dataclass(frozen=True)
class Timing:
    reads: int = 0  # how long it keeps the register file's read ports
    result: int = 1  # until an instruction that needs its result may be issued
    writes: range = range(0)  # when it uses the write port


@dataclass(frozen=True)
class Machine:
    name: str
    number: int  # the parameter `Config`
    limb_bits: int
    field_ops: dict[Op, Timing]
    # Independent sums into which a fixed-base multiplication is split, to keep the multiplier busy.
    comb_chains: int
    # Only hints of when to `await`: the scalar unit's cycles for a step, and the bits that a step takes.
    scalar_step: int
    scalar_digit_bits: int
    has_inverter: bool = True

    def timing(self, op: Op) -> Timing:
        return self.field_ops.get(op, Timing())


FAST = Machine(
    name="fast",
    number=1,
    limb_bits=256,
    field_ops={
        Op.MULTIPLY: Timing(reads=1, result=6, writes=range(6, 7)),
        Op.SQUARE: Timing(reads=1, result=6, writes=range(6, 7)),
        Op.LOAD: Timing(reads=1, result=2),
        Op.STORE: Timing(result=1, writes=range(1)),
    },
    comb_chains=2,
    scalar_step=1,
    scalar_digit_bits=4,
)

MEDIUM = Machine(
    name="medium",
    number=2,
    limb_bits=256,
    field_ops={
        Op.MULTIPLY: Timing(reads=3, result=8, writes=range(8, 11)),
        Op.SQUARE: Timing(reads=3, result=8, writes=range(8, 11)),
        Op.LOAD: Timing(reads=1, result=10),
        Op.STORE: Timing(result=1, writes=range(3)),
    },
    comb_chains=1,
    scalar_step=3,
    scalar_digit_bits=4,
)

SMALL = Machine(
    name="small",
    number=0,
    limb_bits=64,
    field_ops={
        Op.MULTIPLY: Timing(reads=16, result=24, writes=range(22, 26)),
        Op.SQUARE: Timing(reads=10, result=18, writes=range(16, 20)),
        Op.LOAD: Timing(reads=4, result=6),
        Op.STORE: Timing(result=4, writes=range(1, 5)),
    },
    comb_chains=1,
    scalar_step=2,
    scalar_digit_bits=2,
    has_inverter=False,  # It would add a tenth to the area.
)
