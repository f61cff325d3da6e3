#!/usr/bin/env python3
"""Run flatacc and its rivals side by side on a folder of models, and print times and ratios.

    bench/compare.py examples --baseline sweep
    bench/compare.py MODELS --task=--check --baseline spacer --rival 'mist=mist --backward {}'

In a rival's command, {} is the model and {.EXT} is the model converted to that format, outside the timing.
A rival has solved a model if it exits with 0 within the time limit.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import re
import shlex
import signal
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from cactus import cactus_plot

MODEL_EXTENSIONS = {".ca", ".spec", ".fst", ".pnml", ".net", ".lola"}
BUILD = Path(__file__).resolve().parent.parent / "build"
SECONDS_NOT_WORTH_REPEATING = 1.0

Times = dict[Path, float]  # of the models that a program solved


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]
    answers: tuple[int, ...] = (0,)  # the exit codes that mean "solved"


def timed(command: list[str], answers: tuple[int, ...], limit: float, output: IO[bytes] | None = None) -> float | None:
    """The wall time of a run that ended with an answer."""
    # `subprocess` and the start of the timer would add a millisecond or two, which is much of a short run.
    actions: list[tuple[object, ...]] = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
    if output:
        actions.append((os.POSIX_SPAWN_DUP2, output.fileno(), 1))
    groups: list[int] = []

    def kill() -> None:
        for group in groups:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(group, signal.SIGKILL)

    timer = threading.Timer(limit, kill)
    timer.start()
    try:
        started = time.perf_counter()
        groups.append(os.posix_spawnp(command[0], command, os.environ, file_actions=actions, setpgroup=0))
        code = os.waitstatus_to_exitcode(os.waitpid(groups[0], 0)[1])
        return time.perf_counter() - started if code in answers else None
    finally:
        timer.cancel()
        kill()


def argument_for(word: str, model: Path, flatacc: str, scratch: Path) -> str:
    def replace(match: re.Match[str]) -> str:
        if not match[1]:
            return str(model)
        converted = scratch / f"model{match[1]}"
        command = [flatacc, str(model), "--convert", "--quiet", "-o", str(converted)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return str(converted)

    return re.sub(r"\{(\.\w+)?\}", replace, word)


def measure(program: Program, model: Path, options: argparse.Namespace) -> float | None:
    """The median of a few runs, or None if the program does not solve the model."""
    with tempfile.TemporaryDirectory() as scratch:
        try:
            command = [argument_for(word, model, options.flatacc, Path(scratch)) for word in program.command]
        except subprocess.CalledProcessError:
            return None
        times: list[float] = []
        while len(times) < options.repeat and sum(times) < SECONDS_NOT_WORTH_REPEATING:
            seconds = timed(command, program.answers, options.timeout)
            if seconds is None:
                return None
            times.append(seconds)
        return statistics.median(times)


def programs_from(options: argparse.Namespace) -> list[Program]:
    def flatacc(name: str, extra: str) -> Program:
        arguments = [*shlex.split(options.task), *shlex.split(extra), "--timeout", "0"]
        return Program(name, [options.flatacc, "{}", *arguments], (0, 1))

    programs = [flatacc("flatacc", "")]
    programs += [flatacc(extra, extra) for extra in options.variant]
    baseline = str(Path(options.flatacc).parent / "baseline")
    programs += [Program(name, [baseline, name, "{}"]) for name in options.baseline]
    for rival in options.rival:
        name, _, command = rival.partition("=")
        programs.append(Program(name, shlex.split(command)))
    return programs


def summary(name: str, times: Times, ours: dict[str, Times], total: int) -> str:
    line = f"{name}: solved {len(times)} of {total}"
    if times:
        line += f", geometric mean {statistics.geometric_mean(times.values()):.4f} s"
    for variant, own in ours.items():
        if name not in ours and (both := times.keys() & own.keys()):
            ratio = statistics.geometric_mean(times[model] / own[model] for model in both)
            line += f"\n  takes {ratio:.1f} times as long as {variant} on the {len(both)} that both solve"
    return line


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--task", default="--post-star", help="what flatacc is asked, as in --task=--check")
    parser.add_argument("--baseline", action="append", default=[], choices=["sweep", "spacer"])
    parser.add_argument("--rival", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--variant", action="append", default=[], metavar="OPTIONS", help="flatacc with more options")
    parser.add_argument("--only", default="", help="a regular expression that the model's path must match")
    parser.add_argument("--timeout", default=10, type=float, help="seconds for each run")
    parser.add_argument("--repeat", default=5, type=int, help="runs of a quick model, of which the median counts")
    parser.add_argument("--cactus", type=Path, metavar="FILE.svg", help="plot the models solved within each time")
    parser.add_argument("--flatacc", default=str(BUILD / "flatacc"))
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    files = sorted(options.folder.rglob("*"))
    models = [path for path in files if path.suffix in MODEL_EXTENSIONS and re.search(options.only, str(path))]
    if not models:
        raise SystemExit(f"compare.py: no model in {options.folder}")
    programs = programs_from(options)
    results: dict[str, Times] = {program.name: {} for program in programs}
    print("".join(f"{name[-23:]:>24}" for name in results), " model")
    for model in models:
        for program in programs:
            seconds = measure(program, model, options)
            if seconds is not None:
                results[program.name][model] = seconds
            print(f"{'-' if seconds is None else f'{seconds:.4f}':>24}", end="", flush=True)
        print(" ", model.relative_to(options.folder))
    ours = {name: results[name] for name in ("flatacc", *options.variant)}
    for name, times in results.items():
        print(summary(name, times, ours, len(models)))
    if options.cactus:
        series = {name: list(times.values()) for name, times in results.items()}
        options.cactus.write_text(cactus_plot(series, len(models), options.timeout))


if __name__ == "__main__":
    main()
