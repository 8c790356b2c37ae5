"""The addresses in CSS: `url()`, `@import` and `image-set()`."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import tinycss2
from tinycss2.bytes import decode_stylesheet_bytes
from tinycss2.serializer import serialize_string_value

from pagebase.urls import absolute_url

_MAY_NAME_FILES = re.compile(r"""(url|src|image-set)\((?!["']?data:)|@import""", re.IGNORECASE)
_WITH_STRINGS = ("url", "src", "image-set", "-webkit-image-set")


def decoded(content: bytes, content_type: str | None) -> str:
    charset = (content_type or "").lower().partition("charset=")[2].strip("\"'; ")
    return str(decode_stylesheet_bytes(content, charset or None)[0])


def addresses(css: str, base: str) -> list[tuple[str, bool]]:
    """Each absolute address in a style sheet or a `style` attribute, and if it is imported."""
    if not _MAY_NAME_FILES.search(css):
        return []
    urls = ((absolute_url(text, base), is_import) for text, is_import in _written_in(css))
    return [(url, is_import) for url, is_import in urls if url]


@lru_cache(8)
def _written_in(css: str) -> list[tuple[str, bool]]:
    """A site's pages repeat their long `style` elements."""
    found = _references(tinycss2.parse_component_value_list(css, skip_comments=True))
    return [(token.value, is_import) for token, is_import in found]


def rewritten(css: str, base: str, replace: Callable[[str], str]) -> str:
    """With `replace` of each absolute address in its place. `data:` and `#id` stay.

    CSS that is nested too deeply to write gives an empty text.
    """
    tokens = tinycss2.parse_component_value_list(css)
    for token, _ in _references(tokens):
        if url := absolute_url(token.value, base):
            _, mark, fragment = token.value.partition("#")
            text = f'"{serialize_string_value(replace(url) + mark + fragment)}"'
            token.representation = f"url({text})" if token.type == "url" else text
    try:
        return str(tinycss2.serialize(tokens))
    except RecursionError:
        return ""


def _references(tokens: list[Any]) -> Iterator[tuple[Any, bool]]:
    """Each list on the stack comes with whether its strings are addresses, and its at-rule."""
    stack = [(tokens, False, "")]
    while stack:
        tokens, has_strings, rule = stack.pop()
        inner = []
        for token in tokens:
            if token.type == "at-keyword":
                rule = token.lower_value
            elif token.type == "{} block" or token == ";":
                rule = ""
            if rule in ("namespace", "supports", "document", "-moz-document"):
                continue
            is_import = rule == "import"
            if token.type == "url" or (token.type == "string" and (has_strings or is_import)):
                yield token, is_import
            elif token.type == "function":
                names_files = token.lower_name in _WITH_STRINGS
                inner.append((token.arguments, names_files, rule if names_files else ""))
            elif token.type.endswith("block"):
                inner.append((token.content, False, ""))
        stack += reversed(inner)
