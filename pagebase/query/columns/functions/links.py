"""The two halves of pb:link. Plain links resolve here; Saxon runs the URL parser on the rest."""

import numpy as np
import pyarrow.compute as pc

from pagebase.query import library
from pagebase.query.columns import texts
from pagebase.query.columns.atoms import atomize, or_empty_string, textual
from pagebase.query.columns.batches import in_saxon
from pagebase.query.columns.column import Nodes, Strings
from pagebase.query.columns.declined import Declined
from pagebase.query.columns.functions.pages import url_of
from pagebase.query.columns.functions.regex import matches
from pagebase.query.columns.functions.registry import function
from pagebase.query.columns.matching import match
from pagebase.query.columns.scope import Scope
from pagebase.query.columns.sequences import Sequences, chain, singles
from pagebase.query.columns.steps import take_step
from pagebase.query.syntax import tree
from pagebase.query.syntax.names import PB, XML, Name
from pagebase.store.arrays import Ints, Mask, buffers_of, slices_of
from pagebase.store.nodes import Kind

_PLAIN_FRAGMENT = "^#[!#-;=?-_a-~]*$"
_BASES = tree.Step("descendant", tree.NameTest("", "base"))
_HREF = tree.Step("attribute", tree.NameTest("", "href"))


@function("pb:link-base", "items")
def _link_base(scope: Scope, node: Sequences) -> Sequences:
    forest = scope.run.forest
    roots, places = np.unique(forest.roots(forest.ids_of(node.required())), return_inverse=True)
    for share in forest.split(roots)[0]:
        if match(share.segment, (Kind.ATTRIBUTE, XML, "base")).by_code.any():
            raise Declined("a link in XML that has xml:base")
    pages, each_page = singles(Nodes(roots)), scope.nested(np.zeros(len(roots), np.int64))
    urls = url_of(each_page, pages)
    hrefs = take_step(take_step(pages, _BASES, each_page), _HREF, each_page).window(0, 1)
    bases = _resolve_url(each_page, atomize(hrefs, forest), urls)
    if len(bases.items):
        bases = bases.keep(~matches(scope, textual(bases.items), "^(data|javascript):"))
    return chain([bases, urls], len(roots)).window(0, 1).gather(places)


def _is_plain(scope: Scope, strings: Strings, kind: str) -> Mask:
    form, dot = (library.constant("resolve-url", name) for name in (kind, "inner-dot"))
    return matches(scope, strings, form) & ~matches(scope, strings, dot)


@function("pb:resolve-url", "atom?", "atom?")
def _resolve_url(scope: Scope, reference: Sequences, base: Sequences) -> Sequences:
    references, bases = (or_empty_string(v.with_items(textual(v.items))) for v in (reference, base))
    is_absolute = _is_plain(scope, references, "plain-url")
    has_plain_base = _is_plain(scope, bases, "plain-url") & ~matches(scope, bases, "#")
    is_fragment = has_plain_base & matches(scope, references, _PLAIN_FRAGMENT)
    is_path = has_plain_base & _is_plain(scope, references, "plain-path")
    rest = np.flatnonzero(reference.any_of() & ~(is_absolute | is_fragment | is_path))

    parts = []
    for mask, resolve in (
        (is_absolute, lambda references, _: references),
        (
            is_fragment,
            lambda references, bases: texts.concatenated([bases, references], len(bases)),
        ),
        (is_path, _below_folder),
    ):
        if len(at := np.flatnonzero(mask)):
            parts.append(Sequences(scope.size, at, resolve(references.take(at), bases.take(at))))
    if len(rest):
        resolved = in_saxon(
            lambda *arguments: tree.Call(Name(PB, "resolve-url", "pb"), arguments),
            [reference.gather(rest), base.gather(rest)],
            scope.nested(rest),
        )
        parts.append(resolved.collect(rest, scope.size))
    return chain(parts, scope.size)


def _below_folder(references: Strings, bases: Strings) -> Strings:
    """Each leading `../` takes one folder off the base, but never its host."""
    below = references.map(lambda paths: pc.replace_substring_regex(paths, r"^(\.\./)+", ""))
    steps_up = (references.measure(texts.byte_lengths) - below.measure(texts.byte_lengths)) // 3
    bases = bases.map(lambda urls: pc.replace_substring_regex(urls, r"\?.*", ""))
    offsets, data = buffers_of(bases.dictionary)
    slashes = np.flatnonzero(data == ord("/"))
    firsts: Ints = slashes.searchsorted(offsets)
    kept = np.maximum(bases.spread(firsts[1:]) - 1 - steps_up, bases.spread(firsts[:-1]) + 2)
    folders = Strings(slices_of(data, bases.spread(offsets[:-1]), slashes.take(kept) + 1))
    return texts.concatenated([folders, below], len(below))
