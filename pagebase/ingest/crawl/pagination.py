"""Finding the way through a form's results: by links, or by pressing a button."""

import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import xxhash

from pagebase.ingest.crawl.forms import Form, FormPage, Submission
from pagebase.ingest.fetching.download import HttpRequest
from pagebase.ingest.fetching.links import REFRESH

# These two are in the syntax that Python and XQuery share.
NEXT_WORDS = (
    "^(next( page| results| [0-9]+)?|more results|weiter|nächste( seite)?|(page )?suivante?"
    "|siguiente|下一页|下一頁|次へ|[>›»→])[ >›»→]*$"
)
NEXT_MARK = "(^|[ _-])next( |$)"

_REFRESH_LITERAL = REFRESH.replace('"', '""')
ONWARD_LINKS = f"""
    //link[matches(@rel, "(^|\\s)next(\\s|$)", "i")]/@href,
    //meta[lower-case(normalize-space(@http-equiv)) = "refresh"]
      /@content[matches(., "{_REFRESH_LITERAL}", "is")]
      ! replace(., "{_REFRESH_LITERAL}", "$3$4$5", "is")
"""

PAGINATION_LINKS = f"""
    (//a | //link)[@href][
      matches(string-join((@rel, @class, @aria-label, ../@class), " "), "{NEXT_MARK}", "i")
      or matches(normalize-space(), "{NEXT_WORDS}", "i")
      or matches(normalize-space(), "^([2-9]|[1-9][0-9]+)$")
        and matches(@href, "[?&amp;/_-](p|pg|page[a-z_]*|start|offset|from|skip)[=/-]?[0-9]", "i")
    ]
"""

_PAGE_PARAMETER = re.compile(r"[?&](pg|page\w*|start|offset|skip)=\d+(&|\Z)", re.IGNORECASE)
_POSTBACK = re.compile(r"\s*javascript:\s*__doPostBack\('([^']*)',\s*'([^']*)'\)")


class ButtonPress(NamedTuple):
    """A press that should bring page `number`. `earlier` has the digests of the pages before."""

    request: HttpRequest
    number: int
    earlier: frozenset[int]


def is_other_page(link: str, page: str) -> bool:
    """Whether a link, however it is worded, is the page's own address with a page number."""
    return link.partition("?")[0] == page.partition("?")[0] and bool(_PAGE_PARAMETER.search(link))


def digest_of(page: FormPage) -> int:
    """Of what the page says and links to, without the tokens that differ in every answer."""
    parts = page.root.xpath(
        "//body//text()[not(parent::script)] | //a/@href | //img/@src", smart_strings=False
    )
    return xxhash.xxh3_64_intdigest("".join(parts).encode())


def next_press(
    page: FormPage, submission: Submission, last: ButtonPress | None
) -> ButtonPress | None:
    number = last.number + 1 if last else 2
    # A form that goes elsewhere is not this search, whatever its button says.
    places = {urlsplit(url).path for url in (page.url, submission.request.url)}
    for form, values in _ways_on(page, number):
        if form.action and urlsplit(form.action).path in places:
            earlier = last.earlier if last else frozenset()
            return ButtonPress(form.request(values), number, earlier | {digest_of(page)})
    return None


def _ways_on(page: FormPage, number: int) -> list[tuple[Form, dict[str, str]]]:
    """Each form with its button chosen, and the values that a click would put into it."""
    ways: list[tuple[Form, dict[str, str]]] = [
        (Form(page, owner, button), {})
        for owner in page.controls
        for button in page.buttons(owner)
        if _leads_to(button, number)
    ]
    # ASP.NET's links only fill in two fields and submit.
    for link in page.root.iter("a"):
        call = _POSTBACK.match(link.get("href", ""))
        owner = next(link.iterancestors("form"), None)
        if not call or owner is None:
            continue
        if call[2] in ("Page$Next", f"Page${number}") or _leads_to(link, number):
            values = {"__EVENTTARGET": call[1], "__EVENTARGUMENT": call[2]}
            ways.append((Form(page, owner, None), values))
    return ways


def _leads_to(element: Any, number: int) -> bool:
    if "disabled" in element.attrib:
        return False
    label = element.xpath("normalize-space(self::input/@value | self::*[not(self::input)])")
    names = (label, *(element.get(name, "") for name in ("aria-label", "title", "alt")))
    marks = element.xpath("concat(@class, ' ', @name, ' ', ../@class)")
    return (
        label == str(number)
        or any(re.search(NEXT_WORDS, name, re.IGNORECASE) for name in names)
        or bool(re.search(NEXT_MARK, marks, re.IGNORECASE))
    )
