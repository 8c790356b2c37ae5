"""An article's text that the page holds as data: it waits for a script, or behind a paywall."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from pagebase.embedded.states import states_of
from pagebase.learn.articles.extract import Extract, Trait, size_of, text_key
from pagebase.learn.articles.metadata import tidy
from pagebase.learn.articles.weights import Body, Length
from pagebase.learn.page.reading import BLOCKS, Element

_TITLE_KEY = re.compile(r"(?:article|post)?_?(?:title|headlines?)", re.IGNORECASE)
_BODY_KEY = re.compile(
    r"(?:article|post|story)?_?(?:body|content|text|blocks|paragraphs)"
    r"_?(?:html|text|elements|blocks)?|html",
    re.IGNORECASE,
)
_TEXT_KEYS = ("rendered", "html", "text", "value", "content", "body", "children", "blocks")
_KIND_KEYS = ("type", "nodeType", "_type", "__typename", "component")
_ADDRESS_KEYS = frozenset(("url", "href", "link", "slug", "path", "permalink"))
_NOT_TEXT = re.compile(
    r"image|photo|video|embed|promo|related|teaser|recommend|newsletter|link.?list|^ad(?:vert|$)"
)
_PARAGRAPHS = ("paragraph", "heading", "block")
_UNREAD = re.compile(r"<(script|style|figure)\b(?:[^<]|<(?!/?\1\b))*+</\1>", re.IGNORECASE)
_BLOCK_TAG = re.compile(rf"</?(?:{'|'.join(sorted(BLOCKS))})\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)
_MOST_OBJECTS = 50_000
_DEEPEST = 20


def paragraphs_in(text: str) -> list[str]:
    """Of plain text or HTML. Sites escape that once, twice or not at all."""
    text = _UNREAD.sub("\n", html.unescape(text) if "&lt;" in text and "<" not in text else text)
    if _BLOCK_TAG.search(text):
        text = _BLOCK_TAG.sub("\n", text.replace("\n", " "))
    return list(filter(None, map(tidy, _TAG.sub("", text).splitlines())))


def add_unshown_text(page: Extract, root: Element, declared: list[str]) -> None:
    """The declared paragraphs, or those in the scripts, replace a body that lacks most of them."""
    shown = sum(page.sizes[at] for at in page.body)
    if not _completes(page, declared, shown):
        may_be_cut = shown < (Length.CUT_BODY if page.genre == "article" else Length.NEARLY_EMPTY)
        declared = _text_in_scripts(root, page.title) if may_be_cut and page.title else []
        if not _completes(page, declared, shown):
            return
    page.body = list(range(len(page.lines), len(page.lines) + len(declared)))
    page.lines += declared
    page.sizes += map(size_of, declared)
    page.traits += [Trait.CHOSEN | Trait.SENTENCE | Trait.UNSHOWN] * len(declared)


def _completes(page: Extract, paragraphs: list[str], shown: int) -> bool:
    size = sum(map(size_of, paragraphs))
    if size <= Body.DECLARED_RATIO * max(shown, Length.NEARLY_EMPTY / 2):
        return False
    whole = text_key("".join(paragraphs))[: Length.DECLARED]
    openings = [text_key(it)[: Length.QUOTE] for it in page.lines]
    found = [at for at, it in enumerate(openings) if len(it) == Length.QUOTE and it in whole]
    # If the page does show it, we have left it out for a reason: captions, teasers, comments.
    if Body.DECLARED_RATIO * sum(page.sizes[at] for at in found) > size:
        return False
    return shown < Length.NEARLY_EMPTY or not set(found).isdisjoint(page.body)


def _text_in_scripts(root: Element, title: str) -> list[str]:
    """The body of the object that has the page's title. The others are related articles."""
    wanted = text_key(title)
    # Reading a script is slow. No escape changes a plain word.
    word = max(re.findall("[A-Za-z]+", title), key=len, default="").lower()
    scripts = (it for it in root.iter("script") if word in (it.text or "").lower())
    objects = (it for state in states_of(scripts) for it in _objects(state.value))
    bodies = [
        paragraphs_in(_text_of(value, _DEEPEST))
        for it in islice(objects, _MOST_OBJECTS)
        if wanted in _titles(it)
        for key, value in it.items()
        if _BODY_KEY.fullmatch(key)
    ]
    return max(bodies, key=lambda it: sum(map(len, it)), default=[])


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    waiting = [value]
    while waiting:
        if isinstance(value := waiting.pop(), dict):
            yield value
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value


def _titles(members: dict[str, Any]) -> Iterator[str]:
    for key, value in members.items():
        if _TITLE_KEY.fullmatch(key):
            texts = value.values() if isinstance(value, dict) else [value]
            yield from (text_key(html.unescape(it)) for it in texts if isinstance(it, str))


def _text_of(value: Any, depth: int) -> str:
    """A body is HTML, or a list of blocks. A paragraph's own list holds its runs of text."""
    if isinstance(value, str):
        if depth and value.startswith(('{"', "[{")):
            with suppress(ValueError, RecursionError):
                return _text_of(json.loads(value), depth - 1)
        return value
    if depth and isinstance(value, list):
        return "<p>".join(_text_of(it, depth - 1) for it in value)
    if not depth or not isinstance(value, dict):
        return ""
    inner = next(filter(None, map(value.get, _TEXT_KEYS)), None)
    is_teaser = any(_titles(value)) and not _ADDRESS_KEYS.isdisjoint(value)
    if is_teaser or _NOT_TEXT.search(_kind(value)):
        return ""
    if isinstance(inner, list) and _kind(value).startswith(_PARAGRAPHS):
        if not any(_kind(it).startswith(_PARAGRAPHS) for it in inner if isinstance(it, dict)):
            return "".join(_text_of(it, depth - 1) for it in inner)
    return _text_of(inner, depth - 1)


def _kind(block: dict[str, Any]) -> str:
    return str(next(filter(None, map(block.get, _KIND_KEYS)), "")).lower()
