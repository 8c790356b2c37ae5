"""Where on a page the date and the byline stand."""

import re

from pagebase.learn.articles.authors import is_byline
from pagebase.learn.articles.body import PROSE
from pagebase.learn.articles.dates import day_in
from pagebase.learn.articles.declared import Declared
from pagebase.learn.articles.extract import Extract, Role, Trait, essence
from pagebase.learn.page.reading import Element

_LONGEST_CREDIT = 160
_SENTENCE = re.compile(r"。|^(?!(?:posted|published)\b)(?:\S+ ){5,}\S+[.!?]$", re.IGNORECASE)
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|星期", re.IGNORECASE)
_CHINESE_SUFFIX = re.compile(r"[-_|] ?([\u4e00-\u9fff]+)$")


def places_of_credits(page: Extract) -> tuple[list[int], list[int]]:
    """The short lines above the text, the likeliest first, and those at its end."""
    if not page.body:
        return [], []
    sentences = (at for at in page.body if page.traits[at] & Trait.SENTENCE)
    first = next((at for at in sentences if page.sizes[at] >= PROSE), page.body[0])
    top, last = first if page.headline is None else page.headline, page.body[-1]
    under_headline = range(top + 1, min(top + 15, max(first + 3, top + 4)))
    over_text = range(first - 1, max(first - 8, top) if top < first else first - 8, -1)
    over_headline = range(top - 1, top - 3, -1)
    in_comments = page.within(Role.COMMENTS)

    def is_credit(at: int) -> bool:
        return (
            0 <= at < len(page.lines)
            and page.sizes[at] <= _LONGEST_CREDIT
            and not (in_comments[at] and page.genre != "thread")
            and not page.traits[at] & Trait.TITLE
            and not _SENTENCE.search(page.lines[at])
            # A masthead shows the day on which the page was fetched.
            and not (at < top and _WEEKDAY.search(page.lines[at]))
        )

    above = dict.fromkeys([*under_headline, *over_text, *over_headline])
    return list(filter(is_credit, above)), list(filter(is_credit, range(last - 1, last + 5)))


def mark_credits(page: Extract, places: list[int]) -> None:
    """A dateline or a byline that stands before the first sentence is not body."""
    first = next((at for at in page.body if page.traits[at] & Trait.SENTENCE), 0)
    for at in places:
        is_label = at < first and not page.traits[at] & (Trait.STRUCTURED | Trait.HEADING)
        if is_label and (day_in(page.lines[at]) or is_byline(page.lines[at])):
            page.traits[at] |= Trait.NOTICE


def names_of_no_author(root: Element, declared: Declared, page: Extract) -> set[str]:
    """The essences of the names of the site and of the editors credited at the end."""
    editors = [
        name
        for text, traits in zip(page.lines, page.traits, strict=True)
        if traits & Trait.NOTICE and traits & Trait.CLOSING
        for name in re.findall(r"\w+", text)
    ]
    suffixes = _CHINESE_SUFFIX.findall(root.xpath("normalize-space(/html/*/title)")[-40:])
    return declared.site_names() | set(map(essence, editors + suffixes))
