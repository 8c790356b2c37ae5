"""What a page tells machines about itself, in meta elements and in the things that it declares."""

import html
import re
from collections import defaultdict
from itertools import islice

from pagebase.embedded.items import declared_in
from pagebase.embedded.things import Thing
from pagebase.learn.articles.extract import text_key
from pagebase.learn.articles.weights import Length, Title
from pagebase.learn.page.reading import Element, fold_spaces
from pagebase.rows.items import NOT_XML
from pagebase.urls import site_in, without_www

_WORK = re.compile(r"Article|Posting|Report|Recipe|Question|Review$")
_PAGE = re.compile(r"Page$")
_ARTICLE = re.compile(r"(?:Article|BlogPosting)\b")


class Metadata:
    def __init__(self, root: Element, url: str) -> None:
        self._metas: dict[str, list[str]] = defaultdict(list)
        for meta in root.iter("meta"):
            if content := tidy(meta.get("content", "")):
                for name in filter(None, map(meta.get, ("name", "property", "itemprop"))):
                    self._metas[name.strip().lower()].append(content)
        self.canonical: str = root.xpath("string(//link[@rel = 'canonical']/@href)")
        things = [it for it in declared_in(root, url).things if it.syntax != "opengraph"]
        things += [it for thing in things for it in _within(thing, "mainEntity")]
        self._works = _of_type(_WORK, things)
        headings = [
            "".join(it.itertext())[: Length.TITLE] for it in islice(root.iter("title", "h1"), 5)
        ]
        own = text_key(" ".join(self.metas("og:title")[:1] + headings))
        self._works = [it for it in self._works if self._has_own_url(it, url) or _is_like(it, own)]
        self._pages = _of_type(_PAGE, things)
        self.articles = len({_text(it.get("headline")) for it in _of_type(_ARTICLE, things)} - {""})
        """How many different articles the page declares."""
        types = [name for thing in things for name in thing.types]
        self.types = " ".join([*types, *root.xpath("//@itemtype")])
        self._host = without_www(site_in(self.canonical) or site_in(url) or "")

    def _has_own_url(self, work: Thing, url: str) -> bool:
        named = [work.id, *work.all("url"), *work.all("mainEntityOfPage")]
        urls = (it.id if isinstance(it, Thing) else str(it) for it in named)
        return any(it.partition("#")[0] in {url, self.canonical} - {""} for it in urls)

    def metas(self, names: str) -> list[str]:
        """The values of the meta elements with these names, in the order of the names."""
        return [value for name in names.split() for value in self._metas.get(name, ())]

    def site_names(self) -> set[str]:
        """Their keys, as `text_key` gives them."""
        return set(map(text_key, self.metas("og:site_name application-name sitename")))

    def publisher_names(self) -> set[str]:
        """Those of the site, and the keys of the other names that a title may give it."""
        labels = [self._host, *(it for it in self._host.split(".")[-3:-1] if len(it) > 2)]
        names = {text_key(it) for it in labels + self.of_work("publisher")} - {""}
        return self.site_names() | names | {f"the{it}" for it in names}

    def bodies(self) -> list[str]:
        """The declared text with its line breaks: an article's, or that of a live blog's posts."""
        for work in self._works:
            posts = [work, *_within(work, "liveBlogUpdate")]
            texts = [it for post in posts for it in post.all("articleBody") if isinstance(it, str)]
            if any(texts):
                return texts
        return []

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


def _is_like(work: Thing, own_titles: str) -> bool:
    """False for a teaser's data, and for what a script left behind from the page before."""
    headline = text_key(_text(next(iter(work.all("headline")), None)))[: Length.TITLE]
    runs = [headline[at : at + 4] in own_titles for at in range(len(headline) - 3)]
    return len(own_titles) < Length.HEADLINE or sum(runs) >= Title.MIN_ALIKE * len(runs)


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
    return tidy(value) if isinstance(value, str) else ""


def tidy(text: str) -> str:
    return fold_spaces(NOT_XML.sub(" ", html.unescape(text)))
