#!/usr/bin/env python3
"""Time flatacc on models of growing size, and print a table of seconds and peak memory, which has no limit here.

bench/scale.py --nodes 10000 100000 1000000
"""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from compare import BUILD


def pnml(marked: Iterator[tuple[str, int]], steps: Iterator[tuple[str, list[str], list[str]]]) -> Iterator[str]:
    yield '<pnml><net id="net" type="ptnet"><page id="page">'
    for place, tokens in marked:
        marking = f"<initialMarking><text>{tokens}</text></initialMarking>" if tokens else ""
        yield f'<place id="{place}">{marking}</place>'
    for name, inputs, outputs in steps:
        yield f'<transition id="{name}"/>'
        yield from (f'<arc source="{place}" target="{name}"/>' for place in inputs)
        yield from (f'<arc source="{name}" target="{place}"/>' for place in outputs)
    yield "</page></net></pnml>"


def philosophers(nodes: int) -> Iterator[str]:
    """Each takes the left fork and then the right one. The deadlock is as many steps away as there are of them."""
    seats = range(nodes // 7)

    def steps() -> Iterator[tuple[str, list[str], list[str]]]:
        for i in seats:
            right = f"fork{(i + 1) % len(seats)}"
            yield f"left{i}", [f"think{i}", f"fork{i}"], [f"wait{i}"]
            yield f"right{i}", [f"wait{i}", right], [f"eat{i}"]
            yield f"rest{i}", [f"eat{i}"], [f"think{i}", f"fork{i}", right]

    kinds = {"think": 1, "fork": 1, "wait": 0, "eat": 0}
    return pnml(((f"{kind}{i}", tokens) for i in seats for kind, tokens in kinds.items()), steps())


def ring(nodes: int) -> Iterator[str]:
    """Two tokens go round."""
    length = nodes // 2
    return pnml(
        ((f"p{i}", 2 if i == 0 else 0) for i in range(length)),
        ((f"t{i}", [f"p{i}"], [f"p{(i + 1) % length}"]) for i in range(length)),
    )


def line(nodes: int) -> Iterator[str]:
    """A line of locations, of which the last has a loop."""
    length = nodes // 2
    yield f"counters x; locations {', '.join(f'l{i}' for i in range(length))}; init: at l0 and x = 0;"
    yield from (f"transition t{i} from l{i} to l{min(i + 1, length - 1)}: do x += 1;" for i in range(length))


Family = Callable[[int], Iterator[str]]
# What is measured, the model, its extension and the options.
ROWS: list[tuple[str, Family, str, list[str]]] = [
    ("a near target among philosophers", philosophers, "pnml", ["--reachable", "eat0 = 1 and eat2 = 1"]),
    ("an invariant of two of them", philosophers, "pnml", ["--never", "eat0 = 1 and eat1 = 1"]),
    ("their deadlock", philosophers, "pnml", ["--deadlock"]),
    ("reducing a ring", ring, "pnml", ["--never", "p0 + p1 > 2"]),
    ("searching round it", ring, "pnml", ["--reachable", "p0 = 0 and p1 = 0 and p9 = 2", "--engine", "walk"]),
    ("`--live` on a line of locations", line, "ca", ["--live"]),
]


def measure(command: list[str]) -> str:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        return "unknown" if process.returncode == 3 else f"exit {process.returncode}"
    return f"{time.perf_counter() - started:.2f} s, {usage.ru_maxrss >> 10} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--nodes", nargs="+", type=int, default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--timeout", default="120", help="seconds for each run")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write the models there")
    parser.add_argument("--flatacc", default=str(BUILD / "flatacc"))
    options = parser.parse_args()
    print("| Nodes |", " | ".join(f"{nodes:,}" for nodes in options.nodes), "|")
    print("|---|" + "--:|" * len(options.nodes))
    with tempfile.TemporaryDirectory() as scratch:
        for title, family, extension, task in ROWS:
            cells = []
            for nodes in options.nodes:
                model = (options.keep or Path(scratch)) / f"{family.__name__}-{nodes}.{extension}"
                if not model.exists():
                    with model.open("w") as file:
                        file.writelines(f"{text}\n" for text in family(nodes))
                cells.append(
                    measure([options.flatacc, str(model), *task, "--memory", "0", "--timeout", options.timeout])
                )
            print(f"| {title} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
