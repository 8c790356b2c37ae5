"""A page as a run of texts, each of which knows what surrounds it.

Shop pages are large and few of their elements matter, so an element is judged only when asked.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import groupby, islice
from urllib.parse import unquote, urlsplit
from zlib import crc32

from lxml import etree

from pagebase.embedded.addresses import absolute, base_of
from pagebase.embedded.states import is_nuxt_payload
from pagebase.embedded.things import Thing
from pagebase.learn.extract import asides
from pagebase.learn.extract.amounts import amount
from pagebase.learn.extract.weights import Place, Shown
from pagebase.learn.extract.words import folded, folded_name, phrases
from pagebase.learn.page.reading import (
    HEADINGS,
    STRUCK_TAGS,
    Element,
    fold_spaces,
    is_hidden,
    local_name,
    stable_classes,
    template_class,
)
from pagebase.visual.elements import box_of, slides

_TEXTS = etree.XPath("/html/body/descendant::text()[normalize-space()]")
_NO_TEXT = frozenset(("script", "style", "noscript", "option", "textarea", "template"))
_NAMING = frozenset(
    ("class", "id", "itemprop", "data-testid", "data-test", "data-qa", "data-test-id")
)
_ASIDE_TAGS = frozenset(("nav", "footer"))
_HIDING_CLASSES = frozenset(("hidden", "hide", "d-none", "is-hidden", "modal", "popup", "tab-pane"))
_SHOWN_ANYWAY = re.compile(r"\bactive\b|\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid)")
_HAVING = re.compile(r"(?:\A|[-_])(?:has|with|without|no)[-_A-Z]")
_STRUCK = phrases(
    (
        "strike*",
        "line through",
        "crossed*",
        "struck",
        "barre",
        "barred",
        "barrato",
        "tachado",
        "durchgestrichen",
    )
)
_ENTRY = re.compile(r"\b(?:card|tile|teaser|miniature|(?:product|grid|list|result) item)\b")
_TILE_LEVELS = 7
_MOST_TEXTS_IN_TILE = 30
_MOST_LINKS_IN_TILE = 8
_PLACE_LEVELS = 4


class Zone:
    """What sets an element apart from the page's own content. It may be in several zones."""

    HIDDEN = "hidden"
    ASIDE = "aside"
    STRUCK = "struck"


