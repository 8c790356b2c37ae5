"""The kernel of pb:text. text.xqm defines the function, and holds its lists."""

import string
from functools import partial
from itertools import chain

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import (
    NO_INTS,
    Ints,
    Mask,
    Texts,
    expand_ranges,
    offsets_of,
    slices_of,
    sorted_distinct,
    texts_from,
)
from pagebase.query.engines.columns.declined import check_bytes
from pagebase.query.engines.columns.functions import shadow_trees
from pagebase.query.engines.columns.functions.hidden import (
    hiding_places,
    lie_within,
    listed_elements,
    rows_of,
)
from pagebase.query.engines.columns.functions.regex import matches
from pagebase.query.engines.columns.functions.registry import converted, library_function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import joined, text_of
from pagebase.query.engines.columns.values.column import Column, Nodes, Strings, assemble, map_types
from pagebase.query.engines.columns.values.node_values import string_values, text_bounds
from pagebase.query.engines.columns.values.sequences import Sequences, singles
from pagebase.query.engines.columns.values.subtrees import Subtrees, map_subtrees
from pagebase.query.language import library
from pagebase.store.index.nodes import TEXT_CODE, Kind
from pagebase.store.index.segment import Segment


@library_function("pb:text")
def _text(scope: Scope, value: Sequences) -> Strings:
    forest = scope.run.forest

    def of_one_type(items: Column) -> Column:
        items = forest.indexed(items)
        if isinstance(items, Nodes):
            return forest.read(items.ids, partial(_of_nodes, scope=scope))
        return text_of(converted(singles(items), "xs:anyAtomicType*", scope).items)

    return joined(value.with_items(map_types(value.items, of_one_type)), " ").map(_fold_spaces)


def _fold_spaces(values: Texts) -> Texts:
    if not texts.is_ascii(values):
        for variable, replacement in (("invisible-characters", ""), ("space-characters", " ")):
            characters = library.constant("text", variable)
            for character in texts.characters_among(values, characters):
                values = pc.replace_substring(values, character, replacement)
    return texts.normalize_space(values)


def _of_nodes(segment: Segment, tops: Ints, scope: Scope) -> Strings:
    is_attribute = segment.kinds(tops) == Kind.ATTRIBUTE
    is_composed = np.zeros(len(tops), np.bool_)
    if shadow_trees.has_shadow_roots(segment):
        is_composed = ~is_attribute & shadow_trees.are_composed(segment, tops)
    is_data = ~is_attribute & _lie_in_data(segment, tops)
    is_composed &= ~is_data
    is_plain = ~(is_attribute | is_composed) & _holds_just_text(segment, tops)
    is_data &= ~is_plain
    pieces = [
        (places, read(segment, tops[places]))
        for mask, read in (
            (is_attribute, string_values),
            (is_plain, string_values),
            (is_composed, partial(_of_shadow_trees, scope=scope)),
            (is_data, partial(map_subtrees, kernel=_values, deadline=scope.run.deadline)),
            (
                ~(is_attribute | is_plain | is_composed | is_data),
                partial(_of_subtrees, scope=scope),
            ),
        )
        if len(places := np.flatnonzero(mask))
    ]
    return pieces[0][1] if len(pieces) == 1 else text_of(assemble(pieces))


def _lie_in_data(segment: Segment, tops: Ints) -> Mask:
    found = np.zeros(len(tops), np.bool_)
    if not listed_elements(segment, "data-elements").any():
        return found
    for local in library.listed("text", "data-elements"):
        rows = rows_of(segment, local)
        parents = segment.parents(rows)
        documents = parents[segment.kinds(parents) == Kind.DOCUMENT]
        found |= lie_within(segment, tops, local) | np.isin(tops, np.append(rows, documents))
    return found


def _values(trees: Subtrees) -> Strings:
    shown = np.flatnonzero(trees.segment.name_codes(trees.rows) == TEXT_CODE)
    if not len(shown):
        return Strings.repeated("", len(trees.tops))
    pieces = texts.concatenated([" ", string_values(trees.segment, trees.rows[shown])], len(shown))
    return Strings(texts.join_runs(pieces.texts, shown.searchsorted(trees.bounds)))


