"""The things that a page declares in attributes: microdata, RDFa and OpenGraph."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from pagebase.embedded.addresses import Element, absolute
from pagebase.embedded.things import DEEPEST, Room, Thing, short_name

_ADDRESS_IN = {
    **dict.fromkeys(("a", "area", "link"), "href"),
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "src"),
    "object": "data",
}
_VALUE_IN = {"data": "value", "meter": "value", "input": "value", "time": "datetime"}
_INLINE = frozenset(
    """a abbr b bdi bdo big cite code data del em font i ins kbd label link mark meta nobr q s samp
    script small span strong style sub sup time tt u var wbr""".split()  # noqa: SIM905
)
_OPEN_GRAPH = re.compile(
    r"\s*(?:og:|(?=(?:article|book|books|business|fb|music|place|product|profile|video):))(\S+)\s*",
    re.IGNORECASE,
)


class Text(str):
    """A value, and the element that gave it."""

    element: Element


def _text(value: str, element: Element) -> Text:
    text = Text(value)
    text.element = element
    return text


def _words_of(element: Element) -> str:
    """Hidden text counts, since pages hide what is meant for programs."""
    pieces = []
    for event, each in etree.iterwalk(element, ("start", "end", "comment", "pi")):
        if event in ("start", "end") and each.tag not in _INLINE:
            pieces.append(" ")
        if event != "start":
            pieces.append("" if each is element else each.tail or "")
        elif each.tag not in ("script", "style"):
            pieces.append(each.text or "")
    return " ".join("".join(pieces).split())


def _value_of(element: Element, base: str, address: str | None) -> Text:
    """Search engines take `content` on any element, and so pages put it there."""
    value = element.get("content", element.get(_VALUE_IN.get(element.tag, "content")))
    if address and address.strip() and value is None:
        value = absolute(address, base) or address
    return _text(_words_of(element) if value is None else value.strip(), element)


def _room_in(root: Element) -> Room:
    return Room(lambda: len(etree.tostring(root)))


def microdata_things(root: Element, base: str) -> list[Thing]:
    scopes = root.xpath("descendant-or-self::*[@itemscope]")
    if not scopes:
        return []
    reader = _Microdata(root, base, scopes)
    return [reader.thing((scope,), "microdata") for scope in scopes if reader.is_top_level(scope)]


class _Microdata:
    def __init__(self, root: Element, base: str, scopes: list[Element]) -> None:
        self._base = base
        self._room = _room_in(root)
        wanted = {id for scope in scopes for id in scope.get("itemref", "").split()}
        # By a scope, or by an id that one refers to.
        self._properties: dict[Any, list[Element]] = defaultdict(list)
        self._owned: set[Element] = set()
        for element in root.xpath("descendant::*[@itemprop]"):
            for owner in _owners(element, wanted) if element.get("itemprop").strip() else ():
                self._properties[owner].append(element)
                self._owned.add(element)

    def is_top_level(self, scope: Element) -> bool:
        return scope not in self._owned

    def thing(self, path: tuple[Element, ...], syntax: str = "") -> Thing:
        """That of the last scope, which lies within the others."""
        scope = path[-1]
        thing = Thing(scope.get("itemtype", "").split(), scope.get("itemid", "").strip(), syntax)
        owners = (scope, *scope.get("itemref", "").split())
        seen = set(path)
        for element in (each for owner in owners for each in self._properties.get(owner, ())):
            if not self._room.take():
                break
            if element not in seen and len(path) < DEEPEST:
                seen.add(element)
                for name in dict.fromkeys(element.get("itemprop").split()):
                    value = self._value(element, path)
                    if not self._room.take(name + value if isinstance(value, str) else name):
                        break
                    thing.add(short_name(name), value)
        return thing

    def _value(self, element: Element, path: tuple[Element, ...]) -> Thing | Text:
        if element.get("itemscope") is not None:
            # Pages often write an author's name straight into the scope.
            if not (thing := self.thing((*path, element))) and (words := _words_of(element)):
                if self._room.take(words):
                    thing["value"] = _text(words, element)
            return thing
        return _value_of(element, self._base, element.get(_ADDRESS_IN.get(element.tag, "content")))


def _owners(element: Element, wanted: set[str]) -> Iterator[Any]:
    """The wanted ids on the way up to the element's scope, and that scope."""
    if (id := element.get("id")) in wanted:
        yield id
    for ancestor in element.iterancestors():
        if ancestor.get("itemscope") is not None:
            yield ancestor
            return
        if wanted and (id := ancestor.get("id")) in wanted:
            yield id


