"""What an element says it is, by its name, its ARIA role and the words of its classes."""

import re
from functools import lru_cache
from itertools import islice

from pagebase.learn.articles.extract import Role, text_key
from pagebase.learn.page import navigation
from pagebase.learn.page.reading import HEADINGS, Element, is_hidden


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BOILERPLATE_TAGS = navigation.TAGS | _words("button dialog fieldset label menu search")
_BOILERPLATE_ROLES = navigation.ROLES | _words("alertdialog search toolbar")
_BOILERPLATE_WORDS = navigation.WORDS | navigation.WIDGET_WORDS
_BOILERPLATE_WORDS |= _words(
    """
    navbar navigation breadcrumbs crumb crumbs prev toolbar masthead copyright colophon toc
    share shares sharing qrcode reactions subscribe newsletter signup login popup
    cookies consent advert advertisement outbrain taboola recommended recommendation
    recommendations recirc recirculation byline bylines dateline bio vcard timestamp
    signature feedback sharedaddy relacionadas relacionados correlati compartir partage
    publicidad publicidade werbung
    """
)
_DOUBTFUL_WORDS = navigation.LAYOUT_WORDS | navigation.PROMOTION_WORDS
_DOUBTFUL_WORDS |= _words(
    """
    foot aside social follow ad ads adv advertising sponsored promo
    author authors meta tags btn buttons player disclaimer
    """
)
_PAYWALL_WORDS = _words("paywall subscription")
_COMMENT_WORDS = _words(
    """
    comment comments commentlist disqus respond replies pinglun comentario comentarios
    commentaire commentaires commenti kommentare komentar komentarze reacties yorumlar
    """
)
_NO_BODY_WORDS = _COMMENT_WORDS | _BOILERPLATE_WORDS | _DOUBTFUL_WORDS
_HIDING_CLASSES = _words("sr-only visually-hidden visuallyhidden screen-reader-text")
_BODY_CLASS = re.compile(
    r"(?:article|post|entry|story|news|blog)[-_]*(?:body|content|text)(?![-_]*[a-z])", re.IGNORECASE
)
# These tell of the element's state or subject, as in has-sidebar and tag-social-media.
_DESCRIPTION = re.compile(
    r"(?:^|[-_])(?:has|with|no|not|is)[-_]|^(?:tag|category|tone)-|[:\[(]|-(?:en|dis)abled$"
    r"|^(?:(?:article|story|content)--|type-)comment$"
)
_LIVE = re.compile(r"(?<![a-z])live[-_]*(?:blog|feed|ticker|text|update|comment)", re.IGNORECASE)
_PULL_QUOTE = re.compile(r"pull[-_]?quote", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LONGEST_ID_WORDS = 3


def role_of(element: Element) -> Role:
    names = element.get("class", "")
    if (own := element.get("id")) and not _is_anchor(element, own):
        names += f" {own}"
    named = _role_by_names(names)
    if element.get("itemprop") == "articleBody":
        return Role.BODY
    if named is Role.COMMENTS:
        return Role.PLAIN if _is_live_post(element, names) else named
    if element.tag in _BOILERPLATE_TAGS or element.get("role") in _BOILERPLATE_ROLES:
        return Role.BOILERPLATE
    if element.tag == "article" and named in (Role.PLAIN, Role.DOUBTFUL) and not is_hidden(element):
        return Role.STORY
    if named in (Role.BOILERPLATE, Role.DOUBTFUL):
        return named
    if element.tag in ("noscript", "form"):
        return Role.DOUBTFUL
    return Role.FOLDED if is_hidden(element) else named


def _is_live_post(element: Element, names: str) -> bool:
    """A reporter's running comment. Those of the readers have a wrapper named in the plural."""
    line = (element, *islice(element.iterancestors("div", "section", "ol", "ul", "article"), 3))
    return "comments" not in names.lower() and any(
        _LIVE.search(f"{it.get('class')} {it.get('id')}") for it in line
    )


def _is_anchor(element: Element, name: str) -> bool:
    """Whether an id is made of a heading's words, as in <section id="related-work">."""
    if element.tag in (*HEADINGS, "dt"):
        return True
    for heading in islice(element.iterchildren(*HEADINGS), 1):
        if (
            text_key("".join(heading.itertext())).endswith(text_key(name))
            and element.tag == "section"
        ):
            return text_key(name) not in _COMMENT_WORDS
    return len(_WORD.findall(name)) > _LONGEST_ID_WORDS


@lru_cache(maxsize=1 << 14)
def _role_by_names(names: str) -> Role:
    classes = [name for name in names.split() if not _DESCRIPTION.search(name)]
    words = {word.lower() for name in classes for word in _WORD.findall(name)}
    # Beside a plain "entry-content", a name such as "share-selection" tells what scripts do there.
    if any(map(_BODY_CLASS.fullmatch, classes)) and not _NO_BODY_WORDS.intersection(classes):
        return Role.BODY
    if words & _COMMENT_WORDS:
        return Role.COMMENTS
    if words & _BOILERPLATE_WORDS or _HIDING_CLASSES.intersection(classes):
        return Role.BOILERPLATE
    if _PULL_QUOTE.search(" ".join(classes)):
        return Role.BOILERPLATE
    if words & _DOUBTFUL_WORDS:
        return Role.DOUBTFUL
    if words & _PAYWALL_WORDS:
        return Role.FOLDED
    return Role.BODY if any(map(_BODY_CLASS.search, classes)) else Role.PLAIN
