"""Results as Markdown. A ratio is a peer's figure over pagebase's, so more is better."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from statistics import geometric_mean

from benchmarks.measuring import CAP_SECONDS
from benchmarks.memory import Cost
from benchmarks.race import CAPPED, OURS, Race


def load_table(loads: Mapping[str, Cost]) -> str:
    rows = [
        [
            name,
            duration(load.seconds),
            ratio(load.seconds / loads[OURS].seconds),
            megabytes(load.peak_bytes),
        ]
        for name, load in loads.items()
    ]
    return table(["Loader", "Time", "Ratio", "Private memory, all processes"], rows)


def disk_table(sizes: Mapping[str, int]) -> str:
    rows = [[name, megabytes(size), ratio(size / sizes[OURS])] for name, size in sizes.items()]
    return table(["Database", "Size", "Ratio"], rows)


def race_table(races: Sequence[Race], peers: Sequence[str]) -> str:
    header = ["Query", OURS, *(cell for peer in peers for cell in (peer, "Ratio"))]
    rows = []
    for race in races:
        pairs = [(_outcome(race, peer), _mean_ratio([race], peer)) for peer in peers]
        ours = _outcome(race, OURS) + " on Saxon" * (race.on_columns is False)
        rows.append([race.query, ours, *chain(*pairs), race.checked_against or "nothing"])
    groups = {"Geometric mean": races}
    if 0 < len(plain := [race for race in races if not race.uses_library]) < len(races):
        groups[f"Of the {len(plain)} without `pb:`"] = plain
    for title, group in groups.items():
        pairs = [("", _mean_ratio(group, peer)) for peer in peers]
        rows.append([f"**{title}**", "", *chain(*pairs), ""])
    return table([*header, "Checked against"], rows) + _counts(races)


def overall(races: Sequence[Race], peers: Sequence[str]) -> str:
    """One geometric mean for each peer that took part."""
    rows = [[peer, mean] for peer in peers if (mean := _mean_ratio(races, peer))]
    return table(["Peer", f"Geometric mean of {len(races)} queries"], rows) + _counts(races)


def _counts(races: Sequence[Race]) -> str:
    return _share_of_columns(races) + _slower_than_basex(races)


def _slower_than_basex(races: Sequence[Race]) -> str:
    ratios = [(race.query, value) for race in races if (value := race.ratio("BaseX"))]
    if not ratios:
        return ""
    slower = [query for query, value in ratios if value < 1]
    names = f" ({', '.join(slower)})" if slower else ""
    return f"\n\nSlower than BaseX: {len(slower)} of {len(ratios)}{names}."


def _share_of_columns(races: Sequence[Race]) -> str:
    if all(race.on_columns is None for race in races):
        return ""
    count = sum(bool(race.on_columns) for race in races)
    return f"\n\nColumns ran {count} of {len(races)} ({count / len(races):.0%})."


def growth_row(
    work: str, first: float, second: float, show: Callable[[float], str] | None = None
) -> list[str]:
    """Two of pagebase's own figures, seconds by default, and the second over the first."""
    show = show or duration
    return [work, show(first), show(second), ratio(second / first) if first else ""]


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def _mean_ratio(races: Sequence[Race], peer: str) -> str:
    """A cap makes it a bound."""
    ratios = [value for race in races if (value := race.ratio(peer))]
    if not ratios:
        return ""
    capped = {name for race in races for name in (OURS, peer) if race.seconds.get(name) == CAPPED}
    bound = "" if not capped else "~ " if len(capped) > 1 else "< " if OURS in capped else "> "
    share = f" ({len(ratios)} of {len(races)})" if len(ratios) < len(races) else ""
    return f"{bound}{ratio(geometric_mean(ratios))}{share}"


def ratio(value: float) -> str:
    return f"{value:,.1f}×" if value >= 2 else f"{value:.2f}×"


def _outcome(race: Race, name: str) -> str:
    return duration(race.seconds[name]) if name in race.seconds else race.faults.get(name, "")


def duration(seconds: float) -> str:
    if seconds == CAPPED:
        return f"capped at {CAP_SECONDS:.0f} s"
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])
