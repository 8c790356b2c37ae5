"""Finds a list of items, such as ingredients, under its heading or in an element named for it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.extract.sheet import Sheet, Zone, described
from pagebase.learn.extract.weights import Items, Place, Shown
from pagebase.learn.extract.words import Phrases, folded, phrases
from pagebase.learn.page.reading import BLOCKS, HEADINGS, Element, fold_spaces, visible_text
from pagebase.learn.vocabularies import Concept

_BULLET = re.compile(r"\A(?:[▢□☐•·*✓✔]|[-–] |\d\d?[.)] )\s*")
_CONTROLS = frozenset(("button", "select", "figcaption", "svg"))
_GROUP_NAMES = ("heading", "header", "subheading", "subtitle", "group name", "group title")
_ROWS = ("li", "tr")
_MOST_HEADINGS = 20
_MOST_TEXTS = 600
_MOST_WORDS_AFTER_LABEL = 4


def item_text(element: Element) -> str:
    return _BULLET.sub("", visible_text(element))


def place_of(sheet: Sheet, item: Element) -> str:
    """Where no class tells a list from any other, its heading does."""
    line = [item, item.getparent()]
    if any(it.get("class") for it in line):
        return sheet.place(item)
    before = (each for it in line for each in it.itersiblings(*HEADINGS, preceding=True))
    return sheet.place(item, next(map(visible_text, before), ""))


def shown_lists(sheet: Sheet, concept: Concept, others: Phrases) -> Iterator[Candidate]:
    """`others` are the labels of the other concepts, at which the list ends."""
    labels = phrases(concept.labels)
    named: dict[str, list[Element]] = {}
    for row in sheet.root.iter("li"):
        is_named = any(labels.in_name(sheet.names(it)) for it in sheet.line(row, 3))
        if is_named and sheet.standing(row) == 0 and row.find(".//li") is None:
            named.setdefault(sheet.place(row), []).append(row)
    for block in () if named else sheet.root.iter("p", "div"):
        around = sheet.line(block, 2 if block.tag == "p" else 1)
        is_named = any(labels.in_name(sheet.names(it)) for it in around)
        if (
            is_named
            and next(block.iterdescendants(*BLOCKS), None) is None
            and not sheet.standing(block)
        ):
            named.setdefault(sheet.place(block), []).append(block)
    for at, words, found in islice(_labels_on(sheet, labels), _MOST_HEADINGS):
        line = [sheet.parents[at], *islice(sheet.parents[at].iterancestors(), 2)]
        heading = next((it for it in line if it.tag in HEADINGS), None)
        is_exact = found.end() == len(words)
        if (heading is None and not is_exact) or any(
            it.tag == "a" and sheet.leads_away(it) for it in line
        ):
            continue
        if items := _regular(_items_after(sheet, at, heading, labels, others)):
            # A list in several groups may go on beyond its heading's own element.
            items = next((it for it in named.values() if set(items) < set(it)), items)
            score = Items.HEADED + sheet.standing(line[0]) / 2 - 0.5 * (not is_exact)
            yield _candidate(sheet, concept, items, score, f"under “{sheet.texts[at]}”")
    for items in named.values():
        yield _candidate(sheet, concept, items, 0, f"the items {described(items[0])}")


def _labels_on(sheet: Sheet, labels: Phrases) -> Iterator[tuple[int, str, re.Match[str]]]:
    for at, words in sheet.short_texts:
        found = labels.match(words)
        is_short = found and len(words[found.end() :].split()) <= _MOST_WORDS_AFTER_LABEL
        if found and is_short and Zone.ASIDE not in sheet.zone(sheet.parents[at]):
            yield at, words, found


def _candidate(
    sheet: Sheet, concept: Concept, items: list[Element], score: float, source: str
) -> Candidate:
    labels = phrases(concept.labels)
    items = [it for it in items if not _heads_a_group(sheet, it)] or items
    texts = [
        line for it in items for line in (_lines(it) if it.tag not in _ROWS else [item_text(it)])
    ]
    texts = [it for it in texts if (words := folded(it)) and not _is_heading(concept, words)]
    linked = sum(len(visible_text(link)) for it in items for link in it.iter("a"))
    score += (
        Items.NAMED * any(labels.in_name(sheet.names(it)) for it in sheet.line(items[0], 4))
        + Items.PER_ITEM * min(len(texts), Items.MOST_COUNTED)
        + Items.PATTERN * fits_pattern(concept, texts)
        + Items.LINKS * (linked > 0.8 * sum(map(len, texts)))
        + Place.TILE * sheet.is_in_tile(items[0])
    )
    return Candidate(texts, score, "shown", source)


def _heads_a_group(sheet: Sheet, item: Element) -> bool:
    """As "For the sauce" does, in the markup of an item."""
    is_bold = len(item) == 1 and item[0].tag in ("b", "strong") and not (item.text or "").strip()
    if is_bold and not (item[0].tail or "").strip():
        return not re.search(r"\d", visible_text(item))
    whole = (it for it in (item, *item[:1]) if isinstance(it.tag, str))
    return any(
        (it.tag in HEADINGS or phrases(_GROUP_NAMES).in_name(sheet.names(it)))
        and visible_text(it) == visible_text(item)
        for it in whole
    )


def _is_heading(concept: Concept, words: str) -> bool:
    return " " not in words and bool(phrases(concept.labels).fullmatch(words))


def fits_pattern(concept: Concept, items: str | list[str]) -> bool:
    """Whether most items look as the concept's do, as ingredients have amounts."""
    if not concept.pattern or len(items) < Items.MIN_ITEMS:
        return False
    return 2 * sum(bool(concept.pattern.search(it)) for it in items) > len(items)


