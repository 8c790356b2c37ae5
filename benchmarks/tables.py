"""Results as Markdown. A ratio is a peer's figure over pagebase's, so more is better."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import geometric_mean

from benchmarks.measuring import CAP_SECONDS, Load
from benchmarks.race import CAPPED, OURS, Race


def load_table(loads: Mapping[str, Load]) -> str:
    rows = [
        [
            name,
            _duration(load.seconds),
            _ratio(load.seconds / loads[OURS].seconds),
            megabytes(load.peak_bytes),
        ]
        for name, load in loads.items()
    ]
    return _table(["Loader", "Time", "Ratio", "Peak memory of one process"], rows)


def disk_table(sizes: Mapping[str, int]) -> str:
    rows = [[name, megabytes(size), _ratio(size / sizes[OURS])] for name, size in sizes.items()]
    return _table(["Database", "Size", "Ratio"], rows)


def race_table(races: Sequence[Race], peers: Sequence[str]) -> str:
    header = ["Query", OURS]
    rows = [[race.query, _outcome(race, OURS)] for race in races]
    means = ["**Geometric mean**", ""]
    for peer in peers:
        header += [peer, "Ratio"]
        for row, race in zip(rows, races, strict=True):
            row += [_outcome(race, peer), _mean_ratio([race], peer)]
        means += ["", _mean_ratio(races, peer)]
    for row, race in zip(rows, races, strict=True):
        row.append(race.checked_against or "nothing")
    return _table([*header, "Checked against"], [*rows, [*means, ""]])


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def _mean_ratio(races: Sequence[Race], peer: str) -> str:
    """A capped peer counts as taking the cap, which makes the ratio a lower bound."""
    pairs = [
        (race.seconds[peer], race.seconds[OURS])
        for race in races
        if peer in race.seconds and race.seconds.get(OURS, CAPPED) != CAPPED
    ]
    if not pairs:
        return ""
    mean = geometric_mean(min(theirs, CAP_SECONDS) / ours for theirs, ours in pairs)
    bound = "> " if any(theirs == CAPPED for theirs, _ in pairs) else ""
    share = f" ({len(pairs)} of {len(races)})" if len(pairs) < len(races) else ""
    return f"{bound}{_ratio(mean)}{share}"


def _ratio(ratio: float) -> str:
    return f"{ratio:,.1f}×" if ratio >= 2 else f"{ratio:.2f}×"


def _outcome(race: Race, name: str) -> str:
    return _duration(race.seconds[name]) if name in race.seconds else race.faults.get(name, "")


def _duration(seconds: float) -> str:
    if seconds == CAPPED:
        return f"capped at {CAP_SECONDS:.0f} s"
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *rows])
