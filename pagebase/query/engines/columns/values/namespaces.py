"""Namespace declarations, as Saxon writes them: sorted, and only where a binding changes."""

import re
from functools import lru_cache
from typing import TypeAlias

from pagebase.rows.items import escape_attribute

Bindings: TypeAlias = tuple[tuple[str, str], ...]
"""Prefixes in order, each with its namespace as it is written in an attribute."""

_TAG = r'(?s)<!--.*?-->|<\?.*?\?>|</[^>]*>|<([^ />]+)((?: xmlns(?::[^=]+)?="[^"]*")*)'
_DECLARATION = r' xmlns(?::([^=]+))?="([^"]*)"'


def bindings_of(uris: dict[str, str]) -> Bindings:
    return tuple(sorted((p, escape_attribute(uri)) for p, uri in uris.items() if p != "xml"))


def uris_in(declarations: str) -> dict[str, str]:
    from html import unescape

    return {prefix: unescape(uri) for prefix, uri in re.findall(_DECLARATION, declarations)}


@lru_cache(maxsize=1024)
def declare(own: Bindings, outer: Bindings) -> tuple[str, Bindings]:
    """What an element with these bindings declares within `outer`, and what is then in scope."""
    known = {"": "", **dict(outer)}
    written = "".join(
        f' xmlns{prefix and ":"}{prefix}="{uri}"' for prefix, uri in own if known.get(prefix) != uri
    )
    return written, tuple(sorted(pair for pair in (known | dict(own)).items() if pair[1]))


@lru_cache(maxsize=1024)
def declare_only(inner: Bindings, outer: Bindings, *, undeclares: bool) -> str:
    """What an element declares if all that it has in scope is `inner`."""
    lacking = {prefix: "" for prefix, _ in outer if undeclares or not prefix}
    return declare(tuple(sorted((lacking | dict(inner)).items())), outer)[0]


def fitted(xml: str, outer: Bindings, *, is_one_node: bool) -> str:
    """Canonical XML that stood alone, with the declarations that it needs within `outer`."""
    # For each open element: its bindings, its own default, and the default that it hands down.
    scopes = [(outer, "", dict(outer).get("", ""))]

    def rewrite(tag: re.Match[str]) -> str:
        name, declarations = tag.groups()
        if name is None:
            if tag[0].startswith("</"):
                scopes.pop()
            return tag[0]
        around, default, inherited = scopes[-1]
        own = dict(re.findall(_DECLARATION, declarations))
        default = own.pop("", default)
        # A declaration that the XML repeats stays, unless `outer` makes it needless.
        around = tuple(pair for pair in around if pair in outer or own.get(pair[0]) != pair[1])
        inherited = inherited if default or ":" in name else ""
        own[""] = default or inherited
        written, inner = declare(tuple(sorted(own.items())), around)
        if xml[xml.index(">", tag.end()) - 1] != "/":
            scopes.append((inner, default, inherited))
        return f"<{name}{written}"

    top = re.match(_TAG, xml) if is_one_node else None
    if top and ":" not in (top[1] or "") and xml.find(" xmlns", top.end()) < 0:
        return rewrite(top) + xml[top.end() :]
    return re.sub(_TAG, rewrite, xml)