def is_poor(concept: Concept, value: str | list[str]) -> bool:
    """Whether a declared list is one lump of text, or lacks what its items should have."""
    if isinstance(value, str):
        return False
    return len(value) == 1 or bool(concept.pattern and not any(map(concept.pattern.search, value)))


def _lines(element: Element) -> list[str]:
    """A paragraph may have an item on each line."""
    if element.find("br") is None:
        return [item_text(element)]
    lines = [element.text or ""]
    for child in element:
        if child.tag == "br":
            lines.append("")
        elif isinstance(child.tag, str):
            lines[-1] += "".join(child.itertext())
        lines[-1] += child.tail or ""
    return [_BULLET.sub("", fold_spaces(line)) for line in lines]


def _items_after(
    sheet: Sheet, start: int, heading: Element | None, labels: Phrases, others: Phrases
) -> Iterator[Element]:
    was_hidden = Zone.HIDDEN in sheet.zone(sheet.parents[start])
    section, has_items, label = None, False, labels.match(folded(sheet.texts[start]))
    subheadings = set()
    for at in range(start + 1, min(start + _MOST_TEXTS, len(sheet.texts))):
        text, parent = sheet.texts[at], sheet.parents[at]
        line = [parent, *parent.iterancestors()]
        zone = sheet.zone(parent)
        if heading in line or (Zone.HIDDEN in zone and not was_hidden) or Zone.ASIDE in zone:
            continue
        if section is not None and section not in line:
            return
        title = next((it for it in line[:3] if it.tag in HEADINGS), None)
        words = folded(text) if len(text) <= Shown.MAX_LABEL_CHARS else ""
        row = next((it for it in line[:6] if it.tag in _ROWS), None)
        if row is not None and row in sheet.parents[start].iterancestors():
            row = None
        if row is None and (others.match if title is not None else others.fullmatch)(words):
            return
        if title is not None and row is None:
            is_peer = heading is not None and title.tag <= heading.tag
            kind = title.tag, title.get("class")
            if not has_items and heading is not None and kind[1] != heading.get("class"):
                subheadings.add(kind)
            goes_on = kind in subheadings or (label and words.startswith(label[0]))
            if is_peer and has_items and not goes_on:
                return
        elif _CONTROLS.isdisjoint(it.tag for it in line[:3]):
            if section is None and (row is not None or at > start + Items.TEXTS_BEFORE_FIRST):
                section = _section(sheet, start, line, labels)
            has_items = has_items or row is not None or line[0].tag == "p"
            yield row if row is not None else _block(line)


def _block(line: list[Element]) -> Element:
    """A row of small blocks, as of amount and name, is one item."""
    block = next((it for it in line if it.tag in BLOCKS), line[-1])
    parent = block.getparent()
    if block.tag != "p" and parent is not None and len(parent) <= 3:
        for sibling in (parent.getnext(), parent.getprevious()):
            if sibling is not None and parent.get("class", "") == sibling.get("class"):
                return parent
    return block


def _section(sheet: Sheet, start: int, line: list[Element], labels: Phrases) -> Element:
    """What holds both the heading and the first item, or a little more if that is named."""
    above = set(sheet.parents[start].iterancestors())
    shared = [it for it in line if it in above]
    return next((it for it in shared[2::-1] if labels.in_name(sheet.names(it))), shared[0])


def _regular(found: Iterable[Element]) -> list[Element]:
    """The rows of lists if there are some, or else the blocks of the commonest kind."""
    items = list(dict.fromkeys(found))
    rows = [it for it in items if it.tag in _ROWS and it.find(".//li") is None]
    sizes: Counter[str] = Counter()
    for item in rows if len(rows) > 1 else items:
        sizes[_kind(item)] += min(len(visible_text(item)), Shown.MAX_VALUE_CHARS)
    kind = max(sizes, key=sizes.__getitem__, default="")
    chosen = [it for it in (rows if len(rows) > 1 else items) if _kind(it) == kind]
    while chosen and _is_tag(chosen[-1]):
        chosen.pop()
    return chosen


def _is_tag(item: Element) -> bool:
    """Whether it is a link and no more, as the keywords after a text are."""
    link = item.find(".//a")
    return (
        link is not None
        and (text := visible_text(item)) == visible_text(link)
        and not text[:1].isdigit()
    )


def _kind(item: Element) -> str:
    return f"{item.tag} {item.get('class', '').split()[:1] if item.tag != 'li' else ''}"
