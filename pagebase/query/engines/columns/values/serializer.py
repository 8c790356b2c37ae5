"""Writes nodes back as canonical XML."""

from functools import cache, partial
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from pagebase.arrays import Ints, Texts, offsets_of, take_texts, texts_from
from pagebase.deadline import Deadline
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.column import Strings
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.node_values import string_values
from pagebase.query.engines.columns.values.subtrees import Subtrees, map_subtrees
from pagebase.rows.items import escape_attribute
from pagebase.store.index.nodes import Kind, NodeName
from pagebase.store.index.segment import Segment

# After a row's value comes one of these. An element's last row adds 1, or 2 if it is empty.
_TRAILERS = ("", ">", "/>", '"', '">', '"/>', "-->", "?>")
_TRAILER_OF_KIND = np.array([0, 0, 0, 6, 7, 3, 0])


def _opening(name: NodeName) -> str:
    return {
        Kind.ELEMENT: f"<{name.lexical}",
        Kind.ATTRIBUTE: f' {name.lexical}="',
        Kind.COMMENT: "<!--",
        Kind.INSTRUCTION: f"<?{name.local}",
    }.get(Kind(name.kind), "")


def serialize(forest: Forest, ids: Ints, deadline: Deadline) -> Strings:
    """The XML of each node, which is not an attribute."""
    return forest.read(ids, partial(map_subtrees, kernel=_serialize, deadline=deadline))


def _serialize(trees: Subtrees) -> Strings:
    """Each row gives three pieces (opening, value, trailer), and then the end tags after it."""
    segment, tops, owners, rows, bounds = trees
    codes = segment.name_codes(rows).astype(np.int64)
    kinds = segment.name_kinds.take(codes)
    is_attached = kinds >= Kind.ATTRIBUTE

    elements = np.flatnonzero(kinds == Kind.ELEMENT)
    lasts = trees.stops(elements) - 1
    tag_ends = np.flatnonzero(
        (is_attached | (kinds == Kind.ELEMENT)) & ~np.append(is_attached[1:], False)
    )
    is_empty = tag_ends == lasts
    trailers = _TRAILER_OF_KIND.take(kinds)
    trailers[tag_ends] += 1 + is_empty
    closed, lasts = elements[~is_empty], lasts[~is_empty]

    name_count = len(segment.names)
    markup = [
        *_TRAILERS,
        *map(_opening, segment.names),
        *(f"</{n.lexical}>" for n in segment.names),
    ]
    dictionary = [texts_from(markup)]
    values = np.zeros(len(rows), np.int64)
    for places, strings in _values(segment, rows, kinds, tops[owners]):
        compact = strings.compact()
        first = sum(map(len, dictionary))
        values[places] = compact.spread(np.arange(first, first + len(compact.dictionary)))
        dictionary.append(compact.dictionary)

    firsts = offsets_of(3 + np.bincount(lasts, minlength=len(rows)))
    pieces = np.empty(firsts[-1], np.int64)
    is_end_tag = np.ones(len(pieces), np.bool_)
    for offset, piece in enumerate((len(_TRAILERS) + codes, values, trailers)):
        pieces[firsts[:-1] + offset], is_end_tag[firsts[:-1] + offset] = piece, False
    innermost_first = np.lexsort((-closed, lasts))
    pieces[is_end_tag] = len(_TRAILERS) + name_count + codes[closed[innermost_first]]
    written = take_texts(pa.concat_arrays(dictionary), pieces)
    return Strings(texts.join_runs(written, firsts.take(bounds)))


def _values(segment: Segment, rows: Ints, kinds: Ints, tops: Ints) -> list[tuple[Ints, Strings]]:
    def spaced(contents: Texts) -> Texts:
        return texts_from(f" {text}" if text else "" for text in contents.to_pylist())

    writers = {
        Kind.TEXT: lambda values: texts.escape(values, texts.TEXT_ESCAPES),
        Kind.ATTRIBUTE: lambda values: texts.escape(values, texts.ATTRIBUTE_ESCAPES),
        Kind.COMMENT: lambda values: values,
        Kind.INSTRUCTION: spaced,
    }
    found = [
        (places, string_values(segment, rows[places]).map(writer))
        for kind, writer in writers.items()
        if len(places := np.flatnonzero(kinds == kind))
    ]
    if (segment.name_kinds == Kind.NAMESPACE).any():
        found.append(_declarations(segment, rows, kinds, tops))
    return found


def declarations_in_scope(segment: Segment, elements: Ints) -> Strings:
    """The xmlns attributes that each would have if it stood alone."""
    if not (segment.name_kinds == Kind.NAMESPACE).any():
        return Strings.repeated("", len(elements))
    return _declarations(segment, elements, segment.kinds(elements), elements)[1]


_declared: WeakKeyDictionary[Segment, dict[int, dict[str, str]]] = WeakKeyDictionary()


def _declared_in(segment: Segment) -> dict[int, dict[str, str]]:
    """Each element's own declarations. They are kept, since trees are written block by block."""
    if segment in _declared:
        return _declared[segment]
    declarations = np.flatnonzero((segment.name_kinds == Kind.NAMESPACE)[segment.column("name")])
    declared: dict[int, dict[str, str]] = {}
    for owner, code, uri in zip(
        segment.parents(declarations).tolist(),
        segment.name_codes(declarations).tolist(),
        string_values(segment, declarations).tolist(),
        strict=True,
    ):
        declared.setdefault(owner, {})[segment.names[code].local] = uri
    return _declared.setdefault(segment, declared)


def _declarations(segment: Segment, rows: Ints, kinds: Ints, tops: Ints) -> tuple[Ints, Strings]:
    """The xmlns attributes, as Saxon writes them: all on the top element, sorted, none twice."""
    declared = _declared_in(segment)
    declaring = np.array(list(declared))

    def nearest_declaring(elements: Ints) -> Ints:
        """Each element itself or its closest ancestor that declares a namespace; else its root."""
        while True:
            parents = np.where(np.isin(elements, declaring), elements, segment.parents(elements))
            if (parents == elements).all():
                return elements
            elements = parents

    outer = dict(zip(declared, nearest_declaring(segment.parents(declaring)).tolist(), strict=True))

    @cache
    def in_scope(row: int) -> dict[str, str]:
        inherited = in_scope(outer[row]) if outer.get(row, row) != row else {}
        return {**inherited, **declared.get(row, {})}

    @cache
    def written(row: int, is_top: bool) -> str:
        known = {"": "", **({} if is_top else in_scope(outer[row]))}
        return "".join(
            f' xmlns{":" * bool(prefix)}{prefix}="{escape_attribute(uri)}"'
            for prefix, uri in sorted(in_scope(row).items())
            if known.get(prefix) != uri and prefix != "xml" and (uri or not prefix)
        )

    places = np.flatnonzero((kinds == Kind.ELEMENT) & ((rows == tops) | np.isin(rows, declaring)))
    sources, is_top = nearest_declaring(rows[places]), (rows == tops)[places]
    return places, Strings(texts_from(map(written, sources.tolist(), is_top.tolist())))
