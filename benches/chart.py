"""Draws recall against speed, as an SVG that reads on light and dark pages."""

from __future__ import annotations

import math

LEFT, RIGHT, TOP, BOTTOM = 64, 620, 20, 280


def chart(points: dict[str, tuple[float, float]]) -> str:
    """`points` has each engine's MB/s and recall."""

    def x(speed: float) -> float:
        return LEFT + (math.log10(speed) + 2) / 5 * (RIGHT - LEFT)

    def y(recall: float) -> float:
        return BOTTOM - recall / 100 * (BOTTOM - TOP)

    def text(left: float, top: float, words: str, anchor: str = "middle", more: str = "") -> str:
        return f'<text x="{left:.0f}" y="{top:.0f}" text-anchor="{anchor}" {more}>{words}</text>'

    parts = ['<rect width="640" height="330" fill="#fff"/>']
    for recall in (0.0, 25, 50, 75, 100):
        parts.append(f'<path d="M{LEFT} {y(recall):.0f}H{RIGHT}" stroke="#ddd"/>')
        parts.append(text(LEFT - 8, y(recall) + 4, f"{recall:g}%", "end"))
    parts += [text(x(10**power), BOTTOM + 18, f"{10**power:g}") for power in range(-2, 4)]
    parts.append(text((LEFT + RIGHT) / 2, BOTTOM + 40, "MB/s on page text (log scale)"))
    parts.append(text(-150, 16, "recall on presidio-synth", more='transform="rotate(-90)"'))
    for name, (speed, recall) in points.items():
        colour = "#0b6bcb" if name == "MaskAgent" else "#666"
        parts.append(f'<circle cx="{x(speed):.0f}" cy="{y(recall):.0f}" r="6" fill="{colour}"/>')
        side, anchor = (-12, "end") if speed > 1 else (12, "start")
        label = f"{name}: {recall:.0f}%, {speed:.3g} MB/s"
        parts.append(text(x(speed) + side, y(recall) + 4, label, anchor, f'fill="{colour}"'))
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 330" font-size="13"'
    return "\n".join([f'{head} font-family="sans-serif">', *parts, "</svg>", ""])
