#!/usr/bin/env python3
"""Prints a Markdown table of the states, edges and time that each LTL engine needs on scalable models.

Every property holds, so each engine must explore its whole product.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

FLATACC = Path(__file__).resolve().parent.parent / "build" / "flatacc"
ENGINES = ["auto", "explicit", "bcz", "sog", "sop", "slap", "slap-fst", "el", "owcty"]
INCLUSIONS = ["dead-inclusion", "stack-inclusion", "reverse-inclusion"]


def philosophers(n: int) -> str:
    """Each takes both forks at once. If two neighbours both keep eating, the first keeps thinking too."""
    text = "".join(f"counters thinks{i}, hungry{i}, eats{i}, fork{i};\n" for i in range(n))
    text += f"init: {' and '.join(f'thinks{i} = 1 and fork{i} = 1' for i in range(n))};\n"
    for i in range(n):
        left, right = f"fork{i}", f"fork{(i + 1) % n}"
        text += f"transition want{i}: do thinks{i} -= 1, hungry{i} += 1;\n"
        text += f"transition take{i}: do hungry{i} -= 1, {left} -= 1, {right} -= 1, eats{i} += 1;\n"
        text += f"transition drop{i}: do eats{i} -= 1, {left} += 1, {right} += 1, thinks{i} += 1;\n"
    return text + "ltl fed: (G F eats0 = 1 and G F eats1 = 1) -> G F thinks0 = 1;\n"


def pipeline(stages: int, jobs: str) -> str:
    """Jobs pass the stages in turn, and each stage is emptied in the end."""
    text = f"parameters n;\ncounters {', '.join(f's{i}' for i in range(stages + 1))};\ninit: s0 = n and {jobs};\n"
    text += "".join(f"transition pass{i}: do s{i} -= 1, s{i + 1} += 1;\n" for i in range(stages))
    return text + "ltl drains: G (s1 >= 1 -> F (s1 = 0 and F G s2 = 0));\n"


def lock(processes: str) -> str:
    """The lock is released again and again."""
    return f"""parameters n; counters idle, waiting, critical, free; init: idle = n and free = 1 and {processes};
        transition request: do idle -= 1, waiting += 1;
        transition enter: do waiting -= 1, free -= 1, critical += 1;
        transition leave: do critical -= 1, free += 1, idle += 1;
        ltl released: G (critical = 1 -> F free = 1) and G (waiting >= 1 -> F critical = 1);"""


def measure(model: str, arguments: list[str], options: argparse.Namespace) -> str:
    command = [options.flatacc, "-", "--input-format", "ca", "--format", "json", "--timeout", options.timeout]
    run = subprocess.run([*command, *arguments], input=model, capture_output=True, encoding="utf-8", check=False)
    report = json.loads(run.stdout)
    answer = report["properties"][0]
    if answer["verdict"] != "holds":
        return str(answer["verdict"])
    sizes = re.search(r"among (\d+) .*? and (\d+) ", answer["argument"])
    return (f"{sizes[1]} / {sizes[2]} / " if sizes else "") + f"{report['seconds'] * 1000:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--philosophers", type=int, default=9)
    parser.add_argument("--jobs", type=int, default=20, help="in the pipeline of four stages")
    parser.add_argument("--timeout", default="10", help="seconds for each run")
    parser.add_argument("--flatacc", default=str(FLATACC))
    options = parser.parse_args()
    models = {
        f"{options.philosophers} philosophers": philosophers(options.philosophers),
        f"pipeline, {options.jobs} jobs": pipeline(4, f"n = {options.jobs}"),
        "pipeline, any number": pipeline(4, "n >= 1"),
        "lock, any number": lock("n >= 1"),
    }
    variants = {engine: ["--ltl-engine", engine] for engine in ENGINES}
    for engine in ("bcz", "sog"):
        variants |= {f"{engine} without {name}": [*variants[engine], "--ltl-without", name] for name in INCLUSIONS}
    print(f"| Engine | {' | '.join(models)} |\n|{'---|' * (len(models) + 1)}")
    for name, arguments in variants.items():
        print(f"| {name} | {' | '.join(measure(model, arguments, options) for model in models.values())} |", flush=True)


if __name__ == "__main__":
    main()
