"""What a page tells machines about itself, in meta elements and in the things that it declares."""

import html
import re
from collections import defaultdict

from pagebase.embedded.items import declared_in
from pagebase.embedded.things import Thing
from pagebase.learn.articles.extract import text_key
from pagebase.learn.page.reading import Element, fold_spaces
from pagebase.rows.items import NOT_XML

_WORK = re.compile(r"Article|Posting|Report|Recipe|Question|Review$")
_PAGE = re.compile(r"Page$")
_ARTICLE = re.compile(r"(?:Article|BlogPosting)\b")


class Metadata:
    def __init__(self, root: Element, url: str) -> None:
        self._metas: dict[str, list[str]] = defaultdict(list)
        for meta in root.iter("meta"):
            if content := _tidy(meta.get("content", "")):
                for name in filter(None, map(meta.get, ("name", "property", "itemprop"))):
                    self._metas[name.strip().lower()].append(content)
        things = [it for it in declared_in(root, url).things if it.syntax != "opengraph"]
        things += [it for thing in things for it in _within(thing, "mainEntity")]
        self._works = _of_type(_WORK, things)
        self._pages = _of_type(_PAGE, things)
        self.articles = len({_text(it.get("headline")) for it in _of_type(_ARTICLE, things)} - {""})
        """How many different articles the page declares."""
        types = [name for thing in things for name in thing.types]
        self.types = " ".join([*types, *root.xpath("//@itemtype")])
        self.canonical: str = root.xpath("string(//link[@rel = 'canonical']/@href)")

    def metas(self, names: str) -> list[str]:
        """The values of the meta elements with these names, in the order of the names."""
        return [value for name in names.split() for value in self._metas.get(name, ())]

    def site_names(self) -> set[str]:
        """Their keys, as `text_key` gives them."""
        return set(map(text_key, self.metas("og:site_name application-name sitename")))

    def of_work(self, key: str) -> list[str]:
        """A property of the first declared article that has it. A person gives their name."""
        return _property(self._works, key)

    def of_page(self, key: str) -> list[str]:
        return _property(self._pages, key)


def _of_type(pattern: re.Pattern[str], things: list[Thing]) -> list[Thing]:
    """Markup that has several is that of teasers or replies, and says nothing of the page."""
    found = [thing for thing in things if any(map(pattern.search, thing.types))]
    in_json = [thing for thing in found if thing.syntax in ("json-ld", "")]
    return found if len(found) - len(in_json) == 1 else in_json


def _within(thing: Thing, key: str) -> list[Thing]:
    return [value for value in thing.all(key) if isinstance(value, Thing)]


def _property(things: list[Thing], key: str) -> list[str]:
    for thing in things:
        if texts := list(filter(None, map(_text, thing.all(key)))):
            return texts
    return []


def _text(value: object) -> str:
    if isinstance(value, Thing):
        value = next(iter(value.all("name")), None)
    return _tidy(value) if isinstance(value, str) else ""


def _tidy(text: str) -> str:
    return fold_spaces(NOT_XML.sub(" ", html.unescape(text)))
