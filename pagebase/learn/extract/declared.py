"""The values that a page declares for programs: in structured data, and in its scripts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from html import unescape
from itertools import islice
from typing import Any, NamedTuple

from pagebase.embedded.flight import is_flight
from pagebase.embedded.states import State, attribute_states, is_nuxt_payload, states_of
from pagebase.embedded.things import Thing, short_name
from pagebase.learn.extract.amounts import amount_key
from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.extract.sheet import Sheet, Zone
from pagebase.learn.extract.titles import document_titles, without_slogan
from pagebase.learn.extract.weights import Declared, Place, Subject, Verdict
from pagebase.learn.extract.words import folded, folded_name, naming, similarity
from pagebase.learn.page.reading import BLOCKS, Element, fold_spaces, visible_text
from pagebase.learn.vocabularies import Concept, Vocabulary

_SYNTAXES = {"json-ld": "JSON-LD", "microdata": "microdata", "rdfa": "RDFa"}
# Properties that lead to other things than the page's own.
_ELSEWHERE = frozenset(("itemListElement", "itemReviewed", "isRelatedTo", "isSimilarTo", "offers"))
_NAME_KEYS = ("name", "title", "productName", "product_name", "item_name", "displayName")
_TEXT_KEYS = ("text", "name", "value", "amount")
_ADDRESS_KEYS = ("url", "contentUrl", "src")
_KEYS_BY_KIND = {"link": _ADDRESS_KEYS, "image": _ADDRESS_KEYS, "id": ("value",)}
_BREAK = re.compile(r"<br ?/?>|</(?:p|li|div)>|\n", re.IGNORECASE)
_TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*)[^<>]*>")
_MARKUP = re.compile(r"\A</|/>|=|\A<\w+:\w")
_UNCLOSED = frozenset(("br", "wbr", "img", "a", "b", "i", "u", "em", "strong", "span", "font"))
_DATA_IN_XML = re.compile(rb'="(?:[\[{ ]|&#)[^"<]*')
_IN_BRACES = re.compile(r"\{([^{}]+)\}")
_NAME_BEFORE = re.compile(r"(?:name|title)\W{0,8}:", re.IGNORECASE)
_FORMER = re.compile("ListPrice|Strikethrough|MSRP|SRP|MinimumAdvertised")
_USED = re.compile("Used|Refurbished|Damaged")
_CURRENT = re.compile(r"\A(?:sale|special|final|current|selling) ")
_PAGE = re.compile(r"\w*(?:Article|BlogPosting|Page|Site)")
_MOST_NAME_CHARS = 300
_MOST_THINGS = 10
_MOST_VALUES = 30
_MOST_OBJECTS = 20_000
_MIN_STATE_SIMILARITY = 0.85
_PROBE_CHARS = 24

_Choose = Callable[[list[Any]], list[Any]]


class Own(NamedTuple):
    """The things that the page is about. `is_titled` says that they bear its title.

    `shown_price` is the key of the price that the page shows, which tells the variant.
    """

    things: list[tuple[str, Thing]]
    is_titled: bool
    shown_price: str = ""


def things_of(sheet: Sheet, vocabulary: Vocabulary) -> list[tuple[str, Thing]]:
    """Those of the vocabulary's types, each with the name of its syntax."""
    types = {short_name(it).lower() for it in vocabulary.types}
    tops = [it for it in sheet.things if it.syntax in _SYNTAXES]
    return [(_SYNTAXES[top.syntax], it) for top in tops for it in _within(sheet, top, types)]


def _within(sheet: Sheet, thing: Any, types: set[str]) -> Iterator[Thing]:
    # As a closure, it would be a cycle that keeps the page's tree in memory.
    if isinstance(thing, Thing):
        is_wanted = not types.isdisjoint(it.lower() for it in thing.types)
        for name in ("itemOffered",) if is_wanted else thing:
            for inner in thing.all(name) if name not in _ELSEWHERE else ():
                yield from _within(sheet, inner, types)
        if is_wanted:
            _put_title_first(sheet, thing)
            yield thing


def _put_title_first(sheet: Sheet, thing: Thing) -> None:
    """A scope that is drawn too wide takes in the names of breadcrumbs, brands and reviews."""
    names = thing.all("name")
    if len(names) > 1 and all(isinstance(it, str) for it in names):
        titles = document_titles(sheet)
        best = max(names, key=lambda name: max((similarity(name, it) for it in titles), default=0))
        thing["name"] = [best, *(it for it in names if it is not best)]


