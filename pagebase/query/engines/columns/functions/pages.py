"""Functions that read the catalog."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

import numpy as np

from pagebase.arrays import Ints, Mask, run_starts, texts_from
from pagebase.errors import NotFoundError
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.functions.registry import library_function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import textual
from pagebase.query.engines.columns.values.column import STRING, URI, Nodes, Strings
from pagebase.query.engines.columns.values.sequences import Sequences, stack, whole
from pagebase.store.index.nodes import Kind
from pagebase.store.snapshot import PageReader


def _pages(
    versions_of: Callable[[PageReader, str | None], Ints],
    scope: Scope,
    name: Sequences | None = None,
) -> Sequences:
    names: list[str | None] = [None]
    choices = np.zeros(scope.size, np.int64)
    if name is not None and len(name.items):
        codes, distinct = textual(name.items).distinct()
        names = distinct.to_pylist() + [None] * (not name.is_single)
        choices += len(names) - 1
        choices[name.iterations] = codes
    try:
        found = [versions_of(scope.run.snapshot, each) for each in names]
    except NotFoundError as error:
        raise Failed(str(error)) from None
    pages = [whole(Nodes(scope.run.forest.documents(versions))) for versions in found]
    return pages[0] if scope.size == 1 else stack(pages).gather(choices)


_collection = library_function("collection")(partial(_pages, PageReader.current))
library_function("pb:history")(partial(_pages, PageReader.history))
library_function("pb:search")(partial(_pages, lambda pages, words: pages.search(words or "")))


def _stored(scope: Scope, url: Sequences) -> Ints:
    """The version of each URL, or zero."""
    codes, distinct = textual(url.items).distinct()
    urls, known = [each.partition("#")[0] for each in distinct.to_pylist()], scope.run.found_urls
    for each in urls:
        if each not in known:
            scope.run.deadline.check()
            known[each] = scope.run.snapshot.find(each) or 0
    return np.array([known[each] for each in urls], np.int64).take(codes)


def _find(scope: Scope, url: Sequences) -> Ints:
    versions = _stored(scope, url)
    if scope.run.allow_external and not versions.all():
        raise Declined("a document that is not stored")
    return versions


@library_function("doc")
def _doc(scope: Scope, url: Sequences) -> Sequences:
    versions = _find(scope, url)
    if not versions.all():
        missing = url.any_of(versions == 0)
        raise Failed("a document that is not stored", "FODC0002", iterations=missing)
    return url.with_items(Nodes(scope.run.forest.documents(versions)))


@library_function("doc-available")
def _doc_available(scope: Scope, url: Sequences) -> Mask:
    return url.any_of(_find(scope, url) > 0)


@library_function("pb:is-stored")
def _is_stored(scope: Scope, url: Sequences) -> Mask:
    return url.any_of(_stored(scope, url) > 0)


def _about_page(
    read: Callable[[PageReader, Ints], list[str]], type: str, scope: Scope, value: Sequences
) -> Sequences:
    forest = scope.run.forest
    value = value.optional().keep(forest.ids_of(value.items) < forest.stored_count)
    of_each = forest.versions(forest.ids_of(value.items))
    # A page's nodes mostly come together, and sorting one of them is enough.
    firsts = np.flatnonzero(run_starts(of_each))
    versions, codes = np.unique(of_each.take(firsts), return_inverse=True)
    codes = codes.repeat(np.diff(firsts, append=len(of_each)))
    return value.with_items(Strings(texts_from(read(scope.run.snapshot, versions)), codes, type))


def _times(
    read: Callable[[PageReader, Ints], list[datetime]], snapshot: PageReader, versions: Ints
) -> list[str]:
    """In canonical form, which has no zero at the end of the seconds' fraction."""
    times = (time.replace(tzinfo=None) for time in read(snapshot, versions))
    written = (time.isoformat(timespec="microseconds") for time in times)
    return [text.rstrip("0").removesuffix(".") + "Z" for text in written]


url_of = library_function("pb:url")(partial(_about_page, PageReader.urls, STRING))
_uri_of = partial(_about_page, PageReader.urls, URI)
library_function("pb:fetched")(
    partial(_about_page, partial(_times, PageReader.fetched), "dateTime")
)
library_function("pb:checked")(
    partial(_about_page, partial(_times, PageReader.checked), "dateTime")
)


@library_function("base-uri")
def _base_uri(scope: Scope, value: Sequences) -> Sequences:
    uris = _uri_of(scope, value)
    if len(uris.items) < len(value.items):
        raise Declined("the base URI of a constructed node")
    return uris


@library_function("document-uri")
def _document_uri(scope: Scope, value: Sequences) -> Sequences:
    kinds = scope.run.forest.kinds(scope.run.forest.ids_of(value.optional().items))
    return _uri_of(scope, value.keep(kinds == Kind.DOCUMENT))


@library_function("uri-collection")
def _uri_collection(scope: Scope, name: Sequences | None = None) -> Sequences:
    pages = _collection(scope, name)
    each = Sequences(len(pages.items), None, pages.items)
    return pages.with_items(_uri_of(scope, each).items)
