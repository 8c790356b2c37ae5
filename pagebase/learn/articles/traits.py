"""What is known of each line of a page, before the body is chosen."""

import re
import unicodedata
from collections import Counter

from pagebase.learn.articles import phrases
from pagebase.learn.articles.captions import caption_lines
from pagebase.learn.articles.extract import Extract, Trait, text_key
from pagebase.learn.articles.lines import Segmentation
from pagebase.learn.articles.pagers import is_pager
from pagebase.learn.articles.weights import Body, Length
from pagebase.learn.page.reading import HEADINGS
from pagebase.urls import site_in

_STRUCTURED = ("pre", "tr", "td", "th", "li", "dt", "dd")
_SENTENCE_ENDS = tuple('.!?。！？…:：;；”"»)）」')
_POST_CLASS = re.compile(r"twitter-(?:tweet|video)|bluesky-embed|mastodon-embed")


def line_traits(
    page: Extract, segments: Segmentation, keys: list[str], chosen: str | None, declared: str
) -> list[int]:
    """`chosen` is trafilatura's text, if it ran, and `declared` the page's own `articleBody`."""
    lines, captions = segments.lines, caption_lines(segments)
    declared = text_key(declared)[: Length.DECLARED]
    passages = [text_key(passage) for passage in (chosen or "").splitlines()]
    openings = {passage[: Length.QUOTE] for passage in passages} - {""}
    endings = {passage[-Length.QUOTE :] for passage in passages} - {""}
    domains = [line.target and _domain(line.target) for line in lines]
    home = max(Counter(filter(None, domains)).items(), key=lambda it: it[1], default=("", 0))[0]
    home = _domain(page.canonical) or home
    title = text_key(page.title or "")
    posts = {
        at
        for start, stop, element in segments.spans
        if element.tag == "blockquote" and _POST_CLASS.search(element.get("class", ""))
        for at in range(start, stop)
    }
    traits: list[int] = []
    for at, line in enumerate(lines):
        words, size, domain = keys[at], page.sizes[at], domains[at]
        text, tag = line.text, line.holder.tag
        if not unicodedata.is_normalized("NFC", text):
            words = text_key(unicodedata.normalize("NFC", text))
        is_link = line.linked > Body.LINK_DENSITY * len(text)
        is_own = domain in ("", home) and not line.target.startswith(("#", "javascript:"))
        is_free = tag != "pre" and not is_link
        is_chosen = words[: Length.QUOTE] in openings or words[-Length.QUOTE :] in endings
        is_declared = size >= Length.PROSE and len(words) >= Length.QUOTE and words in declared
        is_chosen |= is_declared or at in posts
        may_point = tag != "pre" and (
            line.linked > 0 or (size < Length.HEADLINE and text[-1] == ":")
        )
        facts = (
            (Trait.CHOSEN, is_chosen or (chosen is None and not is_link)),
            (Trait.DECLARED, is_declared),
            (Trait.POST, at in posts),
            (Trait.PARAGRAPH, tag == "p"),
            (Trait.SIGN_OFF, is_chosen and is_free and phrases.signs_off(text)),
            (Trait.HEADING, tag in HEADINGS),
            (Trait.STRUCTURED, tag in _STRUCTURED),
            (Trait.LINK, is_link),
            (Trait.OWN_LINK, is_link and is_own and size >= Length.HEADLINE),
            (Trait.SENTENCE, text.endswith(_SENTENCE_ENDS)),
            (Trait.TITLE, at == page.headline or (bool(title) and words == title)),
            (Trait.NOTICE, (is_free or (is_link and is_chosen)) and phrases.is_notice(text)),
            (Trait.CAPTION, at in captions),
            (Trait.POINTER, may_point and phrases.points_elsewhere(text)),
            (Trait.PAGER, tag not in ("pre", "tr") and is_pager(text, line.linked > 0)),
            (Trait.CLOSING, is_free and phrases.is_closing(text)),
            (Trait.DISCUSSION, is_free and phrases.opens_discussion(text)),
        )
        traits.append(sum(trait for trait, holds in facts if holds))
    return traits


def _domain(url: str) -> str:
    """Roughly who owns a URL's host; empty for a relative URL."""
    labels = (site_in(url) or "").split(".")
    return ".".join(labels[-3:] if len(labels) > 2 and len(labels[-2]) <= 3 else labels[-2:])
