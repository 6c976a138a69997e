"""Turns a program's graph into instructions: list scheduling by longest path, then register allocation."""

from collections import Counter
from dataclasses import dataclass

from .graph import Factor, Node, Value
from .isa import MAX_IDLE, Instruction, Op, encode_factor
from .machine import Machine


@dataclass(frozen=True)
class Slot:
    cycle: int
    node: Node


def needed(nodes: list[Node]) -> list[Node]:
    """Drops the products that nothing uses, such as most T coordinates."""
    live = {node for node in nodes if not node.is_product()}
    for node in reversed(nodes):
        if node in live:
            live.update(value.producer for value in node.inputs() if value.producer is not None)
    return [node for node in nodes if node in live]


def schedule(nodes: list[Node], machine: Machine) -> list[Slot]:
    """Gives each instruction a cycle, supposing that no `await` stalls. A stall only widens the gaps."""
    successors: dict[Node, list[tuple[Node, int]]] = {node: [] for node in nodes}
    unmet: Counter[Node] = Counter()
    for node in nodes:
        for predecessor, cycles in node.after.items():
            if predecessor in successors:
                successors[predecessor].append((node, cycles))
                unmet[node] += 1
    height: dict[Node, int] = {}
    for node in reversed(nodes):
        height[node] = max((cycles + height[later] for later, cycles in successors[node]), default=0)

    slots: list[Slot] = []
    earliest: Counter[Node] = Counter()
    ready = [node for node in nodes if not unmet[node]]
    write_port: set[int] = set()
    reads_end = writes_end = stores_from = cycle = 0

    def fits(node: Node) -> bool:
        timing = machine.timing(node.op)
        return (
            earliest[node] <= cycle
            and (not timing.reads or reads_end <= cycle)
            and all(cycle + offset not in write_port for offset in timing.writes)
            and (node.op != Op.STORE or stores_from <= cycle)
            and (not node.alone or writes_end <= cycle)
        )

    while ready:
        chosen = max(filter(fits, ready), key=height.__getitem__, default=None)
        if chosen is not None:
            slots.append(Slot(cycle, chosen))
            ready.remove(chosen)
            timing = machine.timing(chosen.op)
            reads_end = max(reads_end, cycle + timing.reads)
            write_port.update(cycle + offset for offset in timing.writes)
            writes_end = max(writes_end, cycle + timing.writes.stop)
            if chosen.awaits:
                # A stall would shift a later store against the products now in flight, so it waits for them.
                stores_from = writes_end
            for later, cycles in successors[chosen]:
                earliest[later] = max(earliest[later], cycle + cycles)
                unmet[later] -= 1
                if not unmet[later]:
                    ready.append(later)
        cycle += 1
    return slots


def allocate(slots: list[Slot], machine: Machine, pool: range) -> None:
    """Gives a register to each value without one. It is free again after the value's last reading."""
    last_read: dict[Value, int] = {}
    for slot in slots:
        for value in slot.node.inputs():
            last_read[value] = slot.cycle + machine.timing(slot.node.op).reads

    free_from = dict.fromkeys(pool, 0)
    for slot in slots:
        result = slot.node.result
        if result is not None and result.register is None:
            free = [register for register, cycle in free_from.items() if cycle <= slot.cycle]
            assert free, f"out of registers in cycle {slot.cycle}"
            result.register = free[0]
            free_from[free[0]] = last_read[result]


def register_of(operand: Value | int | None) -> int:
    if isinstance(operand, Value):
        assert operand.register is not None
        return operand.register
    return operand or 0


def factor_bits(factor: Factor | None) -> int:
    if factor is None:
        return 0
    return encode_factor(factor.mode, factor.negate, register_of(factor.a), register_of(factor.b))


def assemble(nodes: list[Node], machine: Machine, pool: range) -> list[Instruction]:
    slots = schedule(needed(nodes), machine)
    allocate(slots, machine, pool)

    program = []
    for slot, following in zip(slots, [*slots[1:], None], strict=True):
        node = slot.node
        windows = {factor.window for factor in node.factors() if factor.mode}
        assert len(windows) <= 1, "an instruction has one window"
        instruction = Instruction(
            node.op,
            node.awaits,
            window=max(windows, default=0),
            twice=node.twice,
            dst=register_of(node.result),
            x=factor_bits(node.x) | node.move,
            y=factor_bits(node.y),
        )
        gap = following.cycle - slot.cycle if following else 1
        while gap:
            instruction.idle = min(gap - 1, MAX_IDLE)
            gap -= instruction.idle + 1
            program.append(instruction)
            instruction = Instruction(Op.NOP)
    return program
