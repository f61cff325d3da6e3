#!/usr/bin/env python3
"""Turns the nets of a folder into families: the places that start with the most tokens get a parameter."""

import argparse
import re
import subprocess
from pathlib import Path

FLATACC = Path(__file__).resolve().parents[2] / "build" / "flatacc"
LEAST_TOKENS = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nets", type=Path, help="a tree of .pnml files")
    parser.add_argument("folder", type=Path, help="gets a .ca file for each net that starts with several tokens")
    parser.add_argument("--flatacc", default=str(FLATACC))
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for net in sorted(options.nets.rglob("*.pnml")):
        convert = [options.flatacc, str(net), "--convert", "--quiet"]
        text = subprocess.run(convert, check=True, capture_output=True, encoding="utf-8").stdout
        initial = text.partition("\ninit:")[2].partition(";")[0]
        tokens = {place: int(count) for place, count in re.findall(r'(\w+|"[^"]*") = (\d+)', initial)}
        most = max(tokens.values(), default=0)
        if most < LEAST_TOKENS:
            continue
        family = " and ".join(f"{place} = tokens" for place, count in tokens.items() if count == most)
        name = "-".join(net.relative_to(options.nets).with_suffix(".ca").parts)
        subprocess.run(
            [*convert, "--parameter", "tokens", "--init", family, "-o", options.folder / name],
            check=True,
            capture_output=True,
        )


if __name__ == "__main__":
    main()
