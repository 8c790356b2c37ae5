"""Finds the records that stand apart from their list, such as a best match in a box above it."""

from collections.abc import Sequence
from itertools import islice

from pagebase.learn.page.outline import similarity
from pagebase.learn.page.paths import Step, select
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node, by_order
from pagebase.learn.records import predicates
from pagebase.learn.records.evidence import Evidence
from pagebase.learn.records.locating import locate
from pagebase.learn.records.predicates import Steps
from pagebase.learn.records.weights import Strays

_MOST_LEVELS = 2
_MOST_MODELS = 10
_MOST_STRAYS = 100


def find_strays(records: Sequence[Node], evidence: Evidence) -> list[Node]:
    """They have the records' class and much their shape, and little or no text lies between."""
    holder = records[0].common_ancestor(records[-1])
    name = predicates.identity(records)
    if len(records) < 2 or not any(map(predicates.is_name, name)):
        return []
    around = [holder, *islice(holder.ancestors(), _MOST_LEVELS)][-1]
    own = set(records)
    alike = {
        node: max(similarity(node.shape, it.shape) for it in records[:_MOST_MODELS])
        for node in Step("descendant", records[0].name, *name).select(around)
        if node not in own and node.hider < 0 and node.pieces
    }
    if len(alike) > _MOST_STRAYS:
        return []
    strays: list[Node] = []
    for node in sorted(alike, key=lambda it: -alike[it]):
        least, most_between = Strays.AMONG if holder.holds(node) else Strays.BESIDE
        if (
            alike[node] >= least
            and not any(it.holds(node) or node.holds(it) for it in (*records, *strays))
            and not (evidence.is_in_frame(node) or evidence.is_in_carousel(node))
            and _chars_between(node, records, list(alike)) <= most_between
        ):
            strays.append(node)
    return strays


def _chars_between(node: Node, records: Sequence[Node], alike: Sequence[Node]) -> int:
    before = node.order < records[0].order
    start, stop = (node.end, records[0].order) if before else (records[-1].end, node.order)
    texts = node.tree.between(TEXT, start, stop)
    return sum(it.chars for it in texts if it.hider < 0 and not any(e.holds(it) for e in alike))


def with_strays(path: Steps, strays: Sequence[Node], document: Node) -> Steps:
    """A path to them as well, if one gives nothing else."""
    if not strays:
        return path
    wanted = sorted({*select(path, document), *strays}, key=by_order)
    holder = wanted[0].common_ancestor(wanted[-1])
    named = Step("descendant", wanted[0].name, *predicates.identity(wanted))
    own = set(wanted)
    others = [it for it in named.select(holder) if it not in own]
    tests = predicates.tell_apart(wanted, others, predicates.marks_of, named.tests)
    wider = (*locate([holder], [document]), Step("descendant", named.name, *tests))
    return wider if select(wider, document) == wanted else path
