"""The links by which one page of an article leads to the later ones."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from pagebase.embedded.addresses import absolute, base_of
from pagebase.learn.page.reading import Element
from pagebase.urls import is_web_url, site_in, without_www

_PAGE = (
    r"(?:pages?|p[aá]ginas?|seiten?|stron[ay]|str[aá]n(?:k?a|ica)|sid(?:an?|e)|sivu|sayfa|halaman"
    r"|oldal|trang|страница|сторінка|σελίδα|الصفحة|صفحة|ページ|페이지|[页頁])"
)
_NEXT = (
    r"(?:next|continued?|continue reading|weiter(?:lesen)?|nächste|suivante?|siguiente|seguinte"
    r"|pr[oó]xim[ao]|successiv[ao]|avanti|volgende|nästa|næste|neste|seuraava|następna|dalej|další"
    r"|sonraki|selanjutnya|berikutnya|következő|далее|следующая|наступна|επόμενη|التالية?"
    r"|下一?|次[のへ]?|다음)"
)
_PREVIOUS = (
    r"(?:prev(?:ious)?|first|last|zurück|vorherige|précédente?|anterior|precedente|vorige"
    r"|poprzednia|önceki|sebelumnya|назад|предыдущая|上一|[首尾末]|前[のへ]?|이전)"
)
_WHOLE = r"(?:(?:view|show|read) (?:all|(?:as|on) (?:one|a single) page)|single page|all|全文)"
_OF = r"(?:of|von|de|sur|di|van|z|из|/)"
_SAYS_NEXT = re.compile(rf"\W*{_NEXT}\W*|\s*[>›»→]+\s*", re.IGNORECASE)
_SAYS_NEXT_PAGE = re.compile(
    rf"\W*(?:\w+ ){{0,3}}(?:{_NEXT}(?: on| to)? ?{_PAGE}|{_PAGE} {_NEXT})(?![a-z])", re.IGNORECASE
)
_NUMERAL = re.compile(rf"\W*(?:{_PAGE} ?|第)?([0-9]{{1,3}})(?: ?{_PAGE})?\W*", re.IGNORECASE)
_PAGER_WORD = re.compile(rf"{_WHOLE}|{_PAGE}|{_NEXT}|{_PREVIOUS}", re.IGNORECASE)
_PAGER_START = re.compile(rf"\W*+(?:[\d第共]|{_PAGER_WORD.pattern})", re.IGNORECASE)
_PAGER_FILLING = re.compile(rf"\b(?:{_OF}|on|to)\b|[\W\d第共へ]", re.IGNORECASE)
_NUMBER_IN_TITLE = re.compile(
    rf"[\s,:|–—-]*+[(\[（【]?(?:(?<![a-z]){_PAGE} ?[0-9]+(?: ?{_OF} ?[0-9]+)?"
    rf"|第?[0-9]+(?:/[0-9]+)? ?(?:[页頁]|ページ目?)"
    r"|(?<=[(\[（【])[0-9]{1,2}(?:/[0-9]+)?(?=[)\]）】]))"
    r"[)\]）】]?",
    re.IGNORECASE,
)
_PAGE_NAME = rf"(?:{_PAGE}|paged|pg|pn|(?:cur|current)_?page|page[_-]?(?:n[or]|num|number|index))"
_END = r"(?=(?:\.[a-z]{3,5})?(?:\?|$))"
_NAMED_NUMBER = re.compile(
    rf"[?&]{_PAGE_NAME}=([0-9]{{1,3}})(?=&|$)|[/_,.-]{_PAGE_NAME}[/_-]?([0-9]{{1,3}}){_END}",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(rf"[?&]\w+=([0-9]{{1,3}})(?=&|$)|[/_,.-]p?([0-9]{{1,3}}){_END}")
_SUFFIX = re.compile(r"(?:/index)?\.(?:s?html?|php|aspx?)(?=\?|$)")
_LONGEST_LABEL = 120
_MOST_LINKS = 20


class PageLink(NamedTuple):
    """`is_numbered`: the URL is the page's own with a later page number, and can be nothing else.

    `says_page`: the link reads "2" or "next page", and not only "next", which may mean a post.
    """

    url: str
    is_numbered: bool
    says_page: bool


def later_page_links(root: Element, url: str, canonical: str) -> list[PageLink]:
    """The nearest page first. A saved file may link to where it came from."""
    links = [it for it in root.iter("a", "link") if (it.get("href") or "#")[0] != "#"]
    labels = {link: _label(link) for link in links}
    numerals = {it: int(found[1]) for it in links if (found := _NUMERAL.fullmatch(labels[it]))}
    shown = set(numerals.values())
    current = next(number for number in count(1) if number not in shown)
    homes = [url] if is_web_url(url) or not is_web_url(canonical) else [url, canonical]
    found_links: list[tuple[int, PageLink]] = []
    for home in homes:
        base = base_of(root, home)
        backward = [it for it in links if numerals.get(it) == 1 or "prev" in it.get("rel", "")]
        firsts = {
            _stem(page_key(absolute(it, base) or ""))
            for it in (home, canonical, *(link.get("href") for link in backward))
        }
        for link in links:
            says_page = bool(_SAYS_NEXT_PAGE.match(labels[link]))
            says_next = says_page or _says_next(link, labels[link])
            if not (says_next or link in numerals or _may_be_numbered(link)):
                continue
            target = (absolute(link.get("href"), base) or "").partition("#")[0]
            if site_in(target) != site_in(home) or page_key(target) == page_key(home):
                continue
            steps, is_numbered = _steps_between(page_key(home), page_key(target), firsts)
            if steps is None and (says_next or numerals.get(link) == current + 1):
                steps = 1
            is_offered = says_next or link in numerals or is_numbered
            is_of_comments = target.count("comment") > home.count("comment")
            if steps and steps > 0 and is_offered and not is_of_comments:
                says_page |= link in numerals
                found_links.append((steps, PageLink(target, is_numbered, says_page)))
    found_links.sort(key=lambda it: (not it[1].is_numbered, it[0], not it[1].says_page))
    return list(dict.fromkeys(link for _, link in found_links))[:_MOST_LINKS]


def page_key(url: str) -> str:
    """Equal for the usual spellings of one page's URL."""
    path, _, query = unquote(url.partition("#")[0]).partition("://")[2].partition("?")
    parameters = sorted(it for it in query.split("&") if it and not it.startswith("utm_"))
    return without_www(path).rstrip("/") + "?" * bool(parameters) + "&".join(parameters)


