"""Mends the faults that published feeds often have and that feed readers accept.

Only faults with one sensible reading are mended, and no text is dropped: a bare `&`, HTML's named
characters, control characters, and an end that was cut off. libxml2's own recovery drops text.
"""

import html
import re
from html.entities import html5

from pagebase.ingest.cleaning.names import allowed_text

FEED_ROOTS = {b"rss", b"feed", b"rdf:rdf"}

_TOKEN = re.compile(
    r"""(?P<verbatim><!\[CDATA\[|<!--|<\?)
      | <(?P<end>/?)(?P<name>[^\s<>/!?]++)(?:[^<>"']|"[^<"]*+"|'[^<']*+')*+>
      | (?P<unfinished></?(?:[^\s<>][^<>]*+)?\Z)
      | [^<]++""",
    re.VERBOSE,
)
_CLOSERS = {"<![CDATA[": "]]>", "<!--": "-->", "<?": "?>"}
_AMPERSAND = re.compile(r"&(?:(?P<name>\w+;)|\#[0-9]{1,8};|\#[xX][0-9a-fA-F]{1,8};)?")


def repair_feed(feed: str) -> str:
    """The feed with the same line numbers, so that a fault that is left can still be placed."""
    feed = allowed_text(feed)
    parts: list[str] = []
    open_elements: list[str] = []
    position = 0
    while token := _TOKEN.search(feed, position):
        parts.append(feed[position : token.start()])
        position = token.end()
        if closer := _CLOSERS.get(token["verbatim"]):
            end = feed.find(closer, position)
            end = len(feed) if end < 0 else end
            parts.append(feed[token.start() : end] + closer)
            position = end + len(closer)
        elif not token["unfinished"]:
            parts.append(_AMPERSAND.sub(_mend_reference, token[0]))
            if token["end"]:
                del open_elements[-1:]
            elif token["name"] and not token[0].endswith("/>"):
                open_elements.append(token["name"])
    return "".join([*parts, feed[position:], *(f"</{name}>" for name in reversed(open_elements))])


def _mend_reference(found: re.Match[str]) -> str:
    known = html5.get(found["name"]) if found["name"] else html.unescape(found[0])
    if known is None:
        return "&amp;" + found["name"]
    return "".join(f"&#{ord(character)};" for character in allowed_text(known or "\ufffd"))
