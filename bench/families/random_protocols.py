#!/usr/bin/env python3
"""Writes seeded random protocols for n processes as .ca files.

Every rule keeps the number of processes. Rules mix single moves, rendezvous, steps of two, broadcasts, zero tests
and a lock. A seed gives the same protocol whatever else is asked for.
"""

import argparse
import random
from pathlib import Path


def sum_text(names: list[str], constant: int) -> str:
    if not names:
        return str(constant)
    text = " + ".join(names)
    return f"{text} {'+' if constant > 0 else '-'} {abs(constant)}" if constant else text


def rule(dice: random.Random, states: list[str], entered: str, has_lock: bool) -> str:
    """The body of a transition that moves a process into `entered`, from an earlier state if there is one."""
    source = dice.choice(states[: states.index(entered)] or states[1:])
    moves = [(source, entered)]
    kind = dice.random()
    if kind < 0.2:
        moves *= 2
    elif kind < 0.45:
        moves.append((dice.choice(states), dice.choice(states)))
    taken = {state: sum(origin == state for origin, _ in moves) for state in states}
    guards = [f"{state} >= {count}" for state, count in taken.items() if count]
    untouched = [state for state in states if not taken[state]]
    if dice.random() < 0.3:
        guards.append(f"{dice.choice(untouched)} = 0")

    # A broadcast moves the processes that take no other part in the step.
    goes_to = {state: state for state in states}
    if dice.random() < 0.3:
        listener, destination = dice.sample(states, 2)
        goes_to[listener] = destination
    updates = []
    for state in states:
        origins = [origin for origin in states if goes_to[origin] == state]
        change = sum(target == state for _, target in moves) - sum(taken[origin] for origin in origins)
        if origins != [state] or change:
            updates.append(f"{state} := {sum_text(origins, change)}")
    if has_lock and dice.random() < 0.4:
        held = dice.randrange(2)
        guards.append(f"lock = {held}")
        updates.append(f"lock := {1 - held}")
    return f"when {' and '.join(guards)}" + (f" do {', '.join(updates)}" if updates else "")


def protocol(seed: int) -> str:
    dice = random.Random(seed)
    states = [f"s{i}" for i in range(dice.randint(3, 7))]
    has_lock = dice.random() < 0.4
    entered = states[1:] + [dice.choice(states) for _ in range(dice.randint(1, 4))]
    lines = [
        f"# Random protocol {seed}.",
        f"counters {', '.join([*states, 'lock'] if has_lock else states)};",
        "parameters n;",
        "init: n >= 1 and s0 = n;",
        *(f"transition t{i}: {rule(dice, states, state, has_lock)};" for i, state in enumerate(entered)),
    ]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write protocol-SEED.ca")
    parser.add_argument("--count", type=int, default=60, help="how many protocols (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first (default: %(default)s)")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for seed in range(arguments.seed, arguments.seed + arguments.count):
        (arguments.folder / f"protocol-{seed:03}.ca").write_text(protocol(seed), encoding="utf-8")


if __name__ == "__main__":
    main()
