"""Which elements the style sheets of rendered pages hide."""

from weakref import WeakKeyDictionary

import numpy as np

from pagebase.arrays import NO_INTS, Ints, Mask
from pagebase.query.engines.columns.scope import QueryRun
from pagebase.store.index.nodes import Kind
from pagebase.store.index.segment import Segment

_styled_away: WeakKeyDictionary[Segment, tuple[Ints, Ints]] = WeakKeyDictionary()


def styled_away(segment: Segment, run: QueryRun) -> tuple[Ints, Ints]:
    """The rows that the style sheets of rendered pages remove, and those that they leave unseen."""
    if (known := _styled_away.get(segment)) is None:
        roots, versions = run.forest.pages_in(segment)
        removed, unseen = [NO_INTS], [NO_INTS]
        for root, hidden in zip(roots.tolist(), run.snapshot.hidden(versions), strict=True):
            if hidden and any(hidden):
                rows = np.arange(root, segment.ends(np.array([root]))[0])
                elements = rows[segment.kinds(rows) == Kind.ELEMENT]
                removed.append(elements[hidden.removed])
                unseen.append(elements[hidden.unseen])
        known = _styled_away[segment] = (np.concatenate(removed), np.concatenate(unseen))
    return known


def are_styled_away(ids: Ints, way: int, run: QueryRun) -> Mask:
    """`way` is 0 for removed, and 1 for unseen."""
    found = run.forest.measure(ids, lambda it: np.isin(it.rows, styled_away(it.segment, run)[way]))
    return found.astype(np.bool_)
