"""Lets a microprogram be written as plain sequential code, and records what has to wait for what.

Products are ordered only by the values that they use. All other instructions share the transfer register and
the flag, so they stay in the order in which they were written.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from .graph import ZERO, Factor, Node, Value
from .isa import DIGIT_LATENCY, ROUND_STEPS, Mode, Op, Sink, Source, Unit, encode_move
from .machine import Machine
from .tables import CONSTANT_ROW, Constant

# The least that these take. An `await` is put off for as long, so that products can fill the time.
MOVE_CYCLES = 33
HASH_FINISH_CYCLES = 74

COMB_MODES = (Mode.COMB_SWAP, Mode.COMB_NEGATE, Mode.COMB_START)


def constant(which: Constant, plus: Value = ZERO) -> Factor:
    return Factor(plus, CONSTANT_ROW, mode=Mode.CONSTANT, window=which)


class Builder:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.nodes: list[Node] = []
        self._last_in_order: Node | None = None
        self._barrier: Node | None = None
        self._not_before: Node | None = None
        self._running: dict[Unit, tuple[Node, int]] = {}
        self._comb_set: Node | None = None
        self._comb_readers: list[Node] = []
        self._halved: Node | None = None
        self._round: Node | None = None

    # The field unit.

    def mul(self, x: Value | Factor, y: Value | Factor, twice: bool = False) -> Value:
        x, y = Factor.of(x), Factor.of(y)
        node = Node(Op.SQUARE if x == y and not twice else Op.MULTIPLY, x, y, twice)
        node.result = Value(producer=node)
        node.follow(self._not_before, 1)
        if y.mode in COMB_MODES:
            node.follow(self._comb_set, DIGIT_LATENCY)
            self._comb_readers.append(node)
        if {x.mode, y.mode} & {Mode.RHO, Mode.TAU}:
            assert self._halved is not None
            node.follow(self._halved, DIGIT_LATENCY)
        self._append(node)
        return node.result

    def square(self, x: Value | Factor, times: int = 1) -> Value:
        result = self.mul(x, x)
        for _ in range(times - 1):
            result = self.mul(result, result)
        return result

    @contextmanager
    def not_before(self, value: Value) -> Iterator[None]:
        """Holds products back, where running far ahead would only use up registers."""
        self._not_before = value.producer
        yield
        self._not_before = None

    def load(self, source: Value | Factor) -> None:
        self._in_order(Node(Op.LOAD, y=Factor.of(source)))

    def load_canonical(self, source: Value) -> None:
        """F <- source >= p; X <- source mod p. The comparison takes a cycle after the load."""
        load = self._in_order(Node(Op.LOAD, y=Factor.of(source)))
        self._in_order(Node(Op.CANONICAL)).follow(load, self.machine.timing(Op.LOAD).result + 1)

    def store(self, into: Value | None = None) -> Value:
        node = Node(Op.STORE)
        node.result = Value(into.register if into else None, node)
        self._in_order(node)
        return node.result

    # The other units.

    def run(self, *ops: Op) -> None:
        """Instructions without operands."""
        for op in ops:
            self._in_order(Node(op))

    def move(self, source: Source, sinks: Sink, digest: Sink = Sink.NONE) -> None:
        if source == Source.TRANSFER or Sink.COMPARE in sinks:
            sinks |= Sink.TRANSFER
        node = Node(Op.MOVE, move=encode_move(source, digest, sinks))
        if source in (Source.HOST, Source.MESSAGE, Source.ENTROPY) or Sink.HOST in sinks:
            # Nothing else may run meanwhile: the command can be cancelled here, and the wait is not counted.
            node.awaits = Unit.MOVER
            self._alone(node)
            return
        self._in_order(node, Unit.HASHES if digest else Unit.NONE)
        if source == Source.DIGEST_DOWN:
            steps = 512 // self.machine.scalar_digit_bits + 2
            self._running[Unit.SCALAR] = (node, steps * self.machine.scalar_step + 3)
        else:
            self._running[Unit.MOVER] = (node, MOVE_CYCLES)

    def hash_init(self, hashes: Sink) -> None:
        self._in_order(Node(Op.HASH_INIT, move=hashes))

    def hash_finish(self, hashes: Sink) -> None:
        self._running[Unit.HASHES] = (self._in_order(Node(Op.HASH_FINISH, move=hashes)), HASH_FINISH_CYCLES)

    def scalar_product(self, digest: Sink, factor: Value | Factor) -> None:
        """K <- digest * factor, for a factor below the group order."""
        self.load(factor)
        self.move(Source.DIGEST_DOWN, Sink.NONE, digest)

    def scalar_add(self, addend: Value | None = None) -> None:
        """K <- K + addend, or K + X."""
        if addend is not None:
            self.load(addend)
        self._running[Unit.SCALAR] = (self._in_order(Node(Op.SCALAR_ADD)), 3 * self.machine.scalar_step)

    def store_scalar(self, into: Value | None = None) -> Value:
        self.run(Op.PUT_SCALAR)
        return self.store(into)

    def start_round(self) -> None:
        self._round = self._in_order(Node(Op.DIVIDE))

    def put_entry(self, index: int) -> None:
        self._in_order(Node(Op.PUT_ENTRY, move=index)).follow(self._round, ROUND_STEPS + 1)

    def set_comb(self) -> None:
        self._comb_set = self._in_order(Node(Op.SET_COMB))
        for reader in self._comb_readers:
            self._comb_set.follow(reader, 1)
        self._comb_readers = []

    def await_halves(self) -> None:
        self._halved = self._in_order(Node(Op.NOP, awaits=Unit.HALVER))

    def stop(self, op: Op = Op.STOP) -> None:
        self._alone(Node(op))

    # Ordering.

    def _append(self, node: Node) -> None:
        node.follow(self._barrier, 1)
        for value in node.inputs():
            if value.producer is not None:
                node.follow(value.producer, self.machine.timing(value.producer.op).result)
        self.nodes.append(node)

    def _in_order(self, node: Node, needs: Unit = Unit.NONE) -> Node:
        """Appends an instruction after the last that was not a product, once the units it needs are idle."""
        wait = Node(Op.NOP)
        for unit in needs | Unit.MOVER | Unit.SCALAR:
            if unit in self._running:
                wait.awaits |= unit
                wait.follow(*self._running.pop(unit))
        for each in (wait, node) if wait.awaits else (node,):
            if self._last_in_order is not None:
                each.follow(self._last_in_order, self.machine.timing(self._last_in_order.op).result)
            self._append(each)
            self._last_in_order = each
        return node

    def _alone(self, node: Node) -> None:
        """Appends an instruction after all that came before has ended, and before all that is to come."""
        node.alone = True
        self._in_order(node, Unit.HASHES)
        for earlier in self.nodes[:-1]:
            node.follow(earlier, 1)
        self._barrier = node
