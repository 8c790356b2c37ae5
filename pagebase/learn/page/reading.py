"""A stored page as an lxml tree, and what a reader sees of it."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias

from pagebase.errors import NotFoundError
from pagebase.query.language import library
from pagebase.urls import page_url
from pagebase.visual.elements import is_styled_away, parse_rendered
from pagebase.xml_trees import parsed

if TYPE_CHECKING:
    from pagebase.store.snapshot import Snapshot

Element: TypeAlias = Any
"""An lxml element. lxml ships no types."""


BLOCKS = library.listed("text", "block-elements")
CODE = library.listed("text", "code-elements")
DATA = library.listed("text", "data-elements")
HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
CELLS = frozenset(("td", "th"))
STRUCK_TAGS = ("del", "s", "strike")
TEXT = "text()"
"""The name of a text node, in a tree as in a path."""
_HIDDEN = library.listed("text", "hidden-elements")
_HIDDEN_STYLE = re.compile(library.constant("text", "hidden-style"), re.IGNORECASE | re.ASCII)
_HIDING_ANCESTOR = {
    name: ancestor
    for ancestor, name in (entry.split("/") for entry in library.listed("text", "hidden-within"))
}
_SHADOW_ROOT_MODE = re.compile(library.constant("text", "shadow-root-mode"), re.IGNORECASE)
_FOOTNOTE_MARK = re.compile(library.constant("text", "footnote-mark"), re.ASCII)
_EMPHASIS = library.listed("text", "emphasis-elements")
_CENTS = re.compile(library.constant("text", "cents"))
_CURRENCY_SIGN = re.compile(library.constant("text", "currency-sign"))
_NUMBER_END = re.compile(r"[0-9][.,]?\Z")
_RAISED = str.maketrans(string.digits, library.constant("text", "superscript-digits"))
_INVISIBLE = re.compile(f"[{library.constant('text', 'invisible-characters')}]")
_SPACES = re.compile(f"[ \t\n\r{library.constant('text', 'space-characters')}]+")
_XML_TOKEN = re.compile(r"[^ \t\n\r]+")

# Counters and hashes, and what style compilers emit: post-1234, css-1x2y3z, sc-bdVaJa, _3xKp9.
_GENERATED = re.compile(
    r"\d{3}|\d[A-Za-z]{1,3}\d|^(?:css|sc|jsx|svelte|emotion|ember|ng-tns)-|^_|^:"
    r"|__(?=[\w-]{0,4}\d)[\w-]{5}$"
)
# What style compilers emit: css-1x2y3z, sc-bdVaJa, _3xKp9, x1a2b3c. A counter is none of them.
_COMPILED = re.compile(r"(?:css|sc|jsx|svelte|emotion)-\w+|_\w{4,}|\w*\d[A-Za-z]{1,3}\d\w*")
# A CSS module keeps the author's name before the hash: Card_price__1Qw2e.
_MODULE = re.compile(r"([A-Za-z][A-Za-z0-9-]*_[A-Za-z][\w-]*?__)(?![a-z]{5})[\w-]{5}")
_STATE = re.compile(
    r"(?:is-|has-)?(?:odd|even|alt|first|last|active|selected|current|open|hover|focus|on|off)",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Page:
    url: str
    version: int
    root: Element


def read_page(snapshot: Snapshot, version: int) -> Page:
    [url] = snapshot.urls([version])
    if layout := snapshot.layout(version):
        return Page(url, version, parse_rendered(snapshot.xml(version), layout))
    return Page(url, version, parsed(snapshot.xml(version)))


def find_page(snapshot: Snapshot, url: str) -> Page:
    """The current version of the page that a user names by its URL or by its file."""
    version = snapshot.find(page_url(url))
    if version is None:
        place = f" in the collection {snapshot.collection!r}" if snapshot.collection else ""
        raise NotFoundError(
            f"there is no page {url}{place}: add it first; `pagebase list` shows the stored URLs"
        )
    return read_page(snapshot, version)


def local_name(element: Element) -> str:
    """Empty for a comment or a processing instruction."""
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def children(element: Element) -> list[Element]:
    """Without comments and processing instructions."""
    return list(element.iterchildren("*"))


def is_hidden(element: Element) -> bool:
    """Whether `pb:text` of an ancestor skips this element whole."""
    return _hides(element, local_name(element))


def _hides(element: Element, name: str) -> bool:
    if name in _HIDDEN or element.get("hidden") is not None or is_styled_away(element):
        return True
    if (style := element.get("style")) and _HIDDEN_STYLE.search(style):
        return True
    match name:
        case "a":
            return len(element) > 0 and _is_footnote_link(element)
        case "sup":
            return element.find(".//{*}a") is not None and _is_footnote_mark(element)
        case "template":
            return not is_shadow_root(element)
        case "dialog":
            return element.get("open") is None and _lies_within(element, "html")
    return name in _HIDING_ANCESTOR and _lies_within(element, _HIDING_ANCESTOR[name])


def is_shadow_root(element: Element) -> bool:
    mode = element.get("shadowrootmode", "")
    return local_name(element) == "template" and bool(_SHADOW_ROOT_MODE.fullmatch(mode))


def _string(element: Element) -> str:
    return str(element.xpath("string()"))


def _is_footnote_mark(element: Element) -> bool:
    return bool(_FOOTNOTE_MARK.match(_string(element)))


def _is_footnote_link(link: Element) -> bool:
    sups = link.iterchildren("{*}sup")
    return any(_string(sup) == _string(link) and _is_footnote_mark(sup) for sup in sups)


def _lies_within(element: Element, name: str) -> bool:
    return next(element.iterancestors("{*}" + name), None) is not None


def fold_spaces(text: str) -> str:
    """`pb:text` of a string."""
    return _SPACES.sub(" ", _INVISIBLE.sub("", text)).strip(" ")


def lies_in_data(element: Element) -> bool:
    """Whether its page is JSON or CSV."""
    return local_name(element.getroottree().getroot()) in DATA


def visible_text(element: Element) -> str:
    """`pb:text` of an element."""
    if lies_in_data(element):
        return fold_spaces(" ".join(element.xpath(".//text()", smart_strings=False)))
    pieces, before = [" "], (" ", element)
    for piece in _text_pieces(element):
        text = piece[0]
        if text[0] in string.digits:
            match _seam(*before, *piece):
                case "up":
                    text = text.translate(_RAISED)
                case "down":
                    pieces[-1] = pieces[-1].translate(_RAISED)
                case "space":
                    pieces.append(" ")
        pieces.append(text)
        before = piece
    return fold_spaces("".join(pieces))


def _seam(before: str, parent_before: Element, text: str, parent: Element) -> str:
    """pb:seam of text.xqm, for a text that starts with a digit."""
    if not _NUMBER_END.search(before[-2:]):
        return "none"
    was_raised, is_raised = _is_raised(parent_before), _is_raised(parent)
    if before[-1] in ".,":
        return "up" if is_raised and not (was_raised or _CENTS.match(text)) else "none"
    if was_raised != is_raised:
        return "up" if is_raised else "down"
    if parent_before is parent:
        return "none"
    if (around := _past_emphasis(parent)) is not _past_emphasis(parent_before):
        return "space"
    return "space" if _CENTS.match(text) and _CURRENCY_SIGN.search(_string(around)) else "none"


def _is_raised(element: Element) -> bool:
    return local_name(element) == "sup" or _lies_within(element, "sup")


def _past_emphasis(element: Element) -> Element:
    while local_name(element) in _EMPHASIS and element.getparent() is not None:
        element = element.getparent()
    return element


def _text_pieces(top: Element) -> Iterator[tuple[str, Element]]:
    """The visible text nodes below the element, each with its parent, and a space at each edge of
    a block."""
    pending = [top]  # A stack, since XML nests deeper than Python recurses.
    is_composed = len(top) and next(top.iter("{*}template", "{*}slot"), None) is not None
    while pending:
        node = pending.pop()
        if type(node) is tuple:
            yield node
        elif (name := local_name(node)) and (node is top or not _hides(node, name)):
            if name in BLOCKS:
                yield " ", node
                pending.append((" ", node))
            pending += reversed(
                _shown_children(node) if is_composed or name == "slot" else _child_nodes(node, name)
            )


def _child_nodes(parent: Element, name: str) -> list[Element | tuple[str, Element]]:
    if name in CODE:
        return list(parent)
    nodes = [(text, parent)] if (text := parent.text) else []
    for child in parent:
        nodes.append(child)
        if text := child.tail:
            nodes.append((text, parent))
    return nodes


def _shown_children(parent: Element) -> list[Element | tuple[str, Element]]:
    """A shadow root is shown in place of its host's other children, and those in its slots."""
    if shadows := list(filter(is_shadow_root, parent.iterchildren("{*}template"))):
        return shadows[:1]
    name = local_name(parent)
    return (name == "slot" and _assigned_nodes(parent)) or _child_nodes(parent, name)


