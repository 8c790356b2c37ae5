"""Finds where a page has a value that a user typed."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from pagebase.embedded.addresses import absolute
from pagebase.embedded.pictures import PICTURES
from pagebase.learn.fields import data_paths, prices, spellings
from pagebase.learn.fields.extractors import IMAGE, VISIBLE, Accessor
from pagebase.learn.page.embedded import DATA, STATE, attribute_data, embedded_in
from pagebase.learn.page.kinds_of_value import is_amount, is_in_amount, names_a_price
from pagebase.learn.page.reading import TEXT, fold_spaces
from pagebase.learn.page.tree import Node, Tree

_TYPOGRAPHY = str.maketrans("‘’‚′“”„″–—‐‑−", "''''\"\"\"\"-----")
_LINKS = ("href", "src", "data-src", "data-href", "data-url", "action", "poster")
_NO_VALUES = re.compile(
    r"style|width|height|colspan|rowspan|border|size|sizes|tabindex|srcset|integrity|nonce"
    r"|d|points|viewBox|transform|fill|stroke.*|offset|c?[xy][12]?|r[xy]?|{.*"
)
_MACHINERY = re.compile(r"class|id|for|aria-(?!label$).*|on.*|.*src.*|poster")
"""Attributes from which a value is cut only if the page has it nowhere else."""
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|css|js|woff2?)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"[^\s]*[/.?][^\s]*")
_SET_OFF = re.compile(r"\d[.,]?(?:[⁰¹²³⁴-⁹]{2}|\D{1,3}\d\d)$")
_SHORTEST_CODE = 4
_SHORTEST_PHRASE = 6
_LONGEST_PHRASE = 400
_LONGEST_CUT_TEXT = 20_000
_MOST_PLACES = 400
_MOST_MEMBERS = 12


class Occurrence(NamedTuple):
    """The value is `text[start:stop]`, and `text` is what the source gives of the node."""

    node: Node
    source: Accessor
    text: str
    start: int
    stop: int

    @property
    def value(self) -> str:
        return self.text[self.start : self.stop]

    @property
    def is_whole(self) -> bool:
        return self.stop - self.start == len(self.text)

    @property
    def is_money(self) -> bool:
        """Whether it is shown as an amount, or as the number of one."""
        if self.source != VISIBLE or not any(map(str.isdigit, self.value)):
            return False
        if is_in_amount(self.text, self.start, self.stop):
            return True
        near = self.node.tree.texts_before, self.node.tree.texts_after
        before, after = ("".join(it.text for it in texts(self.node, 1))[:5] for texts in near)
        return self.is_whole and any(
            not any(map(str.isdigit, sign)) and is_amount(text)
            for sign, text in ((before, before + self.text), (after, self.text + after))
        )


@cache
def _letter_key(character: str) -> str:
    key = unicodedata.normalize("NFKD", character).translate(_TYPOGRAPHY).casefold()
    return "".join(fold_spaces(key).split())


def key_of(text: str) -> str:
    """The same however spaces, case, quotes and accents are typed."""
    if text.isascii():
        return "".join(text.lower().split())
    return "".join(map(_letter_key, text))


def letters_of(text: str) -> str:
    """The same whatever its punctuation."""
    return "".join(filter(str.isalnum, key_of(text)))


def _continues(left: str, right: str) -> bool:
    """Whether the two characters are of one word or one number. Chinese words have no edges."""
    if left.isdigit() or right.isdigit():
        return left.isdigit() and right.isdigit()
    return left.isalpha() and right.isalpha() and max(left, right) < "\u0e00"


def _is_edge(text: str, place: int) -> bool:
    if not 0 < place < len(text):
        return True
    in_number = any(
        re.fullmatch(r"\d[.,]\d", text[start : start + 3]) for start in (place - 2, place - 1)
    )
    return not (in_number or _continues(text[place - 1], text[place]))


def _spans(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Where the pattern, which is for keys, matches whole words of the text."""
    key = key_of(text)
    if pattern.fullmatch(key):
        yield 0, len(text)
    elif len(text) <= _LONGEST_CUT_TEXT and pattern.search(key):
        places = [place for place, character in enumerate(text) for _ in _letter_key(character)]
        for found in pattern.finditer(key):
            start, stop = places[found.start()], places[found.end() - 1] + 1
            if _is_edge(text, start) and _is_edge(text, stop):
                yield start, stop