def _holds_just_text(segment: Segment, tops: Ints) -> Mask:
    """Most cells, links and labels have one text node in them, and so need no look inside."""
    lasts = segment.ends(tops) - 1
    before = np.maximum(lasts - 1, tops)
    is_attached = segment.name_codes(before) >= segment.first_attached_code
    follows_tag = (before == tops) | (is_attached & (segment.parents(before) == tops))
    is_code = listed_elements(segment, "code-elements").take(segment.name_codes(tops))
    return np.asarray(
        (lasts > tops) & (segment.name_codes(lasts) == TEXT_CODE) & follows_tag & ~is_code
    )


def _of_subtrees(segment: Segment, tops: Ints, scope: Scope) -> Strings:
    return map_subtrees(segment, tops, partial(_shown_text, scope=scope), scope.run.deadline)


def _of_shadow_trees(segment: Segment, tops: Ints, scope: Scope) -> Strings:
    contents = list(shadow_trees.composed_content(segment, tops, scope))
    rows = np.fromiter(chain.from_iterable(contents), np.int64)
    shown = np.flatnonzero(rows != shadow_trees.EDGE)
    if not len(shown):
        return Strings.repeated("", len(tops))
    follows_edge = np.append(np.diff(shown, prepend=0) > 1, False).astype(np.int64)
    firsts = shown.searchsorted(offsets_of(np.array([len(each) for each in contents])))
    return _joined(segment, rows[shown], firsts, follows_edge, scope)


def _shown_text(trees: Subtrees, scope: Scope) -> Strings:
    segment, tops, owners, rows, bounds = trees
    codes, stops = segment.name_codes(rows), trees.stops
    shown = np.flatnonzero(codes == TEXT_CODE)
    blocks = np.flatnonzero(listed_elements(segment, "block-elements").take(codes))
    hiders = hiding_places(segment, rows, codes, scope)
    hiders = hiders[rows[hiders] != tops[owners[hiders]]]
    if len(hiders):
        hidden_until = np.append(0, np.maximum.accumulate(stops(hiders)))
        shown, blocks = (
            places[places >= hidden_until[hiders.searchsorted(places, "right")]]
            for places in (shown, blocks)
        )
    is_code = listed_elements(segment, "code-elements")
    if is_code.any():
        shown = shown[~is_code.take(segment.name_codes(segment.parents(rows[shown])))]
    if not len(shown):
        return Strings.repeated("", len(tops))

    follows_edge = np.zeros(len(shown) + 1, np.int64)
    # For each place, how many shown texts come before it.
    before = np.repeat(np.arange(len(shown) + 1), np.diff(shown, prepend=-1, append=len(rows)))
    follows_edge[before.take(blocks)] = follows_edge[before.take(stops(blocks))] = 1
    return _joined(segment, rows[shown], before.take(bounds), follows_edge, scope)


def _joined(
    segment: Segment, shown: Ints, firsts: Ints, follows_edge: Ints, scope: Scope
) -> Strings:
    """A string for each run of the text nodes. The last two arrays have an entry past the end."""
    follows_edge[firsts] = 1
    seams, follows_mark = _between_digits(segment, shown, follows_edge)
    raised = NO_INTS
    if len(seams):
        follows_edge[seams], raised = _part_numbers(segment, shown, seams, follows_mark, scope)
    follows_edge[firsts] = 0
    # Neighbours in the heap are copied as one piece, unless a space has to be put between them.
    heap, (starts, stops) = segment.column("heap"), text_bounds(segment, shown)
    check_bytes((stops - starts).sum())
    is_cut = np.ones(len(shown) + 1, np.bool_)
    is_cut[1:-1] = starts[1:] != stops[:-1]
    edges = np.flatnonzero(follows_edge)
    sides = heap.take(starts.take(edges), mode="clip"), heap.take(stops.take(edges - 1) - 1)
    is_cut[edges[np.minimum(*sides) > ord(" ")]] = True
    is_cut[firsts] = is_cut[raised] = is_cut[raised + 1] = True
    cuts = np.flatnonzero(is_cut)
    words = Strings(slices_of(heap, starts.take(cuts[:-1]), stops.take(cuts[1:] - 1)))
    words = _with_superscripts(words, cuts.searchsorted(raised))
    spaces = Strings(texts_from(["", " "]), follows_edge.take(cuts[:-1]))
    pieces = texts.concatenated([spaces, words], len(words))
    return Strings(texts.join_runs(pieces.texts, cuts.searchsorted(firsts)))


