#!/usr/bin/env python3
"""Writes members of the classes that are known to be flat, as .ca files: random small ones, and scalable families."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from random import Random

LARGEST_CONSTANT = 3
MOST_TRANSITIONS = 6

Tokens = dict[int, int]


@dataclass
class Rule:
    """Needs and removes `take`, then adds `give`. A counter in `tests` must equal what is taken."""

    take: Tokens
    give: Tokens
    source: int = 0
    target: int = 0
    tests: frozenset[int] = frozenset()

    def fire(self, location: int, values: tuple[int, ...]) -> tuple[int, tuple[int, ...]] | None:
        left = [value - self.take.get(x, 0) for x, value in enumerate(values)]
        if location != self.source or min(left) < 0 or any(left[x] for x in self.tests):
            return None
        return self.target, tuple(value + self.give.get(x, 0) for x, value in enumerate(left))

    def text(self, name: str) -> str:
        needs = [x for x in sorted({*self.take, *self.tests}) if x in self.tests or self.take[x]]
        guard = [f"x{x} {'=' if x in self.tests else '>='} {self.take.get(x, 0)}" for x in needs]
        changes = {x: self.give.get(x, 0) - self.take.get(x, 0) for x in sorted({*self.take, *self.give})}
        updates = [f"x{x} {'+' if change > 0 else '-'}= {abs(change)}" for x, change in changes.items() if change]
        do = f" do {', '.join(updates)}" if updates else ""
        return f"transition {name} from q{self.source} to q{self.target}: when {' and '.join(guard) or 'true'}{do};\n"


@dataclass
class Machine:
    counters: int
    start: Tokens
    rules: list[Rule] = field(default_factory=list)
    locations: int = 1

    def with_unit_loops(self, lossy: bool) -> Machine:
        for q in range(self.locations):
            self.rules += [Rule({x: 1}, {}, q, q) if lossy else Rule({}, {x: 1}, q, q) for x in range(self.counters)]
        return self

    def is_lively(self) -> bool:
        """Whether a short search fires all rules but one. Most machines drawn at random stop at once."""
        queue = [(0, tuple(self.start.get(x, 0) for x in range(self.counters)))]
        fired = set()
        for configuration in islice(queue, 100):
            for i, rule in enumerate(self.rules):
                if successor := rule.fire(*configuration):
                    fired.add(i)
                    if successor not in queue:
                        queue.append(successor)
        return len(fired) >= len(self.rules) - 1

    def text(self) -> str:
        counters = range(self.counters)
        return (
            f"counters {', '.join(f'x{x}' for x in counters)};\n"
            f"locations {', '.join(f'q{q}' for q in range(self.locations))};\n"
            f"init: {' and '.join(f'x{x} = {self.start.get(x, 0)}' for x in counters)};\n"
        ) + "".join(rule.text(f"t{i}") for i, rule in enumerate(self.rules))


class Dice(Random):
    def constant(self) -> int:
        return self.randint(1, LARGEST_CONSTANT)

    def tokens(self, counters: range, chance: float = 0.4) -> Tokens:
        return {x: self.constant() for x in counters if self.random() < chance}

    def rule_count(self) -> int:
        return self.randint(MOST_TRANSITIONS - 2, MOST_TRANSITIONS)

    def machine(self, counters: int = 0, locations: int = 1) -> Machine:
        counters = counters or self.randint(3, 4)
        return Machine(counters, self.tokens(range(counters), 0.8), locations=locations)

    def rule(self, machine: Machine, source: int, target: int, test_chance: float = 0) -> Rule:
        counters = range(machine.counters)
        tests = frozenset(x for x in counters if self.random() < test_chance)
        return Rule(self.tokens(counters), self.tokens(counters), source, target, tests)

    def connected(self, counters: int = 0, test_chance: float = 0) -> Machine:
        machine = self.machine(counters, self.randint(1, 3))
        places = machine.locations
        ring = [(q, (q + 1) % places) for q in range(places)]
        others = [(self.randrange(places), self.randrange(places)) for _ in range(self.rule_count() - places)]
        machine.rules = [self.rule(machine, source, target, test_chance) for source, target in ring + others]
        return machine


def bpp(dice: Dice) -> Machine:
    net = dice.machine()
    places = range(net.counters)
    net.rules = [Rule({dice.choice(places): 1}, dice.tokens(places)) for _ in range(dice.rule_count())]
    return net


def rings(dice: Dice, lengths: list[int]) -> Machine:
    """Each transition is undone by the rest of its ring."""
    net = dice.machine()
    for length in lengths:
        markings = [dice.tokens(range(net.counters)) for _ in range(length)]
        net.rules += [Rule(markings[i - 1], markings[i]) for i in range(length)]
    return net


def conflict_free(dice: Dice) -> Machine:
    net = dice.machine()
    places = range(net.counters)
    count = dice.rule_count()
    taker = {x: dice.randrange(count) for x in places}
    net.rules = [Rule({x: dice.constant() for x in places if taker[x] == i}, dice.tokens(places)) for i in range(count)]
    return net


def persistent(dice: Dice) -> Machine:
    """Two transitions share x2, and a token that moves between x0 and x1 lets them take turns."""
    data = range(2, 4)
    turns = [Rule({i: 1, 2: dice.constant()}, {1 - i: 1, **dice.tokens(data, 0.6)}) for i in range(2)]
    others = [Rule({3: dice.constant()}, dice.tokens(data, 0.6))]
    others += [Rule({}, dice.tokens(data)) for _ in range(dice.randint(0, 2))]
    return Machine(4, {0: 1, **dice.tokens(data, 0.9)}, turns + others)


def regular(dice: Dice) -> Machine:
    """The first two places keep their total, and the others never fall."""
    net = dice.machine(4)
    for _ in range(dice.rule_count()):
        moved, read = dice.constant(), dice.tokens(range(2, 4), 0.2)
        give = {x: max(read.get(x, 0), dice.randint(0, LARGEST_CONSTANT)) for x in range(2, 4)}
        net.rules.append(Rule({dice.randrange(2): moved, **read}, {dice.randrange(2): moved, **give}))
    return net


def reversal_bounded(dice: Dice) -> Machine:
    """In each location, each counter only rises or only falls."""
    machine = dice.machine(locations=dice.randint(2, 3))
    machine.rules = [dice.rule(machine, q, q + 1, 0.15) for q in range(machine.locations - 1)]
    rising = [{x for x in range(machine.counters) if q == 0 or dice.random() < 0.5} for q in range(machine.locations)]
    while len(machine.rules) < MOST_TRANSITIONS:
        q = dice.randrange(machine.locations)
        moved = dice.tokens(range(machine.counters), 0.6)
        give = {x: n for x, n in moved.items() if x in rising[q]}
        machine.rules.append(Rule({x: n for x, n in moved.items() if x not in give}, give, q, q))
    return machine


def flat_graph(dice: Dice) -> Machine:
    machine = dice.machine(locations=3)
    machine.rules = [dice.rule(machine, q, r, 0.05) for q, r in [(0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (0, 2)]]
    return machine


RANDOM: dict[str, Callable[[Dice], Machine]] = {
    "bpp": bpp,
    "reversible": lambda dice: rings(dice, [2, 2, 2]),
    "cyclic": lambda dice: rings(dice, dice.choice([[3, 3], [2, 4], [5], [6]])),
    "conflict_free": conflict_free,
    "persistent": persistent,
    "regular": regular,
    "reversal_bounded": reversal_bounded,
    "flat_graph": flat_graph,
    "two_counter_test_free": lambda dice: dice.connected(2),
    "lossy": lambda dice: dice.connected().with_unit_loops(lossy=True),
    "inserting": lambda dice: dice.connected(test_chance=0.15).with_unit_loops(lossy=False),
}


def lively_member(draw: Callable[[Dice], Machine], dice: Dice) -> Machine:
    while not (machine := draw(dice)).is_lively():
        pass
    return machine


def spawning_chain(n: int) -> Machine:
    """A source feeds a chain of stages, each of which turns a token into two."""
    stages = [Rule({i: 1}, {i + 1: 2}) for i in range(n - 1, 0, -1)]
    return Machine(n + 1, {0: 1}, [*stages, Rule({0: 1}, {0: 1, 1: 1})])


def reactions(n: int) -> Machine:
    """Two of each species make three of the next, and back. The first also catalyses itself."""
    pairs = [({i: 2}, {i + 1: 3}) for i in range(n - 1)] + [({0: 2}, {0: 5})]
    return Machine(n, {0: 2}, [rule for left, right in pairs for rule in (Rule(left, right), Rule(right, left))])


def doubling_ring(n: int) -> Machine:
    """Each location pours its counter into the next at twice the amount."""
    pours = [Rule({q: 1}, {(q + 1) % n: 2}, q, q) for q in range(n)]
    return Machine(n, {0: 1}, pours + [Rule({}, {}, q, (q + 1) % n) for q in range(n)], n)


def tested_chain(n: int) -> Machine:
    """Each location trades two of its counter for three of the next, and is left when its counter is 0."""
    trades = [Rule({q: 2}, {(q + 1) % n: 3}, q, q) for q in range(n)]
    exits = [Rule({}, {q: 1}, q, (q + 1) % n, frozenset({q})) for q in range(n)]
    return Machine(n, {0: 6}, trades + exits, n)


def phases(n: int) -> Machine:
    """The first location fills a counter, and each later one empties its counter into the next two."""
    rules = [Rule({}, {0: 2}), Rule({}, {0: 3})]
    for q in range(1, n):
        rules += [Rule({}, {}, q - 1, q), Rule({q - 1: 2}, {q: 1}, q, q), Rule({q - 1: 1}, {q: 1, n: 1}, q, q)]
    return Machine(n + 1, {}, rules, n)


SCALABLE: dict[str, Callable[[int], Machine]] = {
    "bpp": spawning_chain,
    "reversible": reactions,
    "lossy": lambda n: doubling_ring(n).with_unit_loops(lossy=True),
    "inserting": lambda n: tested_chain(n).with_unit_loops(lossy=False),
    "reversal_bounded": phases,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets random/CLASS-SEED.ca and scalable/CLASS-SIZE.ca")
    parser.add_argument("--count", type=int, default=100, help="random members of each class")
    parser.add_argument("--sizes", type=int, nargs="+", default=[4, 8, 16, 32], help="of each scalable family")
    options = parser.parse_args()
    machines = {
        f"random/{name}-{seed:03}.ca": lively_member(draw, Dice(f"{name} {seed}"))
        for name, draw in RANDOM.items()
        for seed in range(options.count)
    } | {f"scalable/{name}-{n:03}.ca": build(n) for name, build in SCALABLE.items() for n in options.sizes}
    for path, machine in machines.items():
        file = options.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(machine.text(), encoding="utf-8")


if __name__ == "__main__":
    main()