def find(
    tree: Tree, value: str, *, is_item: bool = False, shown_only: bool = False
) -> list[Occurrence]:
    """As typed, or as the page spells that address, number or day. An item of a list may differ
    in its punctuation too. `shown_only` leaves out the page's declared data and its scripts."""
    if not (key := key_of(value)):
        return []
    origins = () if shown_only or tree.is_xml else (DATA, STATE)
    literal = re.compile(re.escape(key))
    found = _anywhere(tree, literal, origins)
    if addresses := list(_as_address(tree, value.strip())):
        whole = (it for it in found if it.is_whole and it.source.attribute in ("", "content"))
        return [*addresses, *(each for each in whole if each.value == addresses[0].value)]
    typed = "".join(value.split())
    as_typed = [each for each in found if "".join(each.value.split()) == typed]
    if is_shown := any(each.source == VISIBLE for each in as_typed):
        found = as_typed
    if number := spellings.number_pattern(key):
        spelled = _anywhere(tree, re.compile(number), origins)
        found += [each for each in spelled if each.is_money or not is_shown]
        if cents := spellings.cents_pattern(key):
            # Only its currency says that raised digits are no exponent.
            found += [
                each._replace(start=0, stop=len(each.text)) if is_amount(each.text) else each
                for each in _in_text(tree, re.compile(cents))
                if _SET_OFF.search(each.value)
            ]
    elif is_item and not is_shown and _SHORTEST_PHRASE <= len(letters_of(key)) <= _LONGEST_PHRASE:
        loose = re.compile(r"\W{0,4}".join(letters_of(key)) + r"[).*]{0,3}")
        found += _anywhere(tree, loose, origins)
    if any(each.is_money for each in found):
        found += _declared_prices(tree, key) if origins else []
    if found:
        return list(dict.fromkeys(found))
    if is_amount(value.strip()):
        # A script or a style sheet may add the currency.
        bare = find_amount(tree, value, shown_only=shown_only)
        if numbers := [each for each in bare if each.is_whole or each.is_money]:
            return numbers
    patterns = map(re.compile, spellings.date_patterns(key))
    days = [found for it in patterns if (found := _anywhere(tree, it, origins))]
    if days:
        return days[0] if len(days) == 1 else []
    return next(filter(None, _last_resorts(tree, literal, origins)), [])


def find_amount(tree: Tree, price: str, *, shown_only: bool) -> list[Occurrence]:
    """Where the number of a price stands, whatever its currency."""
    return find(tree, f"{prices.amount_of(price):.2f}", shown_only=shown_only)


def _declared_prices(tree: Tree, key: str) -> list[Occurrence]:
    """A page that shows `$1,299.50` declares 1299.5."""
    pattern = spellings.number_pattern(f"{prices.amount_of(key):.2f}")
    found = _in_data(tree, re.compile(pattern), [DATA]) if pattern else ()
    return [each for each in found if each.is_whole and names_a_price(each.node.name)]


def _anywhere(tree: Tree, pattern: re.Pattern[str], origins: Sequence[str]) -> list[Occurrence]:
    """In text, across inline markup, in attributes, and as a whole member of embedded data."""
    found = [*_in_text(tree, pattern), *_in_attributes(tree, pattern, is_last_resort=False)]
    # Scripts are slow to read, and add little to what a page declares.
    for origin in origins:
        if members := [each for each in _in_data(tree, pattern, [origin]) if each.is_whole]:
            return found + members
    return found


def _last_resorts(
    tree: Tree, pattern: re.Pattern[str], origins: Sequence[str]
) -> Iterator[list[Occurrence]]:
    yield [each for each in _in_data(tree, pattern, origins) if _stands_apart(each)]
    yield list(filter(_stands_apart, _in_scripts(tree, pattern))) if origins else []
    yield list(_in_attributes(tree, pattern, is_last_resort=True))


def _stands_apart(found: Occurrence) -> bool:
    """In a code, as `f49f1`, a letter and a digit are of one word."""
    edges = found.text[max(0, found.start - 1) : found.start] + found.text[found.stop :][:1]
    return not any(each.isascii() and each.isalnum() for each in edges)


def _as_address(tree: Tree, typed: str) -> Iterator[Occurrence]:
    """The pictures and links that have the address, in whatever form either is written."""
    if not _ADDRESS.fullmatch(typed) or not (address := absolute(typed, tree.base_url)):
        return
    last = max(re.split(r"[/?]", typed)[-2:], key=len)
    for node in tree.named("*"):
        sources = []
        if node.name in PICTURES:
            around = node.parent.children if node.parent.name == "picture" else [node]
            words = (
                it for e in around if e.is_element for v in e.source.values() for it in v.split()
            )
            references = (word.rstrip(",") for word in words if last in word)
            if address in (
                IMAGE.text_of(node),
                *(absolute(it, tree.base_url) for it in references),
            ):
                sources.append(IMAGE)
        else:
            names = (*_LINKS, *["content"] * (node.name == "meta" and "/" in typed))
            links = (Accessor(name, is_link=True) for name in names if node.get(name))
            sources += [link for link in links if link.text_of(node) == address]
        for source in sources:
            if text := source.text_of(node):
                yield Occurrence(node, source, text, 0, len(text))


def _in_data(tree: Tree, pattern: re.Pattern[str], origins: Sequence[str]) -> Iterator[Occurrence]:
    for origin in origins:
        for text in embedded_in(tree, origin).all(TEXT):
            if pattern.search(key_of(text.text)):
                top = [text.parent, *text.parent.ancestors()][-1]
                # OpenGraph's `meta` elements are read where they stand.
                if top.get("syntax") != "opengraph":
                    yield from _in(text.parent, Accessor(origin=origin), pattern)


