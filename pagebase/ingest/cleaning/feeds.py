"""Mends the faults that published feeds and sitemaps often have and that their readers accept.

Only faults with one sensible reading are mended, and no text is dropped: a bare `&` or `<`, HTML's
named characters, control characters, undeclared prefixes, and stray output around the root element.
libxml2's own recovery drops text.
"""

import html
import re
from html.entities import html5
from urllib.parse import quote

from pagebase.errors import InputError
from pagebase.xml_names import allowed_text

_ROOT = re.compile(
    rb"<((?:\w++:)?(?:rss|feed|urlset|sitemapindex)|rdf:rdf)(?![^\s/>])", re.IGNORECASE
)
_MOST_STRAY_BYTES = 2**16
_STRAY_MARKUP = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(?P<end>/?)(?P<name>[a-zA-Z_][^\s<>/]*+)(?P<rest>[^<>]*+)", re.DOTALL
)
_OFTEN_UNCLOSED = {b"br", b"hr", b"img", b"link", b"meta", b"p"}

_TOKEN = re.compile(
    r"""(?P<verbatim><!\[CDATA\[|<!--|<\?)
      | </?(?P<name>(?![\d=])[^\s<>/!?]++)(?:[^<>"']|"[^<"]*+"|'[^<']*+')*+>
      | [^<]++""",
    re.VERBOSE,
)
_CLOSERS = {"<![CDATA[": "]]>", "<!--": "-->", "<?": "?>"}
_AMPERSAND = re.compile(r"&(?:(?P<name>\w+;)|\#[0-9]{1,8};|\#[xX][0-9a-fA-F]{1,8};)?")
_ATTRIBUTE = re.compile(r"""\s([^\s=]++)\s*+=\s*+("[^"]*+"|'[^']*+')""")
_DECLARATION = re.compile(r"<\?xml\s[^<>]*\?>")
_ENTITY = re.compile(r"<!ENTITY\s+(\w+)")
_ENTRY = re.compile(r"<(?:item|entry|url|sitemap)[\s>]")
_BARE_LESS_THAN = re.compile(r"<(?=[\s\d=])")
_NOT_STRAY = re.compile(r"(?:\s++|<!--(?:-?[^-])*+-->|<\?[^<>]*\?>)*+")
_USUAL_NAMESPACES = {
    "atom": "http://www.w3.org/2005/Atom",
    "content": "http://purl.org/rss/1.0/modules/content/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "g": "http://base.google.com/ns/1.0",
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
    "itunes": "http://www.itunes.com/dtds/podcast-1.0.dtd",
    "media": "http://search.yahoo.com/mrss/",
    "news": "http://www.google.com/schemas/sitemap-news/0.9",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "video": "http://www.google.com/schemas/sitemap-video/1.1",
    "xhtml": "http://www.w3.org/1999/xhtml",
    "xsi": "http://www.w3.org/2001/XMLSchema-instance",
}


def feed_start(content: bytes) -> int | None:
    """Where the root of a feed or sitemap starts, past stray output such as a PHP warning."""
    if not _ROOT.search(content, 0, _MOST_STRAY_BYTES):
        return None
    depth = 0
    for tag in _STRAY_MARKUP.finditer(content, 0, _MOST_STRAY_BYTES):
        if not tag["name"]:
            continue
        if depth == 0 and _ROOT.match(tag[0]):
            # In `<p>Use <feed> here`, nothing else speaks for a feed.
            before = _DECLARATION.sub("", content[: tag.start()].decode("latin-1"))
            is_first = _NOT_STRAY.fullmatch(before.partition("<!DOCTYPE")[0])
            is_feed = is_first or b"=" in tag["rest"] or b"</" + tag["name"] in content
            return tag.start() if is_feed else None
        if tag["name"].lower() not in _OFTEN_UNCLOSED and not tag["rest"].endswith(b"/"):
            depth = max(0, depth + (-1 if tag["end"] else 1))
    return None


def repair_feed(before: str, feed: str) -> str:
    """`feed` starts at the root. Lines keep their numbers, so that a fault left can be placed."""
    before, feed = allowed_text(before), allowed_text(feed)
    feed, after = _split_after_root(feed)
    before = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), before)
    stray, keyword, doctype = before.partition("<!DOCTYPE")
    mended = _mend_markup(feed, {f"{name};" for name in _ENTITY.findall(doctype)})
    return _as_comment(stray) + keyword + doctype + mended + _as_comment(after)


def _split_after_root(feed: str) -> tuple[str, str]:
    root = _TOKEN.match(feed)
    name = re.split(r"[\s/>]", feed, maxsplit=1)[0][1:]
    ends = [found.end() for found in re.finditer(rf"</{re.escape(name)}\s*>", feed)]
    if not ends and not (root and root[0].endswith("/>")):
        raise InputError(f"the document is cut off: it ends before </{name}>; get it again whole")
    end = ends[-1] if ends or not root else root.end()
    return feed[:end], feed[end:]


def _as_comment(stray: str) -> str:
    """Entries are left for the parser to refuse, since no query would find them in a comment."""
    if _NOT_STRAY.fullmatch(stray) or _ENTRY.search(stray):
        return stray
    return f"<!--{re.sub(r'-(?=-|$)', '- ', stray)}-->"


def _mend_markup(feed: str, entities: set[str]) -> str:
    def mend_reference(found: re.Match[str]) -> str:
        return found[0] if found["name"] in entities else _as_character_references(found)

    parts: list[str] = []
    tags: list[re.Match[str]] = []
    position = 0
    while token := _TOKEN.search(feed, position):
        skipped = feed[position : token.start()]
        is_text = skipped == "<" and _BARE_LESS_THAN.match(feed, position)
        parts.append("&lt;" if is_text else skipped)
        position = token.end()
        if closer := _CLOSERS.get(token["verbatim"]):
            end = feed.find(closer, position)
            position = len(feed) if end < 0 else end + len(closer)
            parts.append(feed[token.start() : position])
        else:
            parts.append(_AMPERSAND.sub(mend_reference, token[0]))
            if token["name"] and (not tags or ":" in token[0]):
                tags.append(token)
    mended = "".join([*parts, feed[position:]])
    if not tags or tags[0].start():
        return mended
    name_end = tags[0].end("name")
    return mended[:name_end] + _missing_declarations(tags) + mended[name_end:]


def _as_character_references(found: re.Match[str]) -> str:
    known = html5.get(found["name"]) if found["name"] else html.unescape(found[0])
    if known is None:
        return "&amp;" + found["name"]
    return "".join(f"&#{ord(character)};" for character in allowed_text(known or "\ufffd"))


def _missing_declarations(tags: list[re.Match[str]]) -> str:
    """Declares for the root, the first of the tags, each prefix that is used and that it lacks."""
    used: set[str] = set()
    declared: dict[str, str] = {}
    for tag in tags:
        attributes = dict(_ATTRIBUTE.findall(tag[0]))
        used |= {name.partition(":")[0] for name in (tag["name"], *attributes) if ":" in name}
        for name, value in attributes.items():
            if name.startswith("xmlns:"):
                declared.setdefault(name.removeprefix("xmlns:"), html.unescape(value[1:-1]))
    on_root = {name.partition("xmlns:")[2] for name, _ in _ATTRIBUTE.findall(tags[0][0])}
    known = _USUAL_NAMESPACES | declared
    return "".join(
        ' xmlns:{}="{}"'.format(
            prefix, html.escape(known.get(prefix) or f"urn:prefix:{quote(prefix)}")
        )
        for prefix in sorted(used - on_root - {"", "xml", "xmlns"})
    )
