"""Which elements hide their content: the kernel of pb:hides-content in text.xqm."""

from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from pagebase.arrays import NO_INTS, Ints, Mask, sorted_distinct
from pagebase.query.engines.columns.functions.regex import matches
from pagebase.query.engines.columns.operators.styles import styled_away
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.matching import Pattern, match
from pagebase.query.engines.columns.values.node_values import string_values, text_bounds
from pagebase.query.language import library
from pagebase.store.index.nodes import Kind
from pagebase.store.index.segment import Segment

_hidden_by_place: WeakKeyDictionary[Segment, Ints] = WeakKeyDictionary()


@cache
def _any_of(variable: str) -> Pattern:
    return frozenset((Kind.ELEMENT, None, local) for local in library.listed("text", variable))


def listed_elements(segment: Segment, variable: str) -> Mask:
    """Which name codes are of the elements on one of the library's lists."""
    return match(segment, _any_of(variable)).by_code


def rows_of(segment: Segment, local: str) -> Ints:
    """The sorted rows of the elements of this name, in any namespace."""
    codes = match(segment, (Kind.ELEMENT, None, local)).codes
    return np.sort(np.concatenate([NO_INTS, *map(segment.rows_named, codes)]), kind="stable")


def lie_within(segment: Segment, rows: Ints, local: str) -> Mask:
    """Whether each has an ancestor of this name."""
    ancestors = rows_of(segment, local)
    reach = np.append(0, np.maximum.accumulate(segment.ends(ancestors)))
    return np.asarray(rows < reach[ancestors.searchsorted(rows)])


def hiding_places(segment: Segment, rows: Ints, codes: Ints, scope: Scope) -> Ints:
    """The sorted places of the elements that hide their content.

    `codes` are the rows' name codes. An element's attributes follow it in `rows`.
    """

    def owners(local: str, pattern: str | None = None) -> Ints:
        found = np.flatnonzero(match(segment, (Kind.ATTRIBUTE, "", local)).by_code.take(codes))
        if pattern and len(found):
            values = string_values(segment, rows[found])
            found = found[matches(scope, values, library.constant("text", pattern), "i")]
        return np.asarray(found - (rows[found] - segment.parents(rows[found])))

    def named(local: str) -> Ints:
        found = match(segment, (Kind.ELEMENT, None, local))
        return np.flatnonzero(found.by_code.take(codes)) if found.codes else NO_INTS

    hiders = [
        np.flatnonzero(listed_elements(segment, "hidden-elements").take(codes)),
        owners("hidden"),
        owners("style", "hidden-style"),
    ]
    if len(templates := named("template")):
        hiders.append(np.setdiff1d(templates, owners("shadowrootmode", "shadow-root-mode")))
    if len(dialogs := named("dialog")):
        dialogs = np.setdiff1d(dialogs, owners("open"))
        hiders.append(dialogs[lie_within(segment, rows[dialogs], "html")])
    if (known := _hidden_by_place.get(segment)) is None:
        known = _hidden_by_place[segment] = _find_hidden_by_place(segment, scope)
    if len(known):
        is_suspect = np.bincount(segment.name_codes(known), minlength=len(segment.names)) > 0
        places = np.flatnonzero(is_suspect.take(codes))
        hiders.append(
            places[known.take(known.searchsorted(rows[places]), mode="clip") == rows[places]]
        )
    if scope.run.snapshot.has_layouts:
        hiders += (np.flatnonzero(np.isin(rows, each)) for each in styled_away(segment, scope.run))
    return sorted_distinct(np.concatenate(hiders))


def _find_hidden_by_place(segment: Segment, scope: Scope) -> Ints:
    """The sorted rows of annotations, fallbacks and footnote marks. A segment has few."""
    found = [_footnote_marks(segment, scope)]
    for entry in library.listed("text", "hidden-within"):
        ancestor, local = entry.split("/")
        if len(rows := rows_of(segment, local)):
            found.append(rows[lie_within(segment, rows, ancestor)])
    return sorted_distinct(np.concatenate(found))


def _footnote_marks(segment: Segment, scope: Scope) -> Ints:
    sups = rows_of(segment, "sup")
    if len(sups):
        pattern = library.constant("text", "footnote-mark")
        sups = sups[matches(scope, string_values(segment, sups), pattern)]
    if not len(sups):
        return NO_INTS
    links, parents = rows_of(segment, "a"), segment.parents(sups)
    holds_link = links.searchsorted(sups) < links.searchsorted(segment.ends(sups))
    is_link = match(segment, (Kind.ELEMENT, None, "a")).by_code.take(segment.name_codes(parents))
    fills = np.equal(text_bounds(segment, sups), text_bounds(segment, parents)).all(axis=0)
    return np.concatenate([sups[holds_link], parents[is_link & fills]])
