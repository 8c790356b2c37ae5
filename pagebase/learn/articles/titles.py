"""The title, and the line of the page that shows it."""

import re

from pagebase.learn.articles.extract import Extract, Role, size_of, text_key
from pagebase.learn.articles.lines import Line
from pagebase.learn.articles.metadata import Metadata
from pagebase.learn.articles.weights import Length, Title
from pagebase.learn.page.reading import HEADINGS, fold_spaces

_SEPARATOR = re.compile(r"\s+(?:[-–—•·»>/]|::)\s+|\s*[|｜]\s*|(?<=[^\x00-\x7f])(?:-+|_)(?![0-9])")
_GENERIC = {"home", "homepage"}
_PERMALINK_MARKS = " ¶#§🔗"


def find_title(
    page: Extract, metadata: Metadata, lines: list[Line], keys: list[str]
) -> tuple[str | None, int | None]:
    """A line that agrees with what the page declares; failing that, the declared title itself."""
    stated = metadata.of_work("headline") + metadata.metas("og:title twitter:title articletitle")
    titles = [*stated, page.declared_title]
    in_boilerplate = page.within(Role.BOILERPLATE, Role.COMMENTS)
    is_article = page.genre == "article"
    # A home page may be headed by the name of its host, but an article is not.
    sites = metadata.publisher_names() if is_article else metadata.site_names()
    no_titles = {"", *sites, *_GENERIC}
    titles = [title[: Length.TITLE] for title in titles if text_key(title) not in no_titles]
    wholes = {text_key(title) for title in titles}
    stems = {text_key(_without_site(title, sites)) for title in titles}
    suffixes = {text_key(_SEPARATOR.split(title)[-1]) for title in titles} - stems

    def score(at: int) -> float:
        line = lines[at]
        words = keys[at] if len(line.text) <= Length.TITLE else ""
        if words in no_titles or words in suffixes:
            return 0
        shares = (len(words) / len(whole) for whole in wholes if words in whole)
        agreement = 1 if words in stems else max(shares, default=0)
        tag = line.holder.tag
        rank = Title.H1 if tag == "h1" else Title.HEADING if tag in HEADINGS else 0
        if is_article and tag == "h1" and page.sizes[at] >= Length.HEADLINE:
            shared = _declared_share(line.text, titles)
            agreement = max(agreement, Title.REWORDED * (shared >= Title.MIN_SHARED))
        is_linked = line.linked > Title.LINK_DENSITY * len(line.text)
        return agreement + rank - Title.IN_BOILERPLATE * in_boilerplate[at] - Title.LINK * is_linked

    scores = list(map(score, range(len(lines))))
    if scores and max(scores) >= Title.MIN_SCORE:
        best = _past_masthead(lines, scores.index(max(scores)), wholes)
        shown = _headline_in(lines[best], stems, sites)
        if (stated or " " not in shown) and titles and _is_slogan(shown, titles, page):
            own = _without_site(titles[0], sites)
            if text_key(own) not in _GENERIC | metadata.publisher_names():
                return own, best
        return shown, best
    if titles:
        # A dash in a declared title is its own, if `title` adds the site's name to it.
        if "|" not in titles[0] and title_parts(page.declared_title)[:-1] == title_parts(titles[0]):
            return _trimmed(titles[0], sites), None
        return _without_site(titles[0], sites), None
    first = next((at for at, line in enumerate(lines) if line.holder.tag == "h1"), None)
    return (page.declared_title or None, None) if first is None else (lines[first].text, first)


def title_parts(title: str) -> list[str]:
    return _SEPARATOR.split(title)


def _headline_in(line: Line, stems: set[str], sites: set[str]) -> str:
    """A heading may also hold a kicker or a subtitle, in an element of its own."""
    if text_key(line.text) not in stems:
        for piece in map(fold_spaces, line.pieces()):
            if text_key(piece) in stems and size_of(piece) >= Length.HEADLINE:
                return piece
    return _trimmed(fold_spaces(line.text).rstrip(_PERMALINK_MARKS), sites)


def _trimmed(title: str, sites: set[str]) -> str:
    """Without a site's name at its end."""
    last = max(_SEPARATOR.finditer(title), key=re.Match.start, default=None)
    if last and last.start() and text_key(title[last.end() :]) in sites:
        return title[: last.start()]
    return title


def _declared_share(heading: str, titles: list[str]) -> float:
    words, declared = (re.findall(r"\w+", it.casefold()) for it in (heading, " ".join(titles)))
    return sum(word in declared for word in words) / (len(words) or 1)


def _is_slogan(heading: str, titles: list[str], page: Extract) -> bool:
    """Or a template's heading, such as "Blog". An article's headline may be worded freely."""
    if size_of(heading) > len(heading):
        return False  # Such scripts do not part their words.
    shared = _declared_share(heading, titles)
    return not shared or (page.genre != "article" and shared < Title.MIN_SHARED)


def _past_masthead(lines: list[Line], best: int, wholes: set[str]) -> int:
    """In "Site: Headline" both parts may be headings. The longer one is then nearer the text."""
    name = text_key(lines[best].text)
    rests = {whole.removeprefix(name) for whole in wholes if whole.startswith(name)}
    rests |= {whole.removesuffix(name) for whole in wholes if whole.endswith(name)}
    for at in range(best + 1, len(lines)):
        line = lines[at]
        if line.holder.tag in HEADINGS and text_key(line.text) in rests:
            return at if len(line.text) > len(lines[best].text) else best
        if size_of(line.text) - line.linked > Length.PARAGRAPH:
            break
    return best


def _without_site(title: str, sites: set[str]) -> str:
    """The first part that names no site, unless a later one is much longer."""
    name, colon, rest = title.partition(": ")
    title = rest if colon and text_key(name) in sites else title
    parts = [part for part in _SEPARATOR.split(title) if text_key(part) not in {"", *sites}]
    parts = [part for part in parts if text_key(part) not in _GENERIC] or parts
    if not parts:
        return title
    longest = max(parts, key=size_of)
    return longest if size_of(longest) > Title.MUCH_LONGER * size_of(parts[0]) else parts[0]
