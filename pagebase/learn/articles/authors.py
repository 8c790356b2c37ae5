"""Who wrote it, from what the page declares or from its byline."""

import re
from collections.abc import Iterable, Iterator

from pagebase.learn.articles.dates import day_in
from pagebase.learn.articles.extract import text_key
from pagebase.learn.articles.lines import Line
from pagebase.learn.articles.metadata import Metadata
from pagebase.learn.articles.weights import Length
from pagebase.learn.page.reading import Element, visible_text
from pagebase.query.language.library.words import month_numbers

_METAS = "author article:author dc.creator parsely-author sailthru.author byl"
_BY = r"(?i:(?:(?:written|posted|published|words|story|reported) )?by:?|authors?:|von|par|por)"
_BYLINE = re.compile(rf"(?:^|[|·•–—] ?|[0-9],? ){_BY}(?: |$)(.*)")
_LEADING_BY = re.compile(rf"^{_BY} ")
_NAME_WORD = r"(?:[^\W\d_a-z][\w'’-]*\.?|van|von|de|del|da|der|di|la|le|bin|al)"
_NAME = re.compile(rf"{_NAME_WORD}(?: {_NAME_WORD}){{0,4}}(?!\w)")
_CAPITALS = re.compile(r"[A-Z]{2}[A-Z'’-]*(?: [A-Z]\.)? [A-Z]{2}[A-Z'’-]*(?= [A-Z][a-z])")
_AND = re.compile(r",? (?:and|und|et|y|&) |[,;] ")
_AFTER_NAMES = re.compile(
    r" (?:(?i:on|in|at|for|published|posted|updated|last|reviewed|edited)\b|[|·•/–—-]|\(|[0-9]"
    r"|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day,"
    rf"|(?:{'|'.join(map(str.capitalize, month_numbers('en')))})\.? [0-9])"
)
_NOBODY = re.compile(
    r"https?:|www\.|@|^[0-9 _-]+$"
    r"|^(?:admin\w*|authors?|by|staff|unknown|null|none|佚名|未知|不详)$",
    re.IGNORECASE,
)
_JOB = re.compile(
    r"\b(?:Writer|Editor|Reporter|Correspondent|Contributor|Director|Manager|Senior|Head|Chief"
    r"|Founder|Expert|Author|Team|Staff|News|Press|Professor|Developer|Engineer|Specialist)s?\b"
)
_AUTHOR_CLASS = re.compile(r"author|byline|writer", re.IGNORECASE)

_HAN = "[\u4e00-\u9fff·]"
# A name of two characters is often set with a space between them.
_CHINESE_NAME = re.compile(rf"{_HAN} {_HAN}(?!{_HAN})|{_HAN}{{2,}}")
_CHINESE_AUTHOR = re.compile(
    r"(?:作者|撰文|撰稿人?|执笔|(?<!\w)文) ?[:：/／|｜丨] ?([^）)】\]|｜]*)"
)
_CHINESE_REPORTER = re.compile(
    rf"[记記]者(?:[ :：]+|(?={_HAN}{{2,4}}[ 、，）)】])(?=[^）)】]*[）)】]))([^）)】\]|｜]*)"
    rf"|[记記]者({_HAN}{{2,3}})(?:[报報][道導]|[/／]|$)"
)
_CHINESE_REST = re.compile(
    r"来源|來源|时间|時間|日期|[责責]任|责编|[编編][辑輯]|发布|發[布佈]|浏览|阅读|点击|字[号体]|通讯员|"
    r"实习|摄影?(?!\w)|[报報][道導]|[记記]者|[0-9]{4}|\w*[:：]|[。/]"
)
_LONGEST_LIST = 1000


