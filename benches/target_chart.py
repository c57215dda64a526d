"""Draws how near each figure comes to its target, as an SVG that reads on light and dark pages."""

from __future__ import annotations

from dataclasses import dataclass

WIDTH, ROW, TOP = 760, 26, 34
LEFT, TARGET = 385, 585
# A bar ends here at the latest, as a share of its target.
LONGEST = 1.3


@dataclass
class Figure:
    work: str
    measured: float
    target: float
    is_limit: bool = False
    """The figure must stay below its target."""

    def share(self) -> float:
        """It is 1 or more if the target is met."""
        return self.target / self.measured if self.is_limit else self.measured / self.target

    def target_in_words(self) -> str:
        return f"{'at most ' if self.is_limit else ''}{self.target:g}"


def _text(left: float, top: float, words: str, anchor: str) -> str:
    return f'<text x="{left:.0f}" y="{top:.0f}" text-anchor="{anchor}">{words}</text>'


def target_chart(figures: list[Figure]) -> str:
    height = TOP + ROW * len(figures) + 10
    parts = [f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>']
    for index, figure in enumerate(figures):
        top, length = TOP + ROW * index, min(figure.share(), LONGEST) * (TARGET - LEFT)
        colour = "#0b6bcb" if figure.share() >= 1 else "#aaa"
        parts += [
            _text(LEFT - 10, top + 13, figure.work.replace("`", ""), "end"),
            f'<rect x="{LEFT}" y="{top}" width="{length:.0f}" height="17" fill="{colour}"/>',
            _text(WIDTH - 10, top + 13, f"{figure.measured:.3g} / {figure.target:g}", "end"),
        ]
    parts += [
        f'<path d="M{TARGET} {TOP - 8}V{height - 10}" stroke="#000"/>',
        _text(TARGET, TOP - 14, "target", "middle"),
        _text(WIDTH - 10, TOP - 14, "measured / target", "end"),
    ]
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-size="12"'
    return "\n".join([f'{head} font-family="sans-serif">', *parts, "</svg>", ""])
