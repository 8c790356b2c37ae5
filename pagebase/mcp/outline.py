"""A page's tree, trimmed to what one needs to write a path: a line for each element."""

import json
import math
import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, fromstring

from pagebase.mcp.answers import cut_text
from pagebase.rows.items import Node

_LONGEST_TEXT = 80
_LONGEST_VALUE = 80
_SHOWN_OF_A_RUN = 3
_DEEPEST = 100
_NOISE_ATTRIBUTES = re.compile(r"style|on[a-z]+|srcset|sizes|tabindex|loading|decoding")
_NAMING_ATTRIBUTES = ("class", "id", "itemprop", "name", "property")


def outline(node: Node, *, is_html: bool, shows_all_siblings: bool) -> str:
    if node.kind not in ("document", "element"):
        return f"{node.xml}\n"
    # A constructed document may have any number of roots.
    lines = _Outline(is_html, shows_all_siblings).content(fromstring(f"<_>{node.content}</_>"), 0)
    return "".join(f"{line}\n" for line in lines)


class _Outline:
    def __init__(self, is_html: bool, shows_all_siblings: bool) -> None:
        self._is_html = is_html
        self._longest_whole_run = math.inf if shows_all_siblings else _SHOWN_OF_A_RUN + 1

    def content(self, parent: Element, depth: int) -> Iterator[str]:
        """Of a run of siblings that look alike, it gives the first few."""
        indent = " " * depth
        if text := _quoted(parent.text):
            yield indent + text
        parts = [it for it in parent if not depth or not self._is_noise(it) or _quoted(it.tail)]
        for _, alike in groupby(parts, _shape):
            run = list(alike)
            shown = run if len(run) <= self._longest_whole_run else run[:_SHOWN_OF_A_RUN]
            for child in shown:
                if not depth or not self._is_noise(child):
                    yield from self._element(child, depth)
                if text := _quoted(child.tail):
                    yield indent + text
            if more := len(run) - len(shown):
                yield f"{indent}… {more:,} more {_name(run[0].tag)} like these"

    def _element(self, element: Element, depth: int) -> Iterator[str]:
        line = " " * depth + self._tag(element)
        while len(element) == 1 and self._only_wraps(element):
            element = element[0]
            line += f" > {self._tag(element)}"
        if not len(element):
            yield f"{line} {_quoted(element.text)}".rstrip()
        elif depth >= _DEEPEST or (depth and self._is_drawing(element)):
            yield f"{line} …"
        else:
            yield line
            yield from self.content(element, depth + 1)

    def _only_wraps(self, element: Element) -> bool:
        [child] = element
        has_text = _quoted(element.text) or _quoted(child.tail)
        return not (has_text or self._is_drawing(element) or self._is_noise(child))

    def _tag(self, element: Element) -> str:
        attributes = (
            f"{_name(name)}={json.dumps(_trimmed(name, value), ensure_ascii=False)}"
            for name, value in element.items()
            if not (self._is_html and _NOISE_ATTRIBUTES.fullmatch(name))
        )
        return " ".join([_name(element.tag), *([] if self._is_drawing(element) else attributes)])

    def _is_drawing(self, element: Element) -> bool:
        return self._is_html and element.tag == "svg"

    def _is_noise(self, element: Element) -> bool:
        """Styles and code. Scripts of JSON stay, since they hold data."""
        if element.tag == "script":
            return self._is_html and "json" not in element.get("type", "")
        if element.tag == "link":
            says_something = element.get("itemprop") or element.get("rel") in ("canonical", "next")
            return self._is_html and not says_something
        return self._is_html and element.tag == "style"


def _shape(element: Element) -> list[object]:
    """Equal for the records of one list, whose names may differ by their numbers."""
    return [
        (it.tag, *(re.sub(r"\d+", "", it.get(name, "")) for name in _NAMING_ATTRIBUTES))
        for it in (element, *element)
    ]


def _name(name: str) -> str:
    """As a path has to write it."""
    return re.sub(r"^{.*}", "*:", name)


def _trimmed(name: str, value: str) -> str:
    return cut_text(value, _LONGEST_VALUE * (3 if name == "class" else 1))


def _quoted(text: str | None) -> str:
    words = " ".join((text or "").split())
    return words and json.dumps(cut_text(words, _LONGEST_TEXT), ensure_ascii=False)