class Sheet:
    """`texts` and their `parents` are aligned. A text's number is its place in those."""

    def __init__(self, root: Element, url: str, things: list[Thing], xml: bytes = b"") -> None:
        self.root, self.url, self.base = root, url, base_of(root, url)
        self.things, self.xml = things, xml
        self.texts: list[str] = []
        self.parents: list[Element] = []
        for text in _TEXTS(root):
            parent = text.getparent().getparent() if text.is_tail else text.getparent()
            if parent.tag in _NO_TEXT:
                continue
            if shown := " ".join(text.split()) if text.isascii() else fold_spaces(text):
                self.texts.append(shown)
                self.parents.append(parent)
        self.title_at, self.title = 0, ""
        self._around_title: set[Element] = set()
        self._names: dict[Element, str] = {}
        self._zones: dict[Element, frozenset[str]] = {}
        self._steps: dict[Element, str] = {}
        self._tiles: dict[Element, bool] = {}

    def set_title(self, at: int, title: str) -> None:
        """What holds the title is never set aside, whatever it is called."""
        self.title_at, self.title = at, title
        self._around_title = {self.parents[at], *self.parents[at].iterancestors()}
        self._zones.clear()
        self._tiles.clear()
        for name in ("_set_aside", "near_title", "short_texts", "named_texts"):
            vars(self).pop(name, None)

    @cached_property
    def short_texts(self) -> list[tuple[int, str]]:
        """The folded texts that may be labels or phrases, with their numbers."""
        near = self.near_title if self._around_title else range(len(self.texts))
        return [
            (at, folded(self.texts[at]))
            for at in range(near.start, len(self.texts))
            # Menus make up most of a shop's page, and hold no labels.
            if len(self.texts[at]) <= Shown.MAX_VALUE_CHARS
            and (at in near or self.parents[at].tag != "a")
        ]

    @cached_property
    def near_title(self) -> range:
        start = max(0, self.title_at - Place.REACH_BACK)
        return range(start, min(len(self.texts), self.title_at + Place.REACH))

    @cached_property
    def open_graph(self) -> Thing:
        return next((it for it in self.things if it.syntax == "opengraph"), Thing())

    @cached_property
    def scripts(self) -> tuple[bytes, bytes]:
        """The code of all but JSON-LD, as it is and in lower case. The two are aligned."""
        own = (it for it in self.root.iter("script") if "ld+json" not in it.get("type", ""))
        # The numbers after the names in Nuxt's payload are places in it, and not values.
        code = "\n".join(it.text or "" for it in own if not is_nuxt_payload(it)).encode()
        return code, code.lower()

    @cached_property
    def addresses(self) -> list[str]:
        """Its URL, and those that it gives for itself."""
        links = self.root.iterfind("head/link[@rel='canonical']")
        own = [*(link.get("href", "") for link in links), *self.open_graph.all("url")]
        given = (absolute(it, self.base) for it in own if it and isinstance(it, str))
        return [unquote(it) for it in (self.url, *given) if it]

    @cached_property
    def host(self) -> str:
        """A saved file may still say where it came from."""
        hosts = (re.match(r"https?://(?:www\.)?([^/:?#]+)", it) for it in self.addresses)
        return next((found[1] for found in hosts if found), "")

    @cached_property
    def language(self) -> str:
        return str(self.root.get("lang", "")).strip()

    @cached_property
    def countries(self) -> list[str]:
        """Where the site seems to be, surest first."""
        tag, ending = re.split("[-_]", self.language.lower()), self.host.rpartition(".")[2]
        is_american = tag in (["en"], [""]) and len(ending) != 2
        return [ending, *reversed(tag), *["us"] * is_american]

    def names(self, element: Element) -> str:
        """The folded words of its classes, id and item property."""
        if (names := self._names.get(element)) is None:
            given = [folded_name(it) for name, it in element.items() if name in _NAMING and it]
            names = self._names[element] = " | ".join(given)
        return names

    def line(self, element: Element, levels: int) -> Iterator[Element]:
        """The element and its nearest ancestors, short of those that hold the title."""
        for _ in range(levels):
            if element is None or element in self._around_title:
                return
            yield element
            element = element.getparent()

    @cached_property
    def named_texts(self) -> list[tuple[int, str]]:
        """The short texts near the title, by number, each with the names around it."""
        return [
            (at, " | ".join(map(self.names, self.line(self.parents[at], 2))))
            for at in self.near_title
            if len(self.texts[at]) <= Shown.MAX_VALUE_CHARS
            and Shown.MIN_NEARNESS <= self.nearness(at) < 1
        ]

    def zone(self, element: Element) -> frozenset[str]:
        pending = []
        while element is not None and element not in self._zones:
            pending.append(element)
            element = element.getparent()
        zone = self._zones.get(element, frozenset())
        for each in reversed(pending):
            if each not in self._around_title and each not in self._wrappers:
                zone = zone | own if (own := self._own_zone(each)) else zone
            self._zones[each] = zone
        return zone

    @cached_property
    def _wrappers(self) -> set[Element]:
        """With no title to go by, what holds most of the page is taken to hold that."""
        wrappers = {self.root, *self.root.iterfind("body")}
        if self.parents and not self._around_title:
            early, late = (self.parents[len(self.parents) * it // 10] for it in (3, 7))
            wrappers |= set(early.iterancestors()).intersection(late.iterancestors())
        return wrappers

    @cached_property
    def _set_aside(self) -> set[Element]:
        """A carousel's slides, and what stands under a heading such as "You may also like"."""
        found = set(slides(self.root)) if box_of(self.root) else set()
        for heading in self.root.iter("h2", "h3", "h4") if self._around_title else ():
            words = folded("".join(heading.itertext()))
            if len(words) <= Shown.MAX_VALUE_CHARS / 2 and asides.HEADINGS.search(words):
                top = next((it for it in self.line(heading, 3) if it.getnext() is not None), None)
                found.update(() if top is None else _run_after(top))
        return found

    def _own_zone(self, element: Element) -> set[str]:
        tag, box, zone = element.tag, box_of(element), set()
        is_aside, is_menu, is_struck = _zones_named(self.names(element))
        if is_hidden(element) or (not box and _are_hiding(element.get("class", ""))):
            zone.add(Zone.HIDDEN)
        if (
            tag in _ASIDE_TAGS
            or (is_aside and _is_named_aside(element))
            or element in self._set_aside
            or ((tag == "header" or is_menu) and _is_mostly_links(element))
        ):
            zone.add(Zone.ASIDE)
        if (
            tag in STRUCK_TAGS
            or (box.style.is_struck if box else is_struck)
            or "line-through" in element.get("style", "")
            or element.get("data-a-strike") == "true"
        ):
            zone.add(Zone.STRUCK)
        return zone

    def is_in_tile(self, element: Element) -> bool:
        """Whether it belongs to a card that leads to another page."""
        for each in self.line(element, _TILE_LEVELS):
            if each not in self._tiles:
                self._tiles[each] = self._is_tile(each)
            if self._tiles[each]:
                return True
        return False

    def _is_tile(self, element: Element) -> bool:
        if not len(element) or next(element.iter("a"), None) is None:
            return False
        if element.tag == "a":
            return self._is_card(element)
        if self._is_lone_tile(element):
            return True
        if element.tag == "li":
            return self._is_card(element)
        first = element.get("class", "").split()[:1]
        twins = [
            it
            for it in (element.getnext(), element.getprevious())
            if it is not None
            and it.tag == element.tag
            and it.get("class", "").split()[:1] == first
            and it not in self._around_title
        ]
        tests = (self._is_card, self._is_priced_link) if twins else ()
        return any(test(element) and any(map(test, twins)) for test in tests)

    def _is_lone_tile(self, element: Element) -> bool:
        """A list may have one entry. The box of a page's own price may start with a link too."""
        is_entry = element.tag in ("li", "article") or _ENTRY.search(self.names(element))
        if not (is_entry and self._around_title):
            return False
        links = islice(element.iter("a"), _MOST_LINKS_IN_TILE)
        link = next((it for it in links if any(map(str.strip, it.itertext()))), None)
        if link is None or not self._is_priced_link(element, link):
            return False
        name = "".join(link.itertext())
        about = f"{self.names(link)} {folded_name(link.get('href'))} {folded(name)}"
        return not asides.OWN_LINKS.search(about) and folded(name) != folded(self.title)

    def _is_priced_link(self, element: Element, link: Element | None = None) -> bool:
        """Whether it starts with a link to another page, and shows an amount."""
        link = next(element.iter("a"), None) if link is None else link
        if link is None or not (name := "".join(link.itertext()).strip()):
            return False
        texts = list(islice(filter(str.strip, element.itertext()), _MOST_TEXTS_IN_TILE + 1))
        is_led = 1 < len(texts) <= _MOST_TEXTS_IN_TILE and name.startswith(texts[0].strip())
        is_priced = is_led and amount().search(fold_spaces(" ".join(texts[1:])))
        return bool(is_priced) and self.leads_away(link)

    def _is_card(self, element: Element) -> bool:
        is_pictured = element.tag in ("li", "article") and element.find(".//img") is not None
        has_link = any(
            (
                is_pictured
                or next(link.iter("img", "h2", "h3", "h4"), None) is not None
                or link.getparent().tag in ("h2", "h3", "h4", "h5")
            )
            and self.leads_away(link)
            for link in islice(element.iter("a"), _MOST_LINKS_IN_TILE)
        )
        texts = islice(filter(str.strip, element.itertext()), _MOST_TEXTS_IN_TILE + 1)
        return has_link and 1 < sum(1 for _ in texts) <= _MOST_TEXTS_IN_TILE

    def leads_away(self, link: Element) -> bool:
        reference = link.get("href", "").strip()
        if not reference or reference.startswith(("#", "javascript:")):
            return False
        return not self.is_own_address(reference)

    def is_own_address(self, reference: str) -> bool:
        if not (target := absolute(reference, self.base)):
            return False
        return _page_of(unquote(target)) in self._own_pages

    @cached_property
    def _own_pages(self) -> set[tuple[str, str]]:
        return set(map(_page_of, self.addresses))

    def standing(self, element: Element) -> float:
        """0 in the page's own content, and less elsewhere."""
        zone = self.zone(element)
        apart = Place.ASIDE if Zone.ASIDE in zone else Place.TILE * self.is_in_tile(element)
        return apart + Place.HIDDEN * (Zone.HIDDEN in zone)

    def nearness(self, at: int) -> float:
        """1 at the title, falling towards 0."""
        half = Place.TEXTS_AFTER_TITLE if at >= self.title_at else Place.TEXTS_BEFORE_TITLE
        return half / (half + abs(at - self.title_at))

    def place(self, element: Element, label: str = "") -> str:
        """The same for the elements that one part of a site's template gives."""
        if (steps := self._steps.get(element)) is None:
            steps = ""
            for each in (element, *islice(element.iterancestors(), _PLACE_LEVELS - 1)):
                if (tag := each.tag) not in ("body", "html"):
                    steps += f" {tag} {_template_classes(each.get('class', ''))}"
            self._steps[element] = steps
        return f"{crc32((label + steps).encode()):x}"

    def place_at(self, at: int) -> str:
        """In a table of facts, only the label tells one value's place from another's."""
        before = self.texts[at - 1] if at else ""
        is_labelled = before.endswith((":", "：")) or self.parents[at].tag in ("td", "dd")
        return self.place(self.parents[at], before if is_labelled else "")


def described(element: Element) -> str:
    """Such as `span.price`, for a person."""
    mark = f"#{element.get('id')}" if element.get("id") else ""
    return local_name(element) + (mark or "".join(f".{it}" for it in stable_classes(element)[:2]))


def _run_after(heading: Element) -> Iterator[Element]:
    """The next element, and those of its kind that follow."""
    for _, run in islice(
        groupby(heading.itersiblings("*"), lambda it: (it.tag, it.get("class"))), 1
    ):
        yield from (it for it in run if it.tag not in HEADINGS)


@lru_cache(20_000)
def _zones_named(names: str) -> tuple[bool, ...]:
    return tuple(bool(it.search(names)) for it in (asides.NAMES, asides.MENUS, _STRUCK))


@lru_cache(20_000)
def _are_hiding(classes: str) -> bool:
    return not (_HIDING_CLASSES.isdisjoint(classes.split()) or _SHOWN_ANYWAY.search(classes))


def _is_named_aside(element: Element) -> bool:
    """`has-accessories` says what an element holds besides, and not what it is."""
    given = (name for key in _NAMING for name in element.get(key, "").split())
    return any(asides.NAMES.in_name(folded_name(it)) for it in given if not _HAVING.search(it))


def _is_mostly_links(element: Element) -> bool:
    texts = list(islice(filter(str.strip, element.itertext()), _MOST_TEXTS_IN_TILE))
    return 3 * len(list(islice(element.iter("a"), len(texts)))) >= len(texts)


@lru_cache(10_000)
def _template_classes(classes: str) -> str:
    return " ".join(islice(filter(None, map(template_class, classes.split())), 2))


def _page_of(address: str) -> tuple[str, str]:
    try:
        parts = urlsplit(address)
    except ValueError:
        return address, ""
    return parts.path.rstrip("/"), parts.query
