"""Cleans a huge HTML page a part at a time, because its tree can be 25 times as large as it is.

The result is that of cleaning it whole. A part ends with a *probe*: markup whose XML shows the
state that the parser was in. The cut stands only if that state is just a few open blocks, with no
open form, cell or formatting element. The next part starts by opening those blocks again.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

PART_BYTES = 2 << 20
_SPARE_TRIES = 3

_WORD = b"pagebasecutshere"
_MARK = b"<!--%s-->" % _WORD
# Whether the parser obeys it is a state that the probe does not show.
_FRAMESET = re.compile(rb"<(?i:frameset)")
_BEFORE_CUT = re.compile(rb"<(?:tr|li|p|div|dt|dd)(?:\s[^<>]*+)?>", re.IGNORECASE)
# The mark lands in the innermost open element. Text reopens any unclosed formatting element, a
# form is dropped if one is open, and a table closes a paragraph except in quirks mode.
_PROBE = _MARK + b"</table>x<form><p><table>"
_PROBE_XML = re.compile(
    rb"""(?P<table>(?:</tr>)?(?:</(?:tbody|thead|tfoot)>)?</table>)? x (?P<paragraph></p>)?
    <form> (?:(?P<quirks><p><table/></p>)|<p/><table/>) </form>
    (?P<blocks>(?:</(?:article|blockquote|center|d[dlt]|div|li|main|nav|[ou]l|section)>){0,32})
    </body></html>""",
    re.VERBOSE,
)
_START_TAG = re.compile(rb'<[a-z]++(?: [^>]*+(?<="))?>')


class _Context(NamedTuple):
    """Markup that puts the parser in the state that it had at a cut, and the XML that it gives."""

    html: bytes = b""
    xml: bytes = b""


def clean_in_parts(content: bytes, clean: Callable[[bytes], bytes]) -> bytes | None:
    """None if a part reaches back into an earlier one, as stray text in a table does."""
    if _WORD in content or _FRAMESET.search(content):
        return None
    written: list[bytes] = []
    context, start, stop, tries = _Context(), 0, PART_BYTES, _SPARE_TRIES
    while tries and (tag := _BEFORE_CUT.search(content, stop)):
        xml = clean(context.html + content[start : tag.end()] + _PROBE)
        part, _, probed = xml[len(context.xml) :].partition(_MARK)
        if xml.startswith(context.xml) and (following := _context_after(probed)):
            _append(written, part)
            context, start, stop, tries = following, tag.end(), tag.end() + PART_BYTES, tries + 1
        else:
            stop, tries = tag.end() + PART_BYTES // 64, tries - 1
    xml = clean(context.html + content[start:])
    if not xml.startswith(context.xml):
        return None
    _append(written, xml[len(context.xml) :])
    return b"".join(written)


def _context_after(probed: bytes) -> _Context | None:
    if not (state := _PROBE_XML.fullmatch(probed)):
        return None
    end_tags = b"".join(filter(None, state.group("table", "paragraph", "blocks")))
    opened = b"".join(b"<%s>" % name for name in reversed(re.findall(rb"\w+", end_tags))) + _MARK
    doctype = b"" if state["quirks"] else b"<!doctype html>"
    return _Context(doctype + b"<body>" + opened, b"<html><head/><body>" + opened)


def _append(written: list[bytes], part: bytes) -> None:
    """An element that one part opens and the next closes at once is written as empty."""
    if written and part.startswith(b"</"):
        last = written[-1]
        if _START_TAG.fullmatch(last, max(last.rfind(b"<"), 0)):
            written[-1], part = last[:-1] + b"/>", part[part.index(b">") + 1 :]
    if part:
        written.append(part)