def rdfa_things(root: Element, base: str) -> list[Thing]:
    """A property outside every `typeof` is one of the page, which is a thing with no type."""
    found = root.xpath("descendant-or-self::*[@typeof or @property]")
    if all(map(_is_open_graph, found)):
        return []
    reader = _Rdfa(base, _room_in(root))
    test = "@typeof or @property or @about or contains(@rel, ':')"
    for element in root.xpath(f"descendant-or-self::*[{test}]"):
        if not _is_open_graph(element):
            reader.read(element)
    return [thing for thing in (*reader.things, reader.of_page) if thing or thing.types]


def _is_open_graph(element: Element) -> bool:
    return element.tag == "meta" and bool(_OPEN_GRAPH.fullmatch(element.get("property", "")))


class _Scope(NamedTuple):
    """`relation` is the property of the thing that the next things within it are values of."""

    thing: Thing
    depth: int
    relation: str = ""


class _Rdfa:
    def __init__(self, base: str, room: Room) -> None:
        self.things: list[Thing] = []
        self.of_page = Thing(syntax="rdfa")
        self._base = base
        self._room = room
        self._scopes: dict[Element, _Scope] = {}

    def read(self, element: Element) -> None:
        """Its ancestors have been read."""
        outer = (self._scopes[it] for it in element.iterancestors() if it in self._scopes)
        scope = next(outer, _Scope(self.of_page, 0))
        names = element.get("property", "").split()
        relations = [name for name in element.get("rel", "").split() if ":" in name]
        address = next(filter(None, map(element.get, ("resource", "href", "src"))), None)
        about = element.get("about")
        if element.get("typeof") is not None or about is not None:
            links = relations if relations or element.get("content") is not None else names
            link = links[0] if links and about is None else scope.relation
            scope = self._scopes[element] = self._opened(element, about or address, scope, link)
            if about is None and links:
                names, relations = names if relations else [], []
        if scope.thing is self.of_page:
            relations = []  # Such as WordPress's rel="https://api.w.org/", which is no RDFa.
        if relations and address:
            self._add(
                scope.thing, relations, _text(absolute(address, self._base) or address, element)
            )
        elif relations:
            self._scopes[element] = scope._replace(relation=relations[0])
        if names and self._room.take():
            # Beside a `rel`, which takes the address, a property is the text.
            own_address = None if ":" in element.get("rel", "") else address
            self._add(scope.thing, names, _value_of(element, self._base, own_address))

    def _opened(self, element: Element, id: str | None, outer: _Scope, link: str) -> _Scope:
        thing = Thing(element.get("typeof", "").split(), (id and absolute(id, self._base)) or "")
        if link and outer.thing is not self.of_page and outer.depth < DEEPEST:
            outer.thing.add(short_name(link), thing)
            return _Scope(thing, outer.depth + 1)
        thing.syntax = "rdfa"
        self.things.append(thing)
        return _Scope(thing, 1)

    def _add(self, thing: Thing, names: list[str], value: Text) -> None:
        for name in names:
            # With no vocabulary, a word without a prefix means nothing.
            if (thing is not self.of_page or ":" in name) and self._room.take(value):
                thing.add(short_name(name), value)


def open_graph_things(root: Element) -> list[Thing]:
    """`og:image:width` is `image_width`, and `product:price:amount` is `product_price_amount`."""
    thing = Thing(syntax="opengraph")
    for meta in root.iter("{*}meta"):
        names = (meta.get(attribute, "") for attribute in ("property", "name"))
        found = next(filter(None, map(_OPEN_GRAPH.fullmatch, names)), None)
        if found and (content := meta.get("content")) is not None:
            thing.add(found[1].lower().replace(":", "_"), _text(content.strip(), meta))
    thing.types = tuple(str(type) for type in thing.all("type")[:1] if type)
    return [thing] if thing else []
