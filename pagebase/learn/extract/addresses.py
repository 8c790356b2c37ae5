"""The id that a page's address holds."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.extract.sheet import Sheet
from pagebase.learn.extract.weights import Id
from pagebase.learn.extract.words import folded, phrases

_ID_PARAMETER = re.compile(
    r"(?:\A|[&;])(?:(?:p|prod(?:ucts?)?_?|item_?|art(?:icle)?_?|goods_?)?id|sku|id_product"
    r"|(?:goods|product|item|prd)_?(?:no|code)|prod(?:uct)?(?==\D*\d))=([\w-]{3,20})(?:&|\Z)",
    re.IGNORECASE,
)
_LAST_NUMBER = re.compile(
    r"/(?:[^/]*[-_.,]|[^/]*-p)?((?:[A-Z]{1,3}|p(?=\d))?\d{5,20})(?:\.[a-z]{1,5}|/p?)?\Z"
)
_FIRST_NUMBER = re.compile(r"/(\d{5,20})[-_][^/]*/?\Z")
_ID_STEP = re.compile(r"\d{5,20}|(?=(?:\D*\d){2})(?=.*\d[A-Za-z])[A-Za-z\d]{8,16}")
_LAST_CODES = re.compile(
    r"[-_/]((?:[A-Za-z]*\d[A-Za-z\d]*[-_])?([A-Za-z]*\d[A-Za-z\d]*))(?:\.[a-z]{1,5}|/p?)?\Z"
)
# Sizes, years and other short numbers end the names of things too.
_MEASURE = re.compile(r"(?:\d{1,4}(?:x\d+)*[a-z]{0,5}(?:[-_]|\Z))+", re.IGNORECASE)
_MIN_CODE_CHARS = 6


def in_address(sheet: Sheet, candidates: list[Candidate]) -> Iterator[Candidate]:
    for value in sorted({str(it.value) for it in candidates if len(it.value) > 3}):
        pattern = rf"(?<!\d){re.escape(value.lower())}(?![^\W_])"
        if any(re.search(pattern, it.lower()) for it in sheet.addresses):
            yield Candidate(value, Id.IN_ADDRESS, "address", "the page's address")


def id_of_address(sheet: Sheet, paths: tuple[str, ...]) -> Iterator[Candidate]:
    """An id in the address, if the page shows it too, or its forms or scripts go by it."""
    for value in dict.fromkeys(it for url in sheet.addresses for it in _ids(sheet, url, paths)):
        for spelled in dict.fromkeys((value.upper(), value)):
            if _goes_by(sheet, spelled):
                yield Candidate(spelled, Id.ENDS_ADDRESS, "address", "the page's address")
                return
    fields = {it.get("value") for it in sheet.root.iter("input") if it.get("type") == "hidden"}
    for url in sheet.addresses:
        # A short number is common in any script, so only a form's field confirms it.
        name = re.split(r"[?#]", url)[0].rstrip("/").rpartition("/")[2].rsplit(".", 1)[0]
        words = re.split(r"[-_,]", name)
        for value in words[-1], words[0]:
            is_code = value.isdigit() or not _MEASURE.fullmatch(value)
            if value in fields and is_code and re.search(r"\d{3}", value):
                yield Candidate(value, Id.ENDS_ADDRESS, "address", "the page's address")
                return


def _goes_by(sheet: Sheet, value: str) -> bool:
    alone = rb"""%s(?<=[:=( "']%s)["',;)}]""" % ((re.escape(value.encode()),) * 2)
    return bool(
        value in sheet.texts
        or re.search(alone, sheet.scripts[0])
        or sheet.root.xpath("descendant::*/@* = $id", id=value)
    )


def _ids(sheet: Sheet, address: str, paths: tuple[str, ...]) -> Iterator[str]:
    """Surest first. A number within the path may be a category's, unless a word says otherwise."""
    path, _, query = address.partition("#")[0].partition("?")
    path = path.partition("://")[2] or path
    if found := _ID_PARAMETER.search(query):
        yield found[1]
    if found := _LAST_NUMBER.search(path):
        yield found[1].removeprefix("p")
    ends = found.groups() if (found := _LAST_CODES.search(path)) else ()
    codes = [it for it in ends if len(it) >= _MIN_CODE_CHARS and not _MEASURE.fullmatch(it)]
    yield from (it for it in codes if it[0].isdigit())
    if found := _FIRST_NUMBER.search(path):
        yield found[1]
    for before, step in pairwise(path.split("/")):
        is_marked = phrases(paths).fullmatch(folded(before))
        if _ID_STEP.fullmatch(step) and (is_marked or step in sheet.texts):
            yield step
    yield from codes
