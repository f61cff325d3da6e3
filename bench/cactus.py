"""A cactus plot in SVG: how many models each program solves within a given time."""

from __future__ import annotations

import math
from html import escape

WIDTH, HEIGHT = 720, 380
LEFT, RIGHT, TOP, BOTTOM = 70, 570, 20, 330
FASTEST = 0.001
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"]


def label(x: float, y: float, text: str, anchor: str, colour: str = "#333") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{escape(text)}</text>'


def cactus_plot(series: dict[str, list[float]], models: int, limit: float) -> str:
    def x_of(solved: int) -> float:
        return LEFT + (RIGHT - LEFT) * solved / models

    def y_of(seconds: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * math.log(max(seconds, FASTEST) / FASTEST) / math.log(limit / FASTEST)

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for power in range(round(math.log10(FASTEST)), math.floor(math.log10(limit)) + 1):
        y = y_of(10**power)
        parts += [f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="#ddd"/>', label(LEFT - 8, y + 4, f"{10**power} s", "end")]
    for solved in range(0, models + 1, math.ceil(models / 10)):
        parts.append(label(x_of(solved), BOTTOM + 18, str(solved), "middle"))
    parts.append(label((LEFT + RIGHT) / 2, BOTTOM + 40, f"models solved, of {models}", "middle"))
    for i, (name, times) in enumerate(series.items()):
        colour = COLOURS[i % len(COLOURS)]
        points = " ".join(f"{x_of(n):.1f},{y_of(seconds):.1f}" for n, seconds in enumerate(sorted(times), 1))
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(label(RIGHT + 15, TOP + 20 * (i + 1), f"{name} ({len(times)})", "start", colour))
    frame = f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"])