def name_of(thing: dict[str, Any]) -> str:
    names = (it for key in _NAME_KEYS for it in _members(thing.get(key)))
    return next((_plain(it) for it in names if isinstance(it, str) and it.strip()), "")


def own_things(sheet: Sheet, things: list[tuple[str, Thing]]) -> Own:
    """Pages also declare what they recommend, and lists declare each of their entries."""
    titles = document_titles(sheet)

    names, holders = {name_of(thing) for _, thing in things}, defaultdict(list)
    for text, parent in zip(sheet.texts, sheet.parents, strict=True) if things else ():
        if text in names:
            holders[text].append(parent)

    def is_linked(name: str) -> bool:
        """Whether the name is that of another page, however like the title it is."""
        if any(name.lower() in it.lower() for it in (sheet.title, *titles)):
            return False
        places = holders[name][:_MOST_THINGS]
        return bool(places) and all(
            sheet.is_in_tile(it)
            or any(a.tag == "a" and sheet.leads_away(a) for a in sheet.line(it, 3))
            for it in places
        )

    def fit(thing: Thing) -> float:
        name = name_of(thing)
        if is_linked(name):
            return 0
        fits = [similarity(name, sheet.title), *(0.9 * similarity(name, it) for it in titles)]
        return max(fits) + 0.2 * has_own_address(sheet, thing)

    def name_element(thing: Thing) -> Element | None:
        return getattr(next(_members(thing.get("name")), None), "element", None)

    elements = {it for _, thing in things if (it := name_element(thing)) is not None}
    places = Counter(map(sheet.place, elements))

    def is_elsewhere(thing: Thing) -> bool:
        return (element := name_element(thing)) is not None and (
            sheet.is_in_tile(element)
            or Zone.ASIDE in sheet.zone(element)
            or (
                element.tag not in ("h1", "meta")
                and places[sheet.place(element)] >= Subject.MIN_TILES
            )
        )

    things = [it for it in things if not is_elsewhere(it[1])]
    ranked = sorted(((fit(it[1]), it) for it in things), key=lambda pair: -pair[0])
    names = {folded(name_of(thing)) for _, thing in things} - {""}
    if ranked and ranked[0][0] >= Subject.MIN_SIMILARITY:
        best = folded(name_of(ranked[0][1][1]))
        syntax = ranked[0][1][0]
        same = [
            it
            for score, it in ranked
            if folded(name_of(it[1])) in (best, "")
            or (it[0] != syntax and score >= ranked[0][0] - 0.2)
        ]
        return Own(same[:_MOST_THINGS], is_titled=True)
    return Own(things[:_MOST_THINGS] if len(names) <= 1 else [], is_titled=False)


def has_values(things: list[tuple[str, Thing]], vocabulary: Vocabulary) -> bool:
    telling = (it for it in vocabulary.columns if it.name in vocabulary.telling)
    paths = [path for it in telling for path in it.declared or it.labels]
    return any(any(_at_path(thing, path)) for _, thing in things for path in paths)


def has_own_address(sheet: Sheet, thing: Thing) -> bool:
    urls = (*_at_path(thing, "url"), *_at_path(thing, "offers/url"))
    return any(isinstance(it, str) and it and sheet.is_own_address(it) for it in urls)


def fallback_values(sheet: Sheet, own: Own, concept: Concept) -> Iterator[Candidate]:
    for path in concept.fallback:
        for each in declared_values(sheet, own, replace(concept, declared=(path,))):
            value = without_slogan(each.value) if isinstance(each.value, str) else each.value
            yield Candidate(value, Verdict.ENOUGH, "fallback", each.source)


