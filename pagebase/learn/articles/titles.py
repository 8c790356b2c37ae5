"""The title, and the line of the page that shows it."""

import re

from pagebase.learn.articles.declared import Declared
from pagebase.learn.articles.extract import essence, size_of
from pagebase.learn.articles.outline import Line
from pagebase.learn.page.reading import HEADINGS, Element, fold_spaces

_SEPARATOR = re.compile(r"\s+(?:[-–—•·»>/]|::)\s+|\s*[|｜]\s*|(?<=[^\x00-\x7f])(?:-+|_)(?![0-9])")
_PERMALINK_MARKS = " ¶#§🔗"
_LONGEST = 300
_CONVINCING = 0.55
_PARAGRAPH = 150


def find_title(
    root: Element, declared: Declared, lines: list[Line], in_furniture: list[bool]
) -> tuple[str | None, int | None]:
    """A line that agrees with what the page declares; failing that, the declared title itself."""
    titles = [
        *declared.of_work("headline"),
        *declared.metas("og:title twitter:title articletitle"),
        fold_spaces(root.xpath("string(/html/*/title)")),
    ]
    sites = declared.site_names()
    titles = [title[:_LONGEST] for title in titles if essence(title) not in {"", *sites}]
    wholes = {essence(title) for title in titles}
    stems = {essence(_without_site(title, sites)) for title in titles}
    suffixes = {essence(_SEPARATOR.split(title)[-1]) for title in titles} - stems

    def merit(at: int) -> float:
        line = lines[at]
        words = essence(line.text) if len(line.text) <= _LONGEST else ""
        if not words or words in sites or words in suffixes:
            return 0
        shares = (len(words) / len(whole) for whole in wholes if words in whole)
        agreement = 1 if words in stems else max(shares, default=0)
        tag = line.holder.tag
        rank = 0.8 if tag == "h1" else 0.25 if tag in HEADINGS else 0
        is_linked = 2 * line.linked > len(line.text)
        return agreement + rank - 0.3 * in_furniture[at] - 0.3 * is_linked

    merits = list(map(merit, range(len(lines))))
    if merits and max(merits) >= _CONVINCING:
        best = _past_masthead(lines, merits.index(max(merits)), wholes)
        return fold_spaces(lines[best].text).rstrip(_PERMALINK_MARKS), best
    if titles:
        return _without_site(titles[0], sites), None
    first = next((at for at, line in enumerate(lines) if line.holder.tag == "h1"), None)
    return (None, None) if first is None else (lines[first].text, first)


def _past_masthead(lines: list[Line], best: int, wholes: set[str]) -> int:
    """In "Site: Headline" both parts may be headings. The longer one is then nearer the text."""
    name = essence(lines[best].text)
    rests = {whole.removeprefix(name) for whole in wholes if whole.startswith(name)}
    rests |= {whole.removesuffix(name) for whole in wholes if whole.endswith(name)}
    for at in range(best + 1, len(lines)):
        line = lines[at]
        if line.holder.tag in HEADINGS and essence(line.text) in rests:
            return at if len(line.text) > len(lines[best].text) else best
        if size_of(line.text) - line.linked > _PARAGRAPH:
            break
    return best


def _without_site(title: str, sites: set[str]) -> str:
    """The first part that names no site, unless a later one is much longer."""
    parts = [part for part in _SEPARATOR.split(title) if essence(part) not in {"", *sites}]
    if not parts:
        return title
    longest = max(parts, key=size_of)
    return longest if size_of(longest) > 2.5 * size_of(parts[0]) else parts[0]
