"""XHTML: writing a stored page so that XML and HTML parsers agree on it, and reading it as HTML."""

import codecs
import html
import re

NAMESPACES = {
    "html": "http://www.w3.org/1999/xhtml",
    "svg": "http://www.w3.org/2000/svg",
    "math": "http://www.w3.org/1998/Math/MathML",
}
XLINK = "http://www.w3.org/1999/xlink"

_VOID = b"""
    area base basefont bgsound br col embed frame hr img input keygen link meta param source track
    wbr
""".split()
_RAW_TEXT = (b"script", b"style", b"xmp", b"iframe", b"noembed", b"noframes")
# The foreign elements whose children are HTML again.
_HOLDS_HTML = {
    "svg": (b"foreignObject", b"desc", b"title"),
    "math": (b"mi", b"mo", b"mn", b"ms", b"mtext"),
}
_HTML_ANNOTATION = re.compile(rb' encoding="(?:text/html|application/xhtml\+xml)"', re.IGNORECASE)
_CANONICAL_TOKEN = re.compile(
    rb"<!--.*?-->|<\?.*?\?>|<(?P<end>/?)(?P<name>[^ />]+)(?P<rest>[^>]*)>(?P<text>[^<]*)", re.DOTALL
)
_DECLARED_CHARSET = re.compile(rb"<meta [^<>]*charset\s*=\W*+(?!utf-?8)", re.IGNORECASE)
_XML_SYNTAX = re.compile(
    rb"""<!--.*?(?:-->|\Z) | <!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)
    | <(?P<raw>script|style)(?:\s[^<>]*+)?(?<!/)>.*?(?:</(?P=raw)|\Z)
    | <(?P<name>[a-zA-Z][^\s/<>"']*+)(?P<rest>(?:[^<>"'/]|"[^<"]*+"|'[^<']*+')*+)/>""",
    re.VERBOSE | re.DOTALL,
)


def to_xhtml(xml: bytes) -> bytes:
    """The canonical XML of an HTML page, with its namespaces and the end tags that HTML needs."""
    writer = _Writer()
    body = _CANONICAL_TOKEN.sub(writer.write, xml)
    # The bytes are UTF-8 now, and only a byte-order mark outranks what the page declares.
    mark = codecs.BOM_UTF8 if not xml.isascii() and _DECLARED_CHARSET.search(xml) else b""
    return mark + (b"" if writer.needs_quirks_mode else b"<!DOCTYPE html>\n") + body


class _Writer:
    def __init__(self) -> None:
        # For each open element: its language, and that of its children.
        self._open = [("", "html")]
        self._open_paragraphs = 0
        self.needs_quirks_mode = False

    def write(self, token: re.Match[bytes]) -> bytes:
        name, rest, text = token["name"], token["rest"], token["text"]
        if name is None:
            return token[0]
        if token["end"]:
            self._open.pop()
            self._open_paragraphs -= name == b"p"
            return token[0]
        outer, language = self._open[-1]
        if name in (b"svg", b"math") and (language == "html" or name == b"svg" != outer.encode()):
            language = name.decode()
        declaration = f' xmlns="{NAMESPACES[language]}"' if language != outer else ""
        start = b"<" + name + declaration.encode()
        # After a doctype, an HTML parser would close the paragraph at the table.
        self.needs_quirks_mode |= name == b"table" and self._open_paragraphs > 0
        if rest.endswith(b"/"):
            if language == "html" and name not in _VOID:
                return b"%s%s></%s>%s" % (start, rest[:-1], name, text)
        else:
            self._open.append((language, _language_inside(language, name, rest)))
            self._open_paragraphs += name == b"p"
            if language == "html" and name in _RAW_TEXT:
                text = text.replace(b"&gt;", b">").replace(b"]]>", b"]]&gt;")
        return b"%s%s>%s" % (start, rest, text)


def _language_inside(language: str, name: bytes, attributes: bytes) -> str:
    is_html_annotation = name == b"annotation-xml" and _HTML_ANNOTATION.search(attributes)
    return "html" if is_html_annotation or name in _HOLDS_HTML.get(language, ()) else language


def in_html_syntax(xhtml: bytes) -> bytes:
    """To an HTML parser, `<script/>` holds the rest of the page and CDATA is a comment."""

    def rewrite(found: re.Match[bytes]) -> bytes:
        if found["text"] is not None:
            return html.escape(found["text"].decode(errors="replace"), quote=False).encode()
        name = found["name"]
        if name is None or name.lower() in _VOID:
            return found[0]
        return b"<%s%s></%s>" % (name, found["rest"], name)

    return _XML_SYNTAX.sub(rewrite, xhtml)
