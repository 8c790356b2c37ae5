"""The day of publication. It is read from the page and never guessed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date

from pagebase.learn.articles.lines import Line
from pagebase.learn.articles.metadata import Metadata
from pagebase.learn.articles.weights import Length
from pagebase.learn.page.reading import Element, visible_text
from pagebase.query.language.library.words import month_numbers

_PUBLISHED = (
    "article:published_time article:published og:published_time og:article:published_time"
    " datepublished pubdate publishdate publish_date publish-date publication_date published_time"
    " published og:release_date citation_publication_date citation_date dc.date.issued"
    " dcterms.issued dcterms.created parsely-pub-date sailthru.date og:regdate"
    " pub_date pub-date published_at published-date date_published article.published"
    " originalpublicationdate"
)
_YEAR = r"(?<![0-9])(?P<year>(?:19|20)[0-9]{2})"
_YEAR_FIRST = re.compile(
    rf"{_YEAR} ?[-/.年년] ?(?P<month>[0-9]{{1,2}}) ?[-/.月월] ?(?P<day>[0-9]{{1,2}})"
    r"(?=[0-9]{2}:|(?![0-9]))"
)
_COMPACT = re.compile(rf"^{_YEAR}(?P<month>[0-9]{{2}})(?P<day>[0-9]{{2}})(?:T|[0-9]{{0,6}}$)")
_YEAR_LAST = re.compile(rf"(?<![0-9.])([0-9]{{1,2}})([-/.])([0-9]{{1,2}})\2{_YEAR}(?![0-9])")
_SHORT_YEAR = re.compile(r"(?<![0-9/])([01]?[0-9])/(1[3-9]|[23][0-9])/([0-3][0-9])(?![0-9/])")
_IN_URL = re.compile(
    rf"/{_YEAR}[-/]?(?P<month>[01][0-9])[-/]?(?P<day>[0-3][0-9])(?=/|-[a-z])", re.IGNORECASE
)
_NAMED_IN_URL = re.compile(rf"/{_YEAR}/[a-z]{{3,9}}/[0-3]?[0-9]/")
_DAY = r"(?<![0-9])(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er|\.)?"
_MONTH = r"(?P<month>[^\W\d_]{3,12})\.?"
_WITH_MONTH_NAME = [
    re.compile(pattern)
    for pattern in (
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY}[ -](?:of |de )?{_MONTH},?[ -](?:de )?{_YEAR}",
        rf"{_YEAR} {_MONTH} {_DAY}(?![0-9:])",
        rf"{_MONTH} {_DAY} [0-9:]{{8}} (?:[A-Z]{{3,4}} |[-+][0-9]{{4}} )?{_YEAR}",
    )
]
_REVISED = re.compile(
    r"updated|modified|edited|reviewed|revised|last (?:change|update|edit)|更新|修改|aktualisiert",
    re.IGNORECASE,
)
_OTHER_DAY = re.compile(
    r"\b(?:join(?:ed)?|registered|since|starts?|ends?|until|when|deadline|due|expires|born|founded"
    r"|last post|accessed|retrieved|today|copyright)\b|©|今天是|注册|截止|开始|出生|成立|引用",
    re.IGNORECASE,
)
_SIGNED = re.compile(r"\bby\b|作者|来源", re.IGNORECASE)
_LABEL = re.compile(r"^(?:date|time) ?[:|0-9]|时间|時間|日期", re.IGNORECASE)
_PLAIN_WORD = re.compile(r"\b(?!min|read|de\b)[a-z]{2,}\b")
_MARKED = (
    "//*[@itemprop = 'datePublished' or @pubdate or @class = 'date-header'"
    " or (self::time or self::abbr) and contains(@class, 'published')]"
)
_SAYS_PUBLISHED = re.compile(
    r"published|posted|post time|asked|发[布表稿]|發[布佈表]", re.IGNORECASE
)
_NO_LOCAL_ZONE = re.compile(r"[T ][0-9]{2}:[0-9:.]+ ?(?:Z|[-+]00:?00|GMT|UTC)?$|^[0-9-]+$")
_PLACEHOLDERS = (date(1970, 1, 1), date(1969, 12, 31), date(1900, 1, 1))


def find_date(
    root: Element, metadata: Metadata, above: list[Line], below: list[Line], url: str
) -> str | None:
    """`above` and `below` are the short lines around the headline and at the body's end."""
    # Below the body, a bare date is more often that of the next article.
    signed = [it for it in below if _SAYS_PUBLISHED.search(it.text) or _SIGNED.search(it.text)]
    shown = [*_shown(above), *_shown(signed)]
    address = url if url.startswith("http") else ""
    day = (
        _checked(metadata.of_work("datePublished") + metadata.metas(_PUBLISHED), shown)
        or _first(metadata.of_work("dateCreated"))
        or _marked_day(root)
        or _first(text for text, is_revision in shown if not is_revision)
        or _first(metadata.of_page("datePublished") + metadata.metas("date dc.date dcterms.date"))
        or _day_in_url(f"{address} {metadata.canonical}")
        or _first(metadata.of_work("dateModified") + [text for text, _ in shown])
    )
    return day.isoformat() if day else None


