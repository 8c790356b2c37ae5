"""fn:path."""

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import NO_INTS, Ints, offsets_of, sorted_distinct, to_arrow
from pagebase.query.engines.columns.declined import check_size
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import text_of
from pagebase.query.engines.columns.values.column import INTEGER, Scalars, Strings
from pagebase.query.engines.columns.values.matching import match
from pagebase.query.engines.columns.values.node_values import name_parts
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax.names import FN
from pagebase.store.index.nodes import Kind, NodeName
from pagebase.store.index.segment import Segment

_ROW_BITS = 32


@function("path($node)")
def _path(scope: Scope, value: Sequences) -> Sequences:
    forest = scope.run.forest
    return value.with_items(forest.read(forest.ids_of(value.optional().items), _paths))


def _test(name: NodeName) -> str:
    return {
        Kind.ELEMENT: f"/Q{{{name.uri}}}{name.local}",
        Kind.TEXT: "/text()",
        Kind.COMMENT: "/comment()",
        Kind.INSTRUCTION: f"/processing-instruction({name.local})",
        Kind.ATTRIBUTE: f"/@Q{{{name.uri}}}{name.local}" if name.uri else f"/@{name.local}",
    }.get(Kind(name.kind), "")


def _paths(segment: Segment, rows: Ints) -> Strings:
    levels, owners, current = [], np.arange(len(rows)), rows
    depths, step_count = np.zeros(len(rows), np.int64), 0
    while len(current):
        levels.append((owners, current))
        check_size(step_count := step_count + len(current))
        depths[owners] += 1
        parents = segment.parents(current)
        owners, current = owners[parents != current], parents[parents != current]
    bounds = offsets_of(depths)
    chains = np.empty(bounds[-1], np.int64)
    for level, (owners, current) in enumerate(levels, start=1):
        chains[bounds.take(owners + 1) - level] = current
    distinct = sorted_distinct(chains)
    steps = _steps(segment, distinct).take(distinct.searchsorted(chains))
    paths = texts.join_runs(steps.texts, bounds)
    return Strings(pc.if_else(to_arrow(texts.byte_lengths(paths) > 0), paths, texts.scalar("/")))


def _steps(segment: Segment, rows: Ints) -> Strings:
    """The last step of each one's path. The rows ascend."""
    parents, kinds = segment.parents(rows), segment.kinds(rows)
    children = np.flatnonzero((parents != rows) & (kinds != Kind.ATTRIBUTE))
    tests = name_parts(segment, rows, _test)
    positions = Scalars(_positions(segment, rows[children], parents[children]), INTEGER)
    numbered = texts.concatenated(
        [tests.take(children), "[", text_of(positions), "]"], len(children)
    )
    places = np.arange(len(rows))
    places[children] = len(rows) + np.arange(len(children))
    places[(parents == rows) & (kinds != Kind.DOCUMENT)] = len(rows) + len(children)
    return Strings.join([tests, numbered, Strings.repeated(f"Q{{{FN}}}root()", 1)]).take(places)


def _positions(segment: Segment, rows: Ints, parents: Ints) -> Ints:
    """Among the siblings of the same kind and name."""
    if not len(rows):
        return NO_INTS
    is_parent = np.zeros(segment.row_count, np.bool_)
    is_parent[parents] = True
    codes, positions = segment.name_codes(rows), np.empty(len(rows), np.int64)
    for code in sorted_distinct(codes).tolist():
        own, name = np.flatnonzero(codes == code), segment.names[code]
        named = match(segment, (name.kind, name.uri, name.local))
        namesakes = named.rows_covering(segment, parents[own], rows[own] + 1)
        above = segment.parents(namesakes)
        is_sibling = is_parent.take(above) & (above != namesakes)
        keys = np.sort(above[is_sibling].astype(np.int64) << _ROW_BITS | namesakes[is_sibling])
        firsts = parents[own].astype(np.int64) << _ROW_BITS
        positions[own] = keys.searchsorted(firsts | rows[own]) - keys.searchsorted(firsts) + 1
    return positions
