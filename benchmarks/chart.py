"""The ratios as an SVG chart: a dot for each query, on a logarithmic axis."""

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import geometric_mean
from xml.sax.saxutils import escape

from benchmarks.race import Race
from benchmarks.tables import ratio

_WIDTH, _LEFT, _RIGHT = 860, 250, 740
_TOP, _ROW, _BOTTOM = 64, 40, 52
_COLOURS = {"BaseX": "#0072b2", "Saxon": "#d55e00", "lxml": "#009e73"}


def chart(groups: Mapping[str, Sequence[Race]]) -> str:
    """One row for each group of races and each peer that took part in it."""
    rows = [
        (f"{title}: {peer}", colour, timed)
        for title, races in groups.items()
        for peer, colour in _COLOURS.items()
        if (timed := [(race, value) for race in races if (value := race.ratio(peer))])
    ]
    powers = [math.log10(value) for _, _, timed in rows for _, value in timed]
    low, high = math.floor(min([0, *powers])), math.ceil(max([1, *powers]))
    floor = _TOP + _ROW * len(rows)

    def x_of(value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (math.log10(value) - low) / (high - low), 1)

    def shapes() -> Iterator[str]:
        yield '<rect width="100%" height="100%" fill="white"/>'
        yield _text(
            16, 28, "How many times faster pagebase is", 'font-size="16" font-weight="bold"'
        )
        yield _text(_WIDTH - 16, _TOP - 8, "geometric mean", 'text-anchor="end" fill="#555"')
        for tick in (10.0**power for power in range(low, high + 1)):
            yield _upright(x_of(tick), _TOP, floor, "#555" if tick == 1 else "#ddd", 1)
            yield _text(x_of(tick), floor + 16, f"{tick:,g}×", 'text-anchor="middle"')
        legend = (
            "A dot is a query, hollow if Saxon ran it for pagebase. A bar is the geometric mean."
        )
        yield _text(_LEFT, floor + 40, legend, 'fill="#555"')
        for number, (label, colour, timed) in enumerate(rows):
            y = _TOP + _ROW * number + _ROW // 2
            yield _text(_LEFT - 16, y + 4, label, 'text-anchor="end"')
            for place, (race, value) in enumerate(sorted(timed, key=lambda each: each[1])):
                fill = "none" if race.on_columns is False else colour
                yield (
                    f'<circle cx="{x_of(value)}" cy="{y + (0, -7, 7)[place % 3]}" r="4" '
                    f'fill="{fill}" fill-opacity="0.6" stroke="{colour}">'
                    f"<title>{escape(race.query)}: {ratio(value)}</title></circle>"
                )
            mean = geometric_mean(value for _, value in timed)
            yield _upright(x_of(mean), y - 15, y + 15, "black", 2.5)
            yield _text(_WIDTH - 16, y + 4, ratio(mean), 'text-anchor="end" font-weight="bold"')

    start = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{floor + _BOTTOM}" '
        f'viewBox="0 0 {_WIDTH} {floor + _BOTTOM}" font-family="sans-serif" font-size="13">'
    )
    return "\n".join([start, *shapes(), "</svg>\n"])


def _text(x: float, y: float, text: str, attributes: str) -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{escape(text)}</text>'


def _upright(x: float, top: float, bottom: float, colour: str, width: float) -> str:
    return f'<path d="M{x} {top}V{bottom}" stroke="{colour}" stroke-width="{width}"/>'