def day_in(text: str) -> date | None:
    """The first whole, unambiguous date in a text."""
    day = _from_match(_YEAR_FIRST.search(text) or _COMPACT.match(text))
    named = (found for pattern in _WITH_MONTH_NAME for found in pattern.finditer(text))
    for found in sorted(named, key=re.Match.start):
        if not day and (month := month_numbers().get(found["month"].lower())):
            day = _valid(int(found["year"]), month, int(found["day"]))
    if not day and (numbers := _YEAR_LAST.search(text)):
        first, second, year = int(numbers[1]), int(numbers[3]), int(numbers["year"])
        if second > 12:
            day = _valid(year, first, second)
        elif numbers[2] == "." or first > 12 or first == second:
            day = _valid(year, second, first)
    if not day and (numbers := _SHORT_YEAR.search(text)):
        day = _valid(2000 + int(numbers[3]), int(numbers[1]), int(numbers[2]))
    return day


def _day_in_url(url: str) -> date | None:
    named = _NAMED_IN_URL.search(url)
    return day_in(named[0].replace("/", " ")) if named else _from_match(_IN_URL.search(url))


def _marked_day(root: Element) -> date | None:
    days = {day_in(_value(element)[:200]) for element in root.xpath(_MARKED)} - {None}
    return days.pop() if len(days) == 1 else None


def _checked(declared: list[str], shown: list[tuple[str, bool]]) -> date | None:
    """The declared day, unless the page shows it for another time zone, or says otherwise."""
    stamp = next((it for it in declared if day_in(it[:200])), "")[:200]
    day = day_in(stamp)
    days = {own: text for text, is_revision in shown if not is_revision and (own := day_in(text))}
    may_shift = _NO_LOCAL_ZONE.search(stamp) and not any(" GMT" in text for text, _ in shown)
    for own, text in days.items():
        if day and (own == day or (may_shift and abs(own - day).days <= 1)):
            return own
        if day and day not in days and _SAYS_PUBLISHED.match(text.lstrip()):
            # Some sites write 03.05.2024 for the fifth of March.
            return day if _valid(own.year, own.day, own.month) == day else own
    return day


def _shown(bylines: list[Line]) -> Iterator[tuple[str, bool]]:
    """Texts that may hold the date, each with whether it is that of a revision."""
    before = ""
    for line in bylines:
        label = f"{before} {line.text}"
        before = line.text if len(line.text) < Length.DATE_LABEL and not day_in(line.text) else ""
        if _is_about_something_else(label, line):
            continue
        published = _SAYS_PUBLISHED.search(line.text)
        if published and day_in(line.text[published.start() :]):
            yield _REVISED.split(line.text[published.start() :])[0], False
        original, *revised = _REVISED.split(label, maxsplit=1)
        yield original, False
        for time in line.holder.xpath("(self::time | time | */time | */*/time)[@datetime]")[:1]:
            yield time.get("datetime"), bool(revised)
        for text in revised:
            yield text, True


def _is_about_something_else(text: str, line: Line) -> bool:
    """A deadline, a caption or a row of facts may hold a date too."""
    if _OTHER_DAY.search(text):
        return True
    if any(words.search(text) for words in (_SAYS_PUBLISHED, _SIGNED, _REVISED, _LABEL)):
        return False
    before_year = re.split(_YEAR, line.text)[0]
    return line.holder.tag in ("tr", "dd") or len(_PLAIN_WORD.findall(before_year)) > 1


def _value(element: Element) -> str:
    return str(
        element.get("datetime")
        or element.get("content")
        or element.get("title")
        or visible_text(element)
    )


def _first(texts: Iterable[str]) -> date | None:
    return next(filter(None, (day_in(text[:200]) for text in texts)), None)


def _from_match(found: re.Match[str] | None) -> date | None:
    return _valid(*map(int, found.group("year", "month", "day"))) if found else None


def _valid(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        if (found := date(year, month, day)) not in _PLACEHOLDERS:
            return found
    return None
