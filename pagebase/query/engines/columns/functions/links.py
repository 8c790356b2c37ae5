"""The two halves of pb:link. Plain links resolve here; Saxon runs the URL parser on the rest."""

from collections.abc import Callable
from functools import cache

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Ints, buffers_of, slices_of
from pagebase.query.engines.columns.functions.pages import url_of
from pagebase.query.engines.columns.functions.regex import matches
from pagebase.query.engines.columns.functions.registry import library_function
from pagebase.query.engines.columns.functions.shortcuts import completed_by_saxon
from pagebase.query.engines.columns.navigation.steps import take_step
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import atomize, or_empty_string, textual
from pagebase.query.engines.columns.values.column import Nodes, Strings
from pagebase.query.engines.columns.values.matching import match
from pagebase.query.engines.columns.values.sequences import Sequences, chain, singles
from pagebase.query.language import library
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import XML
from pagebase.store.index.nodes import Kind

_BASES = tree.Step("descendant", tree.NameTest("", "base"))
_HREF = tree.Step("attribute", tree.NameTest("", "href"))
_ENCLOSING = tree.Step("ancestor-or-self", tree.NameTest(None, None))
_XML_BASE = tree.Step("attribute", tree.NameTest(XML, "base"))


@library_function("pb:link-base")
def _link_base(scope: Scope, node: Sequences) -> Sequences:
    forest = scope.run.forest
    roots, places = np.unique(forest.roots(forest.ids_of(node.required())), return_inverse=True)
    pages, each_page = singles(Nodes(roots)), scope.nested(np.zeros(len(roots), np.int64))
    hrefs = take_step(take_step(pages, _BASES, each_page), _HREF, each_page).window(0, 1)
    bases = _rebased(url_of(each_page, pages), hrefs, each_page).gather(places)
    groups = forest.split(roots)[0]
    if any(match(group.segment, (Kind.ATTRIBUTE, XML, "base")).by_code.any() for group in groups):
        hrefs = take_step(take_step(node, _ENCLOSING, scope), _XML_BASE, scope)
        for depth in range(hrefs.counts.max()):
            scope.run.deadline.check()
            bases = _rebased(bases, hrefs.window(depth, depth + 1), scope)
    return bases


def _rebased(bases: Sequences, hrefs: Sequences, scope: Scope) -> Sequences:
    """Each base as the attribute changes it, where there is one that can."""
    if not len(hrefs.items):
        return bases
    changed = _resolve_url(scope, atomize(hrefs, scope.run.forest), bases)
    if len(changed.items):
        changed = changed.keep(~matches(scope, textual(changed.items), "^(data|javascript):"))
    return chain([changed, bases], scope.size).window(0, 1)


def _pattern(name: str) -> str:
    return library.constant("resolve-url", f"plain-{name}")


def _replaced(strings: Strings, pattern: str, new: str = "") -> Strings:
    return strings.map(lambda values: pc.replace_substring_regex(values, pattern, new))


def _below_folder(references: Strings, bases: Strings) -> Strings:
    """Each leading `../` takes one folder off the base, but never its host."""
    below = _replaced(references, r"^(\.\./)+")
    steps_up = (references.measure(texts.byte_lengths) - below.measure(texts.byte_lengths)) // 3
    bases = _replaced(bases, r"\?.*")
    offsets, data = buffers_of(bases.dictionary)
    slashes = np.flatnonzero(data == ord("/"))
    firsts: Ints = slashes.searchsorted(offsets)
    kept = np.maximum(bases.spread(firsts[1:]) - 1 - steps_up, bases.spread(firsts[:-1]) + 2)
    folders = Strings(slices_of(data, bases.spread(offsets[:-1]), slashes.take(kept) + 1))
    return texts.concatenated([folders, below], len(below))


_Resolver = Callable[[Strings, Strings], Strings]


def _after(kept: str) -> _Resolver:
    """The reference follows the start of the base, as far as that matches the pattern."""
    return lambda references, bases: texts.concatenated(
        [_replaced(bases, f"^({kept}).*", r"\1"), references], len(bases)
    )


@cache
def _plain_forms() -> list[tuple[str, bool, _Resolver]]:
    """A pattern for references, whether it needs a plain base, and how it resolves."""
    domain, host, rest, path = map(_pattern, ("domain", "host", "rest", "path"))
    return [
        (path, True, _below_folder),
        ("^(#[!#-;=?-_a-~]*)?$", True, _after(".*")),
        (_pattern("url"), False, lambda urls, _: urls),
        (f"^/([A-Za-z0-9_]{rest})?$", True, _after("[a-z]+://[^/]*")),
        (rf"^\?{rest}$", True, _after("[^?]*")),
        (
            rf"^\./{path[1:]}",
            True,
            lambda paths, bases: _below_folder(_replaced(paths, r"^\./"), bases),
        ),
        (
            f"^//{domain}/{rest}$",
            True,
            lambda hosts, bases: _after("[a-z]+:")(hosts, _replaced(bases, "^file:", "https:")),
        ),
        (f"^https?://{host}$", False, lambda urls, _: texts.concatenated([urls, "/"], len(urls))),
        (f"^(mailto|tel|javascript):([A-Za-z0-9+;]{rest})?$", False, lambda urls, _: urls),
    ]


@library_function("pb:resolve-url", or_saxon=True)
def _resolve_url(scope: Scope, reference: Sequences, base: Sequences) -> Sequences:
    references, bases = (or_empty_string(v.with_items(textual(v.items))) for v in (reference, base))
    exception = _pattern("exception")
    is_odd = matches(scope, bases, f"#|{exception}")
    has_plain_base = matches(scope, bases, _pattern("url")) & ~is_odd
    pending = np.flatnonzero(reference.any_of() & ~matches(scope, references, exception))
    known = []
    for pattern, needs_base, resolve in _plain_forms():
        if not len(pending):
            break
        fits = matches(scope, references.take(pending), pattern)
        if len(at := pending[fits & has_plain_base[pending] if needs_base else fits]):
            known.append(Sequences(scope.size, at, resolve(references.take(at), bases.take(at))))
        pending = pending[~fits]
    return completed_by_saxon("resolve-url", [reference, base], known, scope)
