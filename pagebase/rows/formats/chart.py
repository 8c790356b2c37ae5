"""A column's values over the runs, as a figure for the HTML report."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from pagebase.rows.formats.options import Trend
from pagebase.rows.items import escape_text

_WIDTH, _HEIGHT = 720, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 80, 710, 10, 195


def chart(trend: Trend) -> str:
    values = [value for _, line in trend.lines for value in line if value is not None]
    low, high = min(values), max(values)
    first, last = trend.times[0], trend.times[-1]
    across = [_LEFT + (_RIGHT - _LEFT) * ((time - first) / (last - first)) for time in trend.times]

    def height(value: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * (value - low) / (high - low)

    parts = [
        f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{height(level):.0f}" y2="{height(level):.0f}"/>'
        f'<text x="{_LEFT - 8}" y="{height(level) + 4:.0f}" text-anchor="end">{level:,.7g}</text>'
        for level in (low, (low + high) / 2, high)
    ]
    for time, x, anchor in ((first, _LEFT, "start"), (last, _RIGHT, "end")):
        parts.append(f'<text x="{x}" y="{_HEIGHT - 6}" text-anchor="{anchor}">{time:%F %R}</text>')
    legend = []
    for number, (name, line) in enumerate(trend.lines):
        points = [None if y is None else (x, height(y)) for x, y in zip(across, line, strict=True)]
        parts.append(f'<g class="c{number}">{"".join(_strokes(points))}</g>')
        start, *_, end = (f"{value:,.15g}" for value in line if value is not None)
        legend.append(f'<li><b class="c{number}">●</b> {escape_text(name)}: {start} → {end}</li>')
    return (
        f"<figure><figcaption>{escape_text(trend.column)}</figcaption>\n"
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="Line chart">'
        f"{''.join(parts)}</svg>\n<ul>{''.join(legend)}</ul></figure>\n"
    )


def _strokes(points: Sequence[tuple[float, float] | None]) -> Iterator[str]:
    """A run without the value breaks the line."""
    for _, stretch in groupby(points, bool):
        if known := [point for point in stretch if point]:
            corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in known)
            yield f'<polyline points="{corners}"/>'
            yield from (f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.5"/>' for x, y in known)
