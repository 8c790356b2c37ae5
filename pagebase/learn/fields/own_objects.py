"""Tells the object that a page is about from related ones, in the data that it embeds."""

import re
from collections.abc import Callable, Iterator

from pagebase.embedded.addresses import absolute
from pagebase.learn.fields.references import reference_tests
from pagebase.learn.page.embedded import page_around
from pagebase.learn.page.paths import Test
from pagebase.learn.page.tree import Node, Tree
from pagebase.learn.page.writing import literal

_NAME = re.compile(r"(?:product|display)?_?(?:name|title)|headline", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:canonical|product)?_?url|href|link|path", re.IGNORECASE)
_ID = re.compile(r"(?:product)?_?id|sku|slug|handle|url_?key", re.IGNORECASE)
_IN_TITLE = " [|–—·-] "
_IN_URL = "[/?#=&.]"
_SHORTEST = 4


def own_tests(thing: Node) -> list[tuple[Test, str]]:
    """Tests that the object is the one that its page asked for, or bears its heading, title or
    address, each with the member that it reads. Only those that hold, the surest first."""
    members = (it for it in thing.children[:60] if len(it.children) == 1 and it.is_element)
    names = dict.fromkeys(it.name for it in members if len(it.text) >= _SHORTEST)
    tests = [*reference_tests(thing), *_tests(list(names))]
    return [(test, name) for test, name in tests if test.holds(thing)][:2]


def _tests(names: list[str]) -> Iterator[tuple[Test, str]]:
    for name in filter(_NAME.fullmatch, names):
        yield _among(name, "$page//h1/pb:text(.)", _headings), name
    for name in filter(_ADDRESS.fullmatch, names):
        yield _leads_here(name), name
    for name in filter(_ID.fullmatch, names):
        yield _among(name, f"tokenize(pb:url($page), {literal(_IN_URL)})", _url_parts), name
    for name in filter(_NAME.fullmatch, names):
        parts = f"($page//title)[1] ! pb:text(.) ! (., tokenize(., {literal(_IN_TITLE)}))"
        yield _among(name, parts, _title_parts), name


def _texts(thing: Node, name: str) -> list[str]:
    return [each.text for each in thing.children if each.name == name]


def _among(name: str, written: str, values: Callable[[Tree], list[str]]) -> Test:
    def holds(thing: Node) -> bool:
        return not set(_texts(thing, name)).isdisjoint(values(page_around(thing)))

    return Test(f"[{name}/pb:text(.) = {written}]", holds)


def _leads_here(name: str) -> Test:
    def holds(thing: Node) -> bool:
        url = thing.tree.page.url
        return any(absolute(it, url) == url for it in _texts(thing, name) if it)

    return Test(f"[pb:link({name}[pb:text(.)]) = pb:url($page)]", holds)


def _headings(page: Tree) -> list[str]:
    return [each.text for each in page.named("h1")]


def _url_parts(page: Tree) -> list[str]:
    return re.split(_IN_URL, page.page.url)


def _title_parts(page: Tree) -> list[str]:
    titles = (each.text for each in page.named("title")[:1])
    return [part for title in titles for part in (title, *re.split(_IN_TITLE, title))]