def unnumbered(key: str) -> str:
    """A `page_key` without what is plainly a page number."""
    return _stem(_NAMED_NUMBER.sub("", key, count=1))


def is_variant(link: str, url: str) -> bool:
    """Whether a link is the URL with other low numbers, or with more at its end."""
    longer, own = (re.sub(r"(?<!\d)\d{1,3}(?!\d)", "", _stem(page_key(it))) for it in (link, url))
    return longer.startswith(own)


def may_count_pages(link: str, url: str) -> bool:
    """As from `story/2` to `story/3`: the number is low enough for a page's."""
    found = re.search(r"[/_,=]([0-9]{1,2})$", _stem(page_key(link)))
    return bool(found and int(found[1]) <= _MOST_LINKS and is_variant(link, url))


def without_page_number(title: str) -> str:
    return _NUMBER_IN_TITLE.sub("", title).strip(" :|–—-") or title


def is_pager(text: str, has_links: bool) -> bool:
    """Whether a line is such as "Page 1 of 3" or "« 1 2 3 Next »"."""
    if len(text) > _LONGEST_LABEL or not _PAGER_START.match(text):
        return False
    rest, words = _PAGER_WORD.subn("", text)
    numbers = len(re.findall("[0-9]+", text))
    is_enough = words + numbers > 1 and (has_links or bool(re.search(_PAGE, text, re.IGNORECASE)))
    return is_enough and not _PAGER_FILLING.sub("", rest)


def _label(link: Element) -> str:
    text = " ".join(etree.tostring(link, method="text", encoding=str, with_tail=False).split())[
        :_LONGEST_LABEL
    ]
    if re.search(r"\w", text):
        return text
    names = (it.get(name) for it in link.iter("*") for name in ("aria-label", "title", "alt"))
    return next(filter(None, names), text)[:_LONGEST_LABEL]


def _says_next(link: Element, label: str) -> bool:
    marks = f"{link.get('rel', '')} {link.get('class', '')}".lower()
    return "next" in marks or bool(_SAYS_NEXT.fullmatch(label))


def _may_be_numbered(link: Element) -> bool:
    """A table of contents names the pages by their headings."""
    return link.tag == "a" and bool(_NAMED_NUMBER.search(link.get("href").rstrip("/")))


def _steps_between(own: str, other: str, firsts: set[str]) -> tuple[int | None, bool]:
    """How many pages later the other URL is, and whether that number can only be a page's.

    A bare one may count posts, unless the URL without it is among `firsts`, the article's own.
    """
    places = {_stem(own): 0} | {stem: number for stem, number, _ in _readings(own)}
    for stem, number, is_named in _readings(other):
        if stem in places:
            # Many sites tell posts with one title apart as `story` and `story-2`.
            is_slug = bool(re.search(rf"-{number}$", _stem(other)))
            return number - places[stem], is_named or (stem in firsts and not is_slug)
    return (-1, False) if _stem(other) in places else (None, False)


def _readings(key: str) -> Iterator[tuple[str, int, bool]]:
    """Each way to read a URL as another and a number, and whether it calls that a page."""
    for pattern in (_NAMED_NUMBER, _BARE_NUMBER):
        for found in pattern.finditer(key):
            rest = key[: found.start()] + key[found.end() :]
            yield _stem(rest), int(found[1] or found[2]), pattern is _NAMED_NUMBER


def _stem(key: str) -> str:
    return _SUFFIX.sub("", key.replace("&", "?"))
