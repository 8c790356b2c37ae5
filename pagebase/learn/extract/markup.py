"""Values that only programs see: in form fields, in attributes and beside a name in scripts."""

import re
from collections.abc import Iterator
from itertools import islice

from pagebase.learn.extract.amounts import PLAIN, amount_key
from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.extract.sheet import Sheet
from pagebase.learn.extract.weights import Id, Place, Price, Verdict
from pagebase.learn.extract.words import folded, folded_name, naming, phrases
from pagebase.learn.vocabularies import Concept

_MONEY = re.compile(r"[0-9]{1,9}\.[0-9]{2}0*")
_ATTRIBUTES = (
    "//@*[starts-with(name(), 'data-') and contains(name(), $name)]"
    " | //*[@itemprop = $name]/@content | //input[@name = $name or @id = $name]/@value"
)
# After a name: `: "T-1"`, `= 12.5;` or, as in a call's arguments, `", "T-1"`.
_ITS_VALUE = (
    rb"""(?:\\?["']\s*[:,]|\s*[:=])\s*"""
    rb"""(?:\\?["']([^"'\\<>{}]{1,60})\\?["']|(\d[\d.]*))\s*(?:[,;)\]}\n]|\Z)"""
)
_START_OF_NAME = re.compile(rb"[\w-]*\Z")
_HOLDERS = ("content", "value")
_MOST_NAME_CHARS = 30
_MOST_VALUES = 200


def ids_in_markup(sheet: Sheet, concept: Concept) -> Iterator[Candidate]:
    """Those in form fields, and in the attributes of what holds the title or buys the thing."""
    labels = naming(concept.labels)
    found: dict[str, str] = {}
    for field in sheet.root.iter("input"):
        name = field.get("name") or field.get("id", "")
        if labels.fullmatch(folded_name(name)) and sheet.standing(field) >= Place.HIDDEN:
            found.setdefault(field.get("value", "").strip(), f"the form field {name}")
    around = sheet.parents[sheet.title_at].iterancestors() if sheet.texts else ()
    for element in (*around, *sheet.root.iter("form", "button")):
        for name in element.attrib:
            is_named = name.startswith("data-") and labels.fullmatch(folded_name(name[5:]))
            if is_named and sheet.standing(element) >= Place.HIDDEN:
                found.setdefault(element.get(name).strip(), f"the attribute {name}")
    found.pop("", None)
    for value, source in found.items():
        yield Candidate(value, Id.ATTRIBUTE, "markup", source)


def named_id(sheet: Sheet, concept: Concept) -> Iterator[Candidate]:
    """One that an attribute or a script calls by the concept's name, if no other is so called,
    or the page shows this one."""
    found = _in_scripts(sheet, concept) | _in_attributes(sheet, concept)
    found = {it: source for it, source in found.items() if len(it) >= Id.MIN_CHARS}
    for at in sheet.near_title if found else ():
        value = sheet.texts[at].rpartition(" ")[2].strip("#()[]")
        if value in found and sheet.standing(sheet.parents[at]) == 0:
            yield Candidate(value, Id.NAMED_AND_SHOWN, "markup", f"{found[value]}; shown")
            return
    for value, source in found.items() if len(found) == 1 else ():
        yield Candidate(value, Id.ONLY_NAMED, "fallback", source)


def named_in_title(sheet: Sheet, concept: Concept) -> Iterator[Candidate]:
    """Words of the title that a script calls by the concept's name, as it does a brand."""
    for value, source in _in_scripts(sheet, concept).items():
        if value != sheet.title and f" {folded(value)} " in f" {folded(sheet.title)} ":
            yield Candidate(value, Verdict.ENOUGH, "markup", source)
            return


def confirmed_prices(sheet: Sheet, concept: Concept, seen: list[Candidate]) -> Iterator[Candidate]:
    """The shown amounts that scripts call a price. Lists of other things have many such."""
    found = _in_scripts(sheet, concept)
    sources = {amount_key(it): source for it, source in found.items() if PLAIN.fullmatch(it)}
    for each in seen if len(sources) <= Price.MOST_IN_SCRIPTS else ():
        if each.score > Price.AMOUNT and (source := sources.get(amount_key(str(each.value)))):
            yield Candidate(each.value, Price.CONFIRMED, "state", source)


def price_in_markup(sheet: Sheet, concept: Concept) -> Iterator[Candidate]:
    """What a script would show, if the page has only one such. A whole number may be in cents."""
    for find in _in_attributes, _in_scripts:
        found = {
            float(value): Candidate(value, Price.IN_MARKUP, "state", source)
            for value, source in find(sheet, concept).items()
            if _MONEY.fullmatch(value) and float(value)
        }
        if found:
            yield from found.values() if len(found) == 1 else ()
            return


def _is_unwanted(concept: Concept, names: str) -> bool:
    return phrases((*concept.avoid, *concept.lesser, "min", "max", "total")).in_name(names)


def _in_attributes(sheet: Sheet, concept: Concept) -> dict[str, str]:
    """The values in the page's own content that go by the concept's name, with their sources."""
    found = {}
    for value in sheet.root.xpath(_ATTRIBUTES, name=concept.name.lower())[:_MOST_VALUES]:
        element, name = value.getparent(), folded_name(value.attrname)
        is_other = concept.kind == "id" and not name.endswith((folded(concept.name), *_HOLDERS))
        if is_other or _is_unwanted(concept, f"{name} | {sheet.names(element)}"):
            continue
        if sheet.standing(element) >= Place.HIDDEN:
            found[value.strip()] = f"the attribute {value.attrname} of {element.tag}"
    return found


def _in_scripts(sheet: Sheet, concept: Concept) -> dict[str, str]:
    """The values after a name that ends in the concept's. This finds them in any code."""
    code, lowered = sheet.scripts
    pattern, found = re.escape(concept.name.lower().encode()) + _ITS_VALUE, dict[str, str]()
    for match in islice(re.finditer(pattern, lowered), _MOST_VALUES):
        start, stop = match.start(), match.start() + len(concept.name.encode())
        first = _START_OF_NAME.search(code, max(0, start - _MOST_NAME_CHARS), start)
        name = code[first.start() if first else start : stop].decode(errors="replace")
        if not _is_unwanted(concept, folded_name(name)):
            value = code[slice(*match.span(match.lastindex or 0))].decode(errors="replace")
            found.setdefault(value.strip(), f"{name} in a script")
    return found