def declared_values(sheet: Sheet, own: Own, concept: Concept) -> Iterator[Candidate]:
    paths = concept.declared or concept.labels
    for syntax, thing in own.things if concept.free else ():
        if str(thing.get("isAccessibleForFree")).lower() == "true":
            source = f"{syntax} {thing.type}/isAccessibleForFree"
            yield Candidate("0", Declared.SURE, "declared", source)
    for rank, path in enumerate(paths):
        score = Declared.PER_LATER_PATH * min(rank, 3)
        if path.startswith("og:"):
            for text in _texts(concept, sheet.open_graph.all(path[3:].replace(":", "_")))[:1]:
                yield Candidate(text, Declared.OPEN_GRAPH, "declared", f"OpenGraph {path[3:]}")
        elif path.startswith("page:"):
            for page in (it for it in sheet.things if _PAGE.fullmatch(it.type)):
                for text in _texts(concept, list(_at_path(page, path[5:])))[:1]:
                    yield Candidate(text, Declared.META, "meta", f"{page.type}/{path[5:]}")
        elif path.startswith("meta:"):
            for meta in sheet.root.iter("meta"):
                name, text = meta.get("name") or meta.get("property", ""), meta.get("content", "")
                if name.lower() == path[5:].lower() and _plain(text):
                    yield Candidate(_plain(text), Declared.META, "meta", f"the meta element {name}")
        else:
            is_other = not own.is_titled and any(name_of(thing) for _, thing in own.things)
            score += Declared.VALUE + Declared.OTHER_NAME * is_other
            for syntax, thing in own.things:
                source = f"{syntax} {thing.type}/{path}"
                for later, value in enumerate(
                    _values(thing, path, concept, partial(_chosen, sheet, own))
                ):
                    own_score = score + Declared.LATER_VALUE * bool(later and not concept.choices)
                    yield Candidate(value, own_score, "declared", source)


def _values(thing: Thing, path: str, concept: Concept, choose: _Choose) -> list[str | list[str]]:
    """A text with paths in braces gives one value, if each of those has one."""
    if inner := _IN_BRACES.findall(path):
        parts = {it: _texts(concept, list(_at_path(thing, it))) for it in inner}
        is_whole = all(own and own[0] != "0" for own in parts.values())
        return [_IN_BRACES.sub(lambda it: parts[it[1]][0], path)] if is_whole else []
    found = list(_at_path(thing, path, choose))
    if concept.kind != "list":
        return list(_texts(concept, found)[:_MOST_VALUES])
    items = [it for value in found for it in _items(value, is_alone=len(found) == 1)]
    return [items] if items else []


