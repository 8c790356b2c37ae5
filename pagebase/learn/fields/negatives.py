"""Finds what marks the pages of negative examples, such as a `Sold out` badge."""

import re
from collections.abc import Iterator, Sequence

from pagebase.learn.fields.labels import LONGEST_LABEL, Labels, is_aside
from pagebase.learn.fields.page_types import feature_counts, is_layout
from pagebase.learn.fields.proposals import label_path, steps_matching
from pagebase.learn.page.paths import Path, Risk, Step, has_any
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Unit

_STATUS = re.compile(
    r"sold.?out|out.?of.?stock|unavailable|not.available|no.longer|discontinued|expired|not.found"
    r"|@disabled"
    r"|ausverkauft|épuisé|indisponible|agotado|esaurito|uitverkocht|售罄|缺货",
    re.IGNORECASE,
)
_MOST_NODES = 5000


def marker_of(
    page: Unit, examples: Sequence[Unit], alike: Sequence[Unit], most_share: float
) -> Path | None:
    """Something that the page has and no example has. A status may be on any number of the
    alike pages, and anything else on at most that share of them."""
    ranks = {}
    for path in _markers(page):
        if not any(map(path.select, examples)):
            count, is_status = sum(bool(path.select(it)) for it in alike), _STATUS.search(path.text)
            if is_status or count <= most_share * len(alike):
                is_vague = is_layout("." + path.text.rpartition(', "')[2].rstrip('")]'))
                ranks[path] = (not is_status, count, bool(is_vague), path.cost)
    return min(ranks, key=ranks.__getitem__, default=None)


def _markers(page: Unit) -> Iterator[Path]:
    seen: set[object] = set()
    for node in page.tree.nodes[page.node.order : page.end][:_MOST_NODES]:
        if node.name == TEXT:
            if len(node.text) <= LONGEST_LABEL and _STATUS.search(node.text) and not is_aside(node):
                yield label_path(node, Labels(()), 1)[0]
        elif node.name == "button" and node.get("disabled") is not None:
            yield Path().then(Step("descendant", "button", has_any("disabled", 1)))
        elif node.marks and (node.name, node.marks) not in seen and node is not page.node:
            seen.add((node.name, node.marks))
            # An id may name the page's content.
            paths = (Path().then(step) for step in steps_matching(node)[1:4])
            yield from (path for path in paths if path.risk == Risk.CLASSES)


def resembles(page: Unit, non_rows: Sequence[Unit], examples: Sequence[Unit]) -> bool:
    """Whether its markup is clearly more like that of a page that is no row than any example's."""

    def similarity(other: Unit) -> float:
        ours, theirs = ({it for it in feature_counts(u) if it[0] != " "} for u in (page, other))
        return len(ours & theirs) / (len(ours | theirs) or 1)

    nearest = max(map(similarity, non_rows), default=0)
    return 1 - nearest < (1 - max(map(similarity, examples))) / 2 if non_rows else False