def _assigned_nodes(slot: Element) -> list[Element | tuple[str, Element]]:
    root, name = _shadow_root_around(slot), slot.get("name", "")
    if root is None or root.getparent() is None:
        return []
    namesakes = (each for each in root.iter("{*}slot") if each.get("name", "") == name)
    if next(each for each in namesakes if _shadow_root_around(each) is root) is not slot:
        return []

    def is_assigned(node: Element | tuple[str, Element]) -> bool:
        if isinstance(node, tuple):
            return not name
        return bool(local_name(node)) and not is_shadow_root(node) and node.get("slot", "") == name

    host = root.getparent()
    return list(filter(is_assigned, _child_nodes(host, local_name(host))))


def _shadow_root_around(element: Element) -> Element | None:
    return next(filter(is_shadow_root, element.iterancestors("{*}template")), None)


@cache
def looks_stable(name: str) -> bool:
    """Whether an id or a class seems to name a part of the template, and not one page, one
    build or a passing state."""
    return 0 < len(name) <= 40 and not (_GENERATED.search(name) or _STATE.fullmatch(name))


@cache
def is_compiled(class_name: str) -> bool:
    return bool(_COMPILED.fullmatch(class_name))


@cache
def module_stem(class_name: str) -> str | None:
    """The part of a CSS module's class that outlasts a build. It ends in two underscores."""
    found = _MODULE.fullmatch(class_name)
    return found[1] if found else None


