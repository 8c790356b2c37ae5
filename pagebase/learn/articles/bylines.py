"""Where on a page the date and the byline stand."""

import re

from pagebase.learn.articles.authors import is_byline
from pagebase.learn.articles.dates import day_in
from pagebase.learn.articles.extract import Extract, Role, Trait, text_key
from pagebase.learn.articles.lines import Line
from pagebase.learn.articles.metadata import Metadata
from pagebase.learn.articles.weights import Byline, Length
from pagebase.learn.page.reading import Element, fold_spaces

_SENTENCE = re.compile(r"。|^(?!(?:posted|published)\b)(?:\S+ ){5,}\S+[.!?]$", re.IGNORECASE)
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|星期", re.IGNORECASE)
_RUN_TOGETHER = re.compile(r"(?<=[a-z0-9,])\0+(?=[A-Z])|(?<=[a-z])\0+(?=[0-9])")
_CHINESE_SUFFIX = re.compile(r"[-_|] ?([\u4e00-\u9fff]+)$")


def byline_lines(page: Extract) -> tuple[list[int], list[int]]:
    """The short lines above the text, the likeliest first, and those at its end."""
    if not page.body:
        return [], []
    sentences = (at for at in page.body if page.traits[at] & Trait.SENTENCE)
    first = next((at for at in sentences if page.sizes[at] >= Length.PROSE), page.body[0])
    top, last = first if page.headline is None else page.headline, page.body[-1]
    end = max(first + Byline.INTO_TEXT, top + 1 + Byline.INTO_TEXT)
    under_headline = range(top + 1, min(top + Byline.BELOW_HEADLINE, end))
    start = first - Byline.ABOVE_TEXT
    over_text = range(first - 1, max(start, top) if top < first else start, -1)
    over_headline = range(top - 1, top - Byline.ABOVE_HEADLINE, -1)
    below = range(last - 1, last + Byline.BELOW_TEXT)
    in_comments = page.within(Role.COMMENTS)

    def may_be_byline(at: int) -> bool:
        return (
            0 <= at < len(page.lines)
            and page.sizes[at] <= Length.BYLINE
            and not (in_comments[at] and page.genre != "thread")
            and not page.traits[at] & Trait.TITLE
            and not _SENTENCE.search(page.lines[at])
            # A masthead shows the day on which the page was fetched.
            and not (at < top and _WEEKDAY.search(page.lines[at]))
        )

    above = dict.fromkeys([*under_headline, *over_text, *over_headline])
    return list(filter(may_be_byline, above)), list(filter(may_be_byline, below))


def spaced(line: Line) -> Line:
    """Only a style sheet may part a name from the date: `<a>Ann Lee</a><time>May 3</time>`."""
    text = fold_spaces(_RUN_TOGETHER.sub(" ", "\0".join(line.pieces())).replace("\0", ""))
    return line if line.holder.tag == "tr" else line._replace(text=text)


def mark_bylines(page: Extract, places: list[int]) -> bool:
    """A dateline or a byline before the first sentence is not body. True if there is one."""
    first = next((at for at in page.body if page.traits[at] & Trait.SENTENCE), 0)
    before = page.traits.copy()
    for at in places:
        is_label = at < first and not page.traits[at] & (Trait.STRUCTURED | Trait.HEADING)
        if is_label and (day_in(page.lines[at]) or is_byline(page.lines[at])):
            page.traits[at] |= Trait.NOTICE
    return page.traits != before


def non_author_names(root: Element, metadata: Metadata, page: Extract) -> set[str]:
    """The keys of the names of the site and of the editors credited at the end."""
    editors = [
        name
        for text, traits in zip(page.lines, page.traits, strict=True)
        if traits & Trait.NOTICE and traits & Trait.CLOSING
        for name in re.findall(r"\w+", text)
    ]
    suffixes = _CHINESE_SUFFIX.findall(root.xpath("normalize-space(/html/*/title)")[-40:])
    return metadata.site_names() | set(map(text_key, editors + suffixes))