def _between_digits(segment: Segment, shown: Ints, follows_edge: Ints) -> tuple[Ints, Mask]:
    """The places of the text nodes that start with a digit straight after one, and which of them
    have a point or a comma in between."""
    heap, content = segment.column("heap"), segment.column("content")

    def are_digits(places: Ints) -> Mask:
        found = heap.take(places, mode="clip")
        return np.asarray((found >= ord("0")) & (found <= ord("9")))

    seams = np.flatnonzero(follows_edge[:-1] == 0)
    seams = seams[are_digits(content.take(shown[seams]))]
    starts, stops = text_bounds(segment, shown[seams - 1])
    follows_mark = np.isin(heap.take(stops - 1), list(b".,")) & (stops - starts > 1)
    is_between = are_digits(stops.astype(np.int64) - 1 - follows_mark)
    return seams[is_between], follows_mark[is_between]


def _part_numbers(
    segment: Segment, shown: Ints, seams: Ints, follows_mark: Mask, scope: Scope
) -> tuple[Mask, Ints]:
    """Whether each seam gets a space, and the places of the texts that are raised instead."""

    def match_text(rows: Ints, variable: str) -> Mask:
        return matches(scope, string_values(segment, rows), library.constant("text", variable))

    sides = shown[np.concatenate([seams - 1, seams])]
    was_raised, is_raised = lie_within(segment, sides, "sup").reshape(2, -1)
    is_cents = match_text(shown[seams], "cents")
    is_step = (was_raised != is_raised) & ~(follows_mark & (was_raised | is_cents))

    around = segment.parents(sides)
    may_part = (was_raised == is_raised) & ~follows_mark & np.not_equal(*around.reshape(2, -1))
    is_emphasis = listed_elements(segment, "emphasis-elements")
    while len(inner := np.flatnonzero(is_emphasis.take(segment.name_codes(around)))):
        around[inner] = segment.parents(around[inner])
    before, after = around.reshape(2, -1)
    is_apart = may_part & (before != after)
    if len(emphasised := np.flatnonzero(may_part & ~is_apart & is_cents)):
        holders, places = np.unique(after[emphasised], return_inverse=True)
        is_apart[emphasised] = match_text(holders, "currency-sign")[places]
    return is_apart, sorted_distinct((seams - was_raised)[is_step])


def _with_superscripts(words: Strings, raised: Ints) -> Strings:
    if not len(raised):
        return words
    table = str.maketrans(string.digits, library.constant("text", "superscript-digits"))
    changed = Strings(texts_from(word.translate(table) for word in words.take(raised).tolist()))
    places = np.arange(len(words))
    places[raised] = len(words) + np.arange(len(raised))
    return Strings.join([words, changed]).take(places)


def unseen_rows(segment: Segment, scope: Scope) -> Ints:
    """Sorted: the elements that hide their content, and the text of scripts and styles."""
    rows = np.arange(segment.row_count)
    codes = segment.column("name")[: len(rows)]
    is_code = listed_elements(segment, "code-elements")
    holders = np.flatnonzero(is_code.take(codes))
    inside = expand_ranges(holders, segment.ends(holders) - holders)[1]
    inside = inside[codes[inside] == TEXT_CODE]
    code = inside[is_code.take(codes[segment.parents(inside)])]
    return np.union1d(hiding_places(segment, rows, codes, scope), code)
