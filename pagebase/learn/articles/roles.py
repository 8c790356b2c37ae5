"""What an element says it is, by its name, its ARIA role and the words of its classes."""

import re
from functools import lru_cache
from itertools import islice

from pagebase.learn.articles.extract import Role, essence
from pagebase.learn.page.reading import HEADINGS, Element, is_hidden


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FURNITURE_NAMES = _words("aside button dialog fieldset footer label menu nav search")
_FURNITURE_ROLES = _words(
    "alertdialog banner complementary contentinfo dialog menu menubar navigation search toolbar"
)
_FURNITURE_WORDS = _words(
    """
    nav navbar navigation menu breadcrumb breadcrumbs crumb crumbs pagination pager prev toolbar
    masthead copyright colophon toc dropdown share shares sharing qrcode reactions
    subscribe subscription newsletter signup login modal popup cookie cookies consent
    advert advertisement outbrain taboola related recommend recommended recommendation
    recommendations recirc recirculation trending byline bylines dateline bio vcard timestamp
    signature feedback
    """
)
_DOUBTFUL_WORDS = _words(
    """
    footer foot sidebar aside social follow paywall ad ads adv advertising sponsor sponsored promo
    popular author authors meta tags btn buttons player disclaimer
    """
)
_COMMENT_WORDS = _words("comment comments commentlist disqus respond replies pinglun")
_HIDING_CLASSES = _words("sr-only visually-hidden visuallyhidden screen-reader-text")
_BODY_CLASS = re.compile(
    r"(?:article|post|entry|story|news|blog)[-_]*(?:body|content|text)(?![-_]*[a-z])", re.IGNORECASE
)
# These tell of the element's state or subject, as in has-sidebar and tag-social-media.
_DESCRIPTION = re.compile(r"(?:^|[-_])(?:has|with|no|not|is)[-_]|^(?:tag|category)-|[:\[(]")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LONGEST_ID_WORDS = 3


def role_of(element: Element) -> Role:
    names = element.get("class", "")
    if (own := element.get("id")) and not _is_anchor(element, own):
        names += f" {own}"
    named = _role_by_names(names)
    if named is Role.COMMENTS:
        return named
    if element.tag in _FURNITURE_NAMES or element.get("role") in _FURNITURE_ROLES:
        return Role.FURNITURE
    if element.get("itemprop") == "articleBody":
        return Role.BODY
    if element.tag == "article" and named in (Role.PLAIN, Role.DOUBTFUL) and not is_hidden(element):
        return Role.STORY
    if named is not Role.FURNITURE and (is_hidden(element) or element.tag in ("noscript", "form")):
        return Role.DOUBTFUL
    return named


def _is_anchor(element: Element, name: str) -> bool:
    """Whether an id is made of a heading's words, as in <section id="related-work">."""
    if element.tag in (*HEADINGS, "dt"):
        return True
    for heading in islice(element.iterchildren(*HEADINGS), 1):
        if (
            essence("".join(heading.itertext())).endswith(essence(name))
            and element.tag == "section"
        ):
            return essence(name) not in _COMMENT_WORDS
    return len(_WORD.findall(name)) > _LONGEST_ID_WORDS


@lru_cache(maxsize=1 << 14)
def _role_by_names(names: str) -> Role:
    classes = [name for name in names.split() if not _DESCRIPTION.search(name)]
    words = {word.lower() for name in classes for word in _WORD.findall(name)}
    if words & _COMMENT_WORDS:
        return Role.COMMENTS
    if words & _FURNITURE_WORDS or _HIDING_CLASSES.intersection(classes):
        return Role.FURNITURE
    if words & _DOUBTFUL_WORDS:
        return Role.DOUBTFUL
    return Role.BODY if any(map(_BODY_CLASS.search, classes)) else Role.PLAIN