def _in(node: Node, source: Accessor, pattern: re.Pattern[str]) -> list[Occurrence]:
    text = source.text_of(node)
    return [Occurrence(node, source, text, *span) for span in _spans(text, pattern)][:3]


def _in_text(tree: Tree, pattern: re.Pattern[str]) -> Iterator[Occurrence]:
    holders: dict[Node, None] = {}
    for texts in (tree.shown, tree.named(TEXT)):
        if (name := "shown" if texts is tree.shown else "all") not in tree.keys:
            keys = [key_of(node.text) for node in texts]
            tree.keys[name] = "".join(keys), list(accumulate(map(len, keys)))
        joined, ends = tree.keys[name]
        start = 0
        while (found := pattern.search(joined, start)) and len(holders) < 50 * _MOST_PLACES:
            first = texts[bisect_right(ends, found.start())]
            holders[first.common_ancestor(texts[bisect_right(ends, found.end() - 1)])] = None
            # A number's last zeros may have run on into the next text.
            holders[first] = None
            start = found.start() + 1
    for node in holders:
        if node.name == TEXT and len(node.parent.children) == 1:
            node = node.parent
        if node.name == TEXT or node.end - node.order < _MOST_PLACES:
            yield from _in(node, VISIBLE, pattern)
        else:
            yield from (each for each in _in(node, VISIBLE, pattern) if each.is_whole)


def _in_attributes(
    tree: Tree, pattern: re.Pattern[str], *, is_last_resort: bool
) -> Iterator[Occurrence]:
    """A few digits in a class, a drawing or a file's name are there by chance."""
    for node in tree.named("*"):
        for name, raw in node.source.items():
            may_be_member = '"' in raw and ("\\" in raw or pattern.search(key_of(raw)))
            if may_be_member and (data := attribute_data(node, name)):
                members = list(_in_members(node, name, data, pattern))
                yield from (it for it in members if it.is_whole != is_last_resort)
                if members or not is_last_resort:
                    continue
            if not pattern.search(key_of(raw)) or (_NO_VALUES.fullmatch(name) and not tree.is_xml):
                continue
            is_machinery = not tree.is_xml and (
                _MACHINERY.fullmatch(name) or _PICTURE_FILE.search(raw)
            )
            for each in _in(node, Accessor(name), pattern) if name[0] != "{" else ():
                is_chance = len(each.value) < _SHORTEST_CODE and " " not in raw
                is_doubtful = is_machinery or (is_chance and not each.is_whole)
                if bool(is_doubtful) == is_last_resort and (
                    " " in each.value or _stands_apart(each)
                ):
                    yield each


def _in_members(
    element: Node, name: str, data: Node, pattern: re.Pattern[str]
) -> Iterator[Occurrence]:
    """In the JSON that an attribute holds."""
    members = (it.parent for it in data.below(TEXT) if pattern.search(key_of(it.text)))
    wholes_first = sorted(members, key=lambda it: not pattern.fullmatch(key_of(it.text)))
    for member in wholes_first[:_MOST_MEMBERS]:
        if steps := data_paths.steps_within(data, member):
            found = _in(element, Accessor(name, members=steps), pattern)
            yield from filter(_stands_apart, found)


def _in_scripts(tree: Tree, pattern: re.Pattern[str]) -> Iterator[Occurrence]:
    for script in tree.named("script"):
        yield from _in(script, Accessor(is_code=True), pattern)


def as_item(found: Occurrence) -> Occurrence:
    """With a source that reads every item of the arrays in an attribute's JSON."""
    members = data_paths.to_every_item(found.source.members)
    return found._replace(source=found.source._replace(members=members))


def in_element(occurrence: Occurrence, element: Node) -> Occurrence | None:
    """The same occurrence, as a part of the text of an element around it."""
    before = sum(
        node.text.count(occurrence.value)
        for node in element.tree.between(TEXT, element.order, occurrence.node.order)
        if node.hider <= element.order
    ) + occurrence.text.count(occurrence.value, 0, occurrence.start)
    starts = [found.start() for found in re.finditer(re.escape(occurrence.value), element.text)]
    if before >= len(starts):
        return None
    start = starts[before]
    return Occurrence(element, VISIBLE, element.text, start, start + len(occurrence.value))


def nearest_text(tree: Tree, value: str) -> str | None:
    """The text on the page that is most like a value that is not there."""
    size, choices = len(value.split()), set()
    for node in tree.named(TEXT)[:5000]:
        words = node.text.split()[:40]
        choices.add(node.text[:200])
        choices.update(" ".join(words[start : start + size]) for start in range(len(words)))
    return next(iter(get_close_matches(value[:200], sorted(choices), 1, 0.3)), None)