def find_author(
    metadata: Metadata, bylines: list[Line], ends: list[str], others: set[str]
) -> str | None:
    """Names joined by "; ". `ends` are the body's first and last lines, where agencies sign.

    `others` are the keys of names that sites put in an author's place: their own, an editor's.
    """
    texts = [line.text for line in bylines]
    signed = _signed_names(texts)
    stated = [
        *_declared_names(
            metadata.of_work("author")
            or metadata.metas("citation_author")
            or [value for value in metadata.metas(_METAS) if not _NOBODY.search(value)][:1]
        )
    ]
    sources = (
        _chinese_names(texts, ends),
        [name for name in signed if " " in name and name not in "; ".join(stated)] and signed,
        stated,
        signed,
        _marked_names(bylines),
        _dated_names(texts[:3]),
        _declared_names(metadata.of_page("author")),
    )
    for source in sources:
        names = [
            name
            for name in dict.fromkeys(source)
            if 1 < len(name) <= Length.NAME
            and not _NOBODY.search(name)
            # A personal site has its owner's name.
            and (text_key(name) not in others or (signed == [name] and _is_full_name(name)))
        ]
        if names:
            people = [name for name in names if text_key(name) not in metadata.publisher_names()]
            return "; ".join(people or names)
    return None


def is_byline(text: str) -> bool:
    return bool((_LEADING_BY.match(text) and _signed_names([text])) or _CHINESE_AUTHOR.match(text))


def _declared_names(values: Iterable[str]) -> Iterator[str]:
    for value in values:
        value = _LEADING_BY.sub("", value[:_LONGEST_LIST])
        names = _names_at_start(value)
        is_list = len(names) > 1 or ("," in value and names and " " in names[0])
        yield from names if is_list else [value]


def _names_at_start(text: str) -> list[str]:
    """Reads "Ann Lee and Bo Chan, Staff Writers | May 3" as far as the names go."""
    listed = _AFTER_NAMES.split(text, maxsplit=1)[0]
    parts = _AND.split(listed)
    names = [found[0] for part in parts if (found := _NAME.match(part))]
    # A job or a place may follow a name in capitals.
    names = [found[0] if (found := _CAPITALS.match(name)) else name for name in names]
    return names[:1] + [name for name in names[1:] if " " in name and not _JOB.search(name)]


def _signed_names(texts: list[str]) -> list[str]:
    for text, following in zip(texts, [*texts[1:], ""], strict=False):
        if (signed := _BYLINE.search(text)) and (names := _names_at_start(signed[1] or following)):
            return names
    return []


def _marked_names(bylines: list[Line]) -> list[str]:
    for line in bylines:
        for element in _around(line.holder):
            if _AUTHOR_CLASS.search(
                " ".join(element.get(it, "") for it in ("class", "rel", "itemprop", "href"))
            ):
                text = visible_text(element) if element.tag in ("a", "span") else line.text
                if text in line.text and _is_full_name(text):
                    return [text]
    return []


def _dated_names(texts: list[str]) -> list[str]:
    """A name and nothing else before a bar or a dash, on a line with the date."""
    for text in texts:
        start = re.split(" [|·•–—-] ", text)[0]
        if _is_full_name(start) and day_in(text):
            return [start]
    return []


def _is_full_name(text: str) -> bool:
    return 1 <= text.count(" ") <= 3 and _names_at_start(text) == [text] and not _JOB.search(text)


def _around(holder: Element) -> Iterator[Element]:
    yield from holder.xpath("(a | span | */a | */span)[position() < 10]")
    yield holder
    if (parent := holder.getparent()) is not None:
        yield parent


def _chinese_names(bylines: list[str], ends: list[str]) -> list[str]:
    # In a paragraph a credit is set in brackets; elsewhere there, 记者 starts a sentence.
    bracketed = [
        it for text in ends for it in re.findall(r"[（(【][^（(【）)】]{2,60}[）)】]", text)
    ]
    for pattern in (_CHINESE_AUTHOR, _CHINESE_REPORTER):
        for text in bylines + bracketed:
            if found := pattern.search(text):
                listed = _CHINESE_REST.split(found[found.lastindex or 0], maxsplit=1)[0].strip()
                if not re.search("[A-Za-z]", listed):
                    names = [name.replace(" ", "") for name in _CHINESE_NAME.findall(listed)]
                else:
                    names = [listed]
                if names:
                    return names
    return []
