"""Values that only programs see: in form fields, in attributes and in the page's address."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.extract.sheet import Sheet
from pagebase.learn.extract.weights import Id, Place, Price
from pagebase.learn.extract.words import folded, folded_name, naming, phrases
from pagebase.learn.vocabularies import Concept

_ID_PARAMETER = re.compile(
    r"(?:\A|&)(?:(?:p|prod(?:ucts?)?_?|item_?)?id|sku|(?:goods|product)_?no)=([\w-]{3,20})(?:&|\Z)",
    re.IGNORECASE,
)
_LAST_NUMBER = re.compile(
    r"/(?:[^/]*[-_.]|[^/]*-p)?((?:[A-Z]{1,3}|p(?=\d))?\d{5,20})(?:\.[a-z]{1,5}|/p?)?\Z"
)
_FIRST_NUMBER = re.compile(r"/(\d{5,20})[-_][^/]*/?\Z")
_ID_STEP = re.compile(r"\d{5,20}|(?=(?:\D*\d){2})(?=.*\d[A-Za-z])[A-Za-z\d]{8,16}")
_MONEY = re.compile(r"[0-9]{1,9}\.[0-9]{2}0*")
_PRICE_ATTRIBUTES = (
    "//@*[starts-with(name(), 'data-') and contains(name(), $name)]"
    " | //*[@itemprop = $name]/@content | //input[@name = $name or @id = $name]/@value"
)
_MOST_ATTRIBUTES = 200


def ids_in_markup(sheet: Sheet, concept: Concept) -> Iterator[Candidate]:
    """Forms and scripts know a thing by its id, and so does the page's address."""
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
        is_exact = folded(concept.name) in folded_name(source)
        score = Id.ATTRIBUTE + Id.NAMED_EXACTLY * is_exact + Id.ONE_OF_SEVERAL * (len(found) > 2)
        yield Candidate(value, score, "markup", source)


def price_in_markup(sheet: Sheet, concept: Concept) -> Iterator[Candidate]:
    """What a script would show, if the page has only one such. A whole number may be in cents."""
    unwanted = phrases((*concept.avoid, *concept.lesser, "min", "max", "total"))
    found = {}
    for value in sheet.root.xpath(_PRICE_ATTRIBUTES, name=concept.name.lower())[:_MOST_ATTRIBUTES]:
        element = value.getparent()
        names = f"{folded_name(value.attrname)} | {sheet.names(element)}"
        is_own = not unwanted.in_name(names) and sheet.standing(element) >= Place.HIDDEN
        if is_own and _MONEY.fullmatch(value) and float(value):
            source = f"the attribute {value.attrname} of {element.tag}"
            found[float(value)] = Candidate(str(value), Price.IN_MARKUP, "state", source)
    yield from found.values() if len(found) == 1 else ()


def in_address(sheet: Sheet, candidates: list[Candidate]) -> Iterator[Candidate]:
    for value in sorted({str(it.value) for it in candidates if len(it.value) > 3}):
        pattern = rf"(?<!\d){re.escape(value.lower())}(?![^\W_])"
        if any(re.search(pattern, it.lower()) for it in sheet.addresses):
            yield Candidate(value, Id.IN_ADDRESS, "address", "the page's address")


def id_of_address(sheet: Sheet, paths: tuple[str, ...]) -> Iterator[Candidate]:
    """An id in the address, if the page shows it too, or its forms or scripts go by it."""
    for value in dict.fromkeys(it for url in sheet.addresses for it in _ids(sheet, url, paths)):
        alone = re.compile(rf"""[:=(] ?["']?{re.escape(value)}["',;)}}]""")
        scripts = (it.text or "" for it in sheet.root.iter("script"))
        if (
            value in sheet.texts
            or any(value in it and alone.search(it) for it in scripts)
            or sheet.root.xpath("boolean(descendant::*/@*[. = $id])", id=value)
        ):
            yield Candidate(value, Id.ENDS_ADDRESS, "address", "the page's address")
            return


def _ids(sheet: Sheet, address: str, paths: tuple[str, ...]) -> Iterator[str]:
    """Surest first. A number within the path may be a category's, unless a word says otherwise."""
    path, _, query = address.partition("#")[0].partition("?")
    for found in _ID_PARAMETER.search(query), _LAST_NUMBER.search(path), _FIRST_NUMBER.search(path):
        if found:
            yield found[1].removeprefix("p") if found.re is _LAST_NUMBER else found[1]
    steps = path.split("/")[2:]
    for before, step in pairwise(steps):
        is_marked = phrases(paths).fullmatch(folded(before))
        if _ID_STEP.fullmatch(step) and (is_marked or step in sheet.texts):
            yield step