def template_class(name: str) -> str | None:
    """What there is of a class that all of a build's pages share."""
    return module_stem(name) or (name if looks_stable(name) or is_compiled(name) else None)


def classes(element: Element) -> list[str]:
    """As `contains-token` splits them."""
    return _XML_TOKEN.findall(element.get("class", ""))


def stable_classes(element: Element) -> list[str]:
    return [name for name in dict.fromkeys(classes(element)) if looks_stable(name)]


def position(element: Element) -> int:
    """Among the siblings of its name, from 1."""
    return 1 + sum(1 for _ in element.itersiblings(element.tag, preceding=True))


def positional_path(element: Element) -> str:
    """Such as /html[1]/body[1]/div[2]."""
    line = [element, *element.iterancestors()]
    return "".join(f"/{local_name(each)}[{position(each)}]" for each in reversed(line))


def element_at(page: Page, path: str) -> Element | None:
    """The element of a `positional_path`. A step without a position means the first."""
    choices, found = [page.root], None
    for step in path.strip().strip("/").split("/"):
        parts = re.fullmatch(r"([^\[\]]+)(?:\[([1-9][0-9]{0,8})\])?", step)
        if not parts:
            return None
        named = [each for each in choices if local_name(each) == parts[1]]
        place = int(parts[2] or 1)
        if place > len(named):
            return None
        found = named[place - 1]
        choices = children(found)
    return found