def _members(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for member in value:
            yield from _members(member)
    elif value is not None:
        yield value


def _at_path(thing: Any, path: str, choose: _Choose = list) -> Iterator[Any]:
    step, _, rest = path.partition("/")
    if isinstance(thing, dict):
        keys = [step] if step in thing else [it for it in thing if it.lower() == step.lower()]
        members = list(_members([thing[key] for key in keys]))
        for member in choose(members) if rest and len(members) > 1 else members:
            yield from _at_path(member, rest, choose) if rest else [member]


def _chosen(sheet: Sheet, own: Own, variants: list[Any]) -> list[Any]:
    """Those that the page's address names, or else those at the price that it shows, or all."""

    def given(variant: Any, name: str) -> list[str]:
        found = (*_at_path(variant, name), *_at_path(variant, f"offers/{name}"))
        return [it for it in found if isinstance(it, str)]

    variants = [it for it in variants if not any(map(_FORMER.search, given(it, "priceType")))]
    new = [it for it in variants if not any(map(_USED.search, given(it, "itemCondition")))]
    query = "?" + sheet.url.partition("?")[2]
    return (
        [it for it in variants if any(url.endswith(query) for url in given(it, "url"))]
        or [it for it in variants if own.shown_price in map(amount_key, given(it, "price"))]
        or new
        or variants
    )


def _plain(text: str) -> str:
    """Without its markup. A word in angle brackets, as in `Tea <green>`, is none."""
    text = unescape(text) if "&" in text else text
    if "<" in text:
        closed = {it[1].lower() for it in _TAG.finditer(text) if it[0].startswith("</")}
        tags = closed.union(BLOCKS, _UNCLOSED)
        text = _TAG.sub(
            lambda it: "" if it[1].lower() in tags or _MARKUP.search(it[0]) else it[0], text
        )
    return fold_spaces(text)


def _texts(concept: Concept, values: list[Any]) -> list[str]:
    keys = _KEYS_BY_KIND.get(concept.kind, _TEXT_KEYS)
    texts = []
    for value in values:
        if isinstance(value, dict):
            value = next((it for key in keys for it in _at_path(value, key)), None)
        if isinstance(value, str) and (text := _plain(value)):
            texts.append(text)
    return texts


def _items(value: Any, *, is_alone: bool) -> Iterator[str]:
    """A list may be given as steps within sections, or as one text with a line for each item."""
    if isinstance(value, Thing) and value.type == "PropertyValue":
        parts = (it for key in ("value", "unitText", "name") for it in _at_path(value, key))
        yield from filter(None, [_plain(" ".join(it for it in parts if isinstance(it, str)))])
    elif isinstance(value, dict):
        for key in ("itemListElement", *_TEXT_KEYS):
            if items := [it for v in _at_path(value, key) for it in _items(v, is_alone=False)]:
                yield from items
                return
    elif isinstance(value, str):
        element = getattr(value, "element", None) if is_alone else None
        lines = [] if element is None else [*element.iter("li")] or [*element.iter("p")]
        if element is not None and lines and element.tag in BLOCKS:
            yield from filter(None, map(visible_text, lines))
        else:
            yield from filter(None, map(_plain, _BREAK.split(value) if is_alone else [value]))


def state_objects(sheet: Sheet) -> list[tuple[str, dict[str, Any]]]:
    """The objects in the page's scripts and attributes that bear its title, each with its path."""
    found = []
    for state in _states(sheet) if sheet.title else ():
        for path, each in islice(_objects(state.name, state.value), _MOST_OBJECTS):
            name = name_of(each) if not each.keys().isdisjoint(_NAME_KEYS) else ""
            if name and similarity(name, sheet.title) >= _MIN_STATE_SIMILARITY:
                found.append((path, each))
    return found


def _states(sheet: Sheet) -> Iterator[State]:
    """Those that may have the page's title as a name."""
    probe = max(re.findall(r"[A-Za-z0-9 ]+", sheet.title), key=len, default="").strip()
    probe = probe[:_PROBE_CHARS]

    def may_name(script: Element) -> bool:
        if is_flight(script) or is_nuxt_payload(script):
            return True
        text = script.text or ""
        return probe in text and "ld+json" not in script.get("type", "") and _is_named(text, probe)

    yield from states_of(filter(may_name, sheet.root.iter("script")))
    # The XML tells far sooner than the tree that no attribute has the words.
    if sheet.xml and probe.encode() not in b"".join(_DATA_IN_XML.findall(sheet.xml)):
        return
    for state in attribute_states(sheet.root, having=probe):
        if sheet.standing(state.element) >= Place.HIDDEN:
            yield state


def _is_named(script: str, probe: str) -> bool:
    """Whether the words stand in a name. Reading a script takes far longer than this test."""
    for found in islice(re.finditer(re.escape(probe), script), _MOST_VALUES):
        if _NAME_BEFORE.search(script, max(0, found.start() - _MOST_NAME_CHARS), found.start()):
            return True
    return not probe


def _objects(path: str, value: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    pending = [(path, value)]
    for path, value in pending:
        for each in _members(value):
            if isinstance(each, dict):
                yield path, each
                pending += (
                    (f"{path}/{key}", it) for key, it in each.items() if isinstance(it, dict | list)
                )


def _has_text(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("text"), str)


def state_values(
    objects: list[tuple[str, dict[str, Any]]], concept: Concept
) -> Iterator[Candidate]:
    """Scripts often count money in cents, so a whole price there only confirms another."""
    labels = naming((*concept.labels, *(it for it in concept.declared if it.isalnum())))
    for path, each in objects:
        members = list(each.items())
        if concept.kind == "id":
            # A thing with one variant keeps its ids there.
            only = (it[0] for it in each.values() if isinstance(it, list) and len(it) == 1)
            members += ((concept.name, it.get(concept.name)) for it in only if isinstance(it, dict))
        for key, value in members:
            name, is_current = _CURRENT.subn("", folded_name(key))
            if not labels.fullmatch(name):
                continue
            source = f"script state {path}/{key}"
            if concept.kind == "list":
                given = list(_members(value))
                if given and all(isinstance(it, str) or _has_text(it) for it in given):
                    items = [it for v in given for it in _items(v, is_alone=len(given) == 1)]
                    yield Candidate(items, Declared.STATE, "state", source)
                continue
            for text in _texts(concept, list(_members(value)))[:1]:
                is_doubtful = concept.kind == "price" and text.isdigit()
                score = Declared.STATE_PRICE if is_doubtful else Declared.STATE
                score += (
                    Declared.STATE_NAMED_EXACTLY
                    * ((key.lower() == concept.name.lower()) + 2 * is_current)
                    * (not is_doubtful)
                )
                yield Candidate(text, score, "state", source)
