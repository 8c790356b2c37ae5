"""The rows that a match gives: each row with its entity, each entity merged, or pairs to review."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress, islice, pairwise
from typing import Any

import numpy as np

from pagebase.arrays import Ints, offsets_of, stable_order
from pagebase.rows.formats.cells import cell_texts
from pagebase.rows.items import Item
from pagebase.views.cells import has_value
from pagebase.views.match.decided import Decided
from pagebase.views.match.linkage.linking import Linkage
from pagebase.views.match.sources import Table

Columns = dict[str, list[Any]]

_URL = re.compile(r"[a-z]+://", re.IGNORECASE)
_LISTED = ("view", "entity", "score")
_MERGED = ("entity", "score", "rows", "conflicts")


def listed(table: Table, linkage: Linkage, ids: Sequence[str]) -> Columns:
    """The rows of an entity are together."""
    names = [source.name for source in table.sources]
    own: Columns = {
        "view": _at(names, table.numbers),
        "entity": _at(ids, linkage.entities),
        "score": linkage.scores.tolist(),
    }
    for name, shown in _shown_names(table, _LISTED).items():
        own[shown] = table.values([name] * len(names))
    order = stable_order(linkage.entities)
    return {name: _at(values, order) for name, values in own.items()}


def listed_key(table: Table) -> tuple[str, ...]:
    """The columns that tell the listed rows apart, if each view has a key."""
    if not all(source.key for source in table.sources):
        return ()
    shown = _shown_names(table, _LISTED)
    return ("view", *dict.fromkeys(shown.get(it, it) for own in table.sources for it in own.key))


def merged(table: Table, linkage: Linkage, ids: Sequence[str]) -> Columns:
    """Each column has the value that most views give, or else that of the earliest view."""
    order = stable_order(linkage.entities)
    bounds = list(pairwise(offsets_of(np.bincount(linkage.entities)).tolist()))
    views = _at([source.name for source in table.sources], table.numbers[order])
    scores, references = linkage.scores[order].tolist(), _at(table.references, order)
    conflicts: list[dict[str, Any]] = [{} for _ in bounds]
    own: Columns = {"entity": list(ids), "score": [min(scores[a:b]) for a, b in bounds]}
    compared = {each.name for each in table.compared}
    for shown, (columns, is_key) in _merged_columns(table).items():
        values = _at(table.values(columns), order)
        texts, is_filled = list(cell_texts(values)), list(map(has_value, values))
        # Each view has its own keys and links, so those are no disagreement.
        are_links = all(_URL.match(text) for text in compress(texts, is_filled))
        is_shown = shown in compared or not (is_key or are_links)
        own[shown] = chosen = []
        for found, (start, stop) in zip(conflicts, bounds, strict=True):
            rows = [row for row in range(start, stop) if is_filled[row]]
            if len(rows) > 1 and len({texts[row] for row in rows}) > 1:
                given = {(views[row], texts[row]): row for row in rows}
                winner = Counter(text for _, text in given).most_common(1)[0][0]
                rows = [row for row in rows if texts[row] == winner]
                if is_shown:
                    found[shown] = _by_view(
                        [(view, values[row]) for (view, _), row in given.items()]
                    )
            chosen.append(values[rows[0]] if rows else None)
    own["rows"] = [references[start:stop] for start, stop in bounds]
    return own | {"conflicts": [found or None for found in conflicts]}


def least_certain(
    table: Table, linkage: Linkage, decided: Decided, threshold: float, limit: int
) -> list[Item]:
    """The pairs whose score is nearest the threshold, without those that are decided."""
    doubts = abs(linkage.pair_scores - threshold)
    order = np.argsort(doubts, kind="stable")
    order = order[(linkage.pair_scores[order] > 0) & (linkage.pair_scores[order] < 1)]
    references = table.references
    pairs = zip(linkage.left[order], linkage.right[order], linkage.pair_scores[order], strict=True)
    undecided = (it for it in pairs if not decided.settles(references[it[0]], references[it[1]]))
    return [
        {
            "left": references[left],
            "right": references[right],
            "score": float(score),
            "matched": bool(linkage.entities[left] == linkage.entities[right]),
            **{
                f"{side}_{compared.name}": texts[row]
                for compared, texts in zip(table.compared, table.texts, strict=True)
                for side, row in (("left", left), ("right", right))
            },
        }
        for left, right, score in islice(undecided, limit)
    ]


def _at(values: Sequence[Any], places: Ints) -> list[Any]:
    return list(map(values.__getitem__, places.tolist()))


def _by_view(values: list[tuple[str, Any]]) -> dict[str, Any]:
    grouped: dict[str, list[Any]] = {}
    for view, value in values:
        grouped.setdefault(view, []).append(value)
    return {view: own if own[1:] else own[0] for view, own in grouped.items()}


def _shown_names(table: Table, reserved: Collection[str]) -> dict[str, str]:
    """A view's own `score` becomes `source_score`."""
    names = {name: name for source in table.sources for name in source.columns}
    for name in reserved:
        while name in names and (names[name] in reserved or names[name] in names.keys() - {name}):
            names[name] = f"source_{names[name]}"
    return names


def _merged_columns(table: Table) -> dict[str, tuple[list[str | None], bool]]:
    """What each view calls the column, and whether it is a key."""
    shown = _shown_names(table, _MERGED)
    found: dict[str, tuple[list[str | None], bool]] = {}
    for number, source in enumerate(table.sources):
        compared = {each.columns[number]: each.name for each in table.compared}
        for column in source.columns:
            earlier = (it for it in found if source.find(it) == column)
            name = compared.get(column) or next(earlier, column)
            is_key = column in source.key and column not in compared
            columns, _ = found.setdefault(
                shown.get(name, name), ([None] * len(table.sources), is_key)
            )
            columns[number] = (
                columns[number] if column not in compared and columns[number] else column
            )
    return found
