"""Cheap tests on a page's UTF-8 source that say which parts of its tree need a closer look.

They may raise a false alarm, for instance at `a<b` in a script, but they never miss: they look at
every `<` and every character reference, whatever state the tokeniser would be in there.
"""

import re
from functools import lru_cache

# A start tag that is not plainly well-behaved. Its name may be consumed, because no tag can start
# before the next `>`. The first loop is only a quicker form of the second.
_SUSPECT_TAG = re.compile(
    rb"""<(?=[a-zA-Z])(?!
        [a-zA-Z0-9-]++
        (?:\ [a-wyz][a-z-]*+="[^"]*+")*+
        (?: >
          | (?:\s++(?!(?i:xmlns))[a-zA-Z_][\w.-]*+(?:=(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))?+)*+
            \s*+/?>
        )
    )([^\s/>]++)""",
    re.VERBOSE,
)
_MOST_SUSPECT_NAMES = 64

_ALLOWED_BYTES = b"\t\n\r" + bytes(range(32, 256)).replace(b"\xef", b"")
_FORBIDDEN_REFERENCE = re.compile(
    rb"""&\#(?: 0*+(?:[1-8]|1[124-9]|2[0-9]|3[01]|6553[45])(?![0-9])
             | [xX]0*+(?i:[1-8bcef]|1[0-9a-f]|fff[ef])(?![0-9a-fA-F]) )""",
    re.VERBOSE,
)


def may_hold_forbidden_characters(source: bytes) -> bool:
    """Whether the tree may hold a control character, U+FFFE or U+FFFF."""
    unusual = source.translate(None, _ALLOWED_BYTES)
    if unusual and (unusual.strip(b"\xef") or re.search(rb"\xef\xbf[\xbe\xbf]", source)):
        return True
    return _FORBIDDEN_REFERENCE.search(source) is not None


def suspect_tags(source: bytes) -> set[str] | None:
    """The tags of all elements that may have an odd name or attribute name; None for any tag."""
    names = set(_SUSPECT_TAG.findall(source))
    if len(names) > _MOST_SUSPECT_NAMES:
        return None
    return {tag for name in names for tag in _spellings(name)}


def _spellings(name: bytes) -> tuple[str, ...]:
    """What the parser may call an element that the source calls `name`."""
    tag = name.lower().decode("utf-8", "replace")
    return (tag, "img") if tag == "image" else (tag, _svg_spelling(tag) if len(tag) < 32 else tag)


@lru_cache(maxsize=4096)
def _svg_spelling(tag: str) -> str:
    import turbohtml

    return list(turbohtml.parse(f"<svg><{tag}>").iter_elements())[-1].tag
