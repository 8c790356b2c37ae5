"""Encoding labels and their precedence, and telling text from binary data."""

import codecs
import re
from typing import NamedTuple

from pagebase.errors import InputError
from pagebase.text_files import detect_encoding

# UTF-32 first: its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_UNMARKED_UTF16 = re.compile(rb"(<\0)[^\0]\0|\0<\0[^\0]")
_CHARSET = re.compile(r""";\s*charset\s*=\s*["']?([^\s;,"']+)""", re.IGNORECASE)
XML_DECLARATION = re.compile(rb"\s*<\?xml\s[^>]*\?>")
_DECLARED_ENCODING = re.compile(rb"""\sencoding\s*=\s*["']([\w.:-]*)["']""")
_LABEL = re.compile(r"[\w.:-]{1,40}", re.ASCII)
_NOT_CHARACTER_SETS = {"idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}
_FORM_ENCODERS = {
    "big5": "big5hkscs",
    "euc-kr": "cp949",
    "shift_jis": "cp932",
    "utf-16be": "utf-8",
    "utf-16le": "utf-8",
    "windows-874": "cp874",
}

_TELLING_UTF8_BYTES = 16
_SAMPLE_BYTES = 4096
_TEXT_BYTES = b"\t\n\x0b\x0c\r\x1b" + bytes(range(32, 256))
_DOCUMENT_START = re.compile(rb"\s*<(?:\?xml|!doctype|html)", re.IGNORECASE)


class Decoded(NamedTuple):
    utf8: bytes
    encoding: str


def decode_page(content: bytes, chosen: str | None, content_type: str | None) -> Decoded:
    import turbohtml

    content, is_utf8 = settle_encoding(content, chosen, content_type)
    name = "utf-8" if is_utf8 else turbohtml.parse(content, detect_encoding=True).encoding
    return Decoded(recode(content, f"whatwg-{name}"), str(name).lower())


def stream_codec(start: bytes, chosen: str | None) -> str:
    """The decoder for an XML file that is read in pieces, from its first piece."""
    codec = marked_codec(start) or (chosen and any_codec(chosen)) or declared_xml_codec(start)
    return codec or detect_encoding(start)


def settle_encoding(
    content: bytes, chosen: str | None, content_type: str | None
) -> tuple[bytes, bool]:
    """The content in UTF-8 and True if something outranks what it declares; else itself and False.

    A byte-order mark comes first, then the user's choice, then the HTTP charset, and then
    content that can only be UTF-8.
    """
    codec = None
    if chosen is not None:
        codec = any_codec(chosen)
        if codec is None:
            raise InputError(
                f"unknown encoding {chosen!r}; use a label such as utf-8, windows-1252 or gbk"
            )
    elif charset := _CHARSET.search(content_type or ""):
        codec = web_codec(charset[1])
    codec = _bom_codec(content) or codec or marked_codec(content)
    return (recode(content, codec), True) if codec else (content, _is_plainly_utf8(content))


def _is_plainly_utf8(content: bytes) -> bool:
    """A page that was saved again in UTF-8 keeps its old label. No other text passes for UTF-8."""
    try:
        return len(content) - len(content.decode()) >= _TELLING_UTF8_BYTES
    except UnicodeDecodeError:
        return False


def marked_codec(content: bytes) -> str | None:
    """The encoding that the first bytes give away."""
    if start := _UNMARKED_UTF16.match(content):
        return "utf-16-le" if start[1] else "utf-16-be"
    return _bom_codec(content)


def _bom_codec(content: bytes) -> str | None:
    return next((name for mark, name in _BYTE_ORDER_MARKS if content.startswith(mark)), None)


def form_encoding(page: bytes, chosen: str | None, content_type: str | None) -> str:
    """Python's encoder for what a form on this page sends: the page's own encoding, as a rule."""
    import turbohtml

    charset = _CHARSET.search(content_type or "")
    labels = (label for label in (chosen, charset and charset[1]) if label and web_codec(label))
    document = turbohtml.parse(page, encoding=next(labels, None), detect_encoding=True)
    name = (document.encoding or "utf-8").lower()
    try:
        return codecs.lookup(_FORM_ENCODERS.get(name, name)).name
    except LookupError:
        return "utf-8"


def declared_xml_codec(content: bytes) -> str | None:
    declaration = XML_DECLARATION.match(content)
    if not declaration or not (label := _DECLARED_ENCODING.search(declaration[0])):
        return None
    codec = any_codec(label[1].decode())
    # A file that says UTF-16 in single bytes was saved again in another encoding.
    return codec if codec and b"<?xml ".decode(codec, "replace") == "<?xml " else None


def recode(content: bytes, codec: str) -> bytes:
    return content.decode(codec, "replace").encode("utf-8", "replace")


def web_codec(label: str) -> str | None:
    """The decoder that a browser uses for this label, which is often wider than Python's."""
    import turbohtml.detect  # noqa: F401  (registers the whatwg-* codecs)

    codec = f"whatwg-{label.strip().lower()}"
    try:
        # Browsers turn a few old encodings into one U+FFFD, which would lose the whole page.
        usable = _LABEL.fullmatch(label.strip()) and b"a\0".decode(codec) != "\ufffd"
    except LookupError:
        return None
    return codec if usable else None


def any_codec(label: str) -> str | None:
    """The browser's decoder for this label, or Python's where browsers have none."""
    if codec := web_codec(label):
        return codec
    try:
        codec = codecs.lookup(label).name
        b"text".decode(codec, "replace")  # Raises for codecs such as hex and zlib.
    except (LookupError, ValueError):
        return None
    return None if codec in _NOT_CHARACTER_SETS else codec


def refuse_binary(content: bytes) -> None:
    """The HTML parser accepts any bytes, so images and archives have to be told apart here."""
    sample = content[:_SAMPLE_BYTES]
    controls = len(sample.translate(None, _TEXT_BYTES))
    # A tenth of random bytes are control characters; text has next to none.
    looks_binary = controls >= max(4, len(sample) // 32) or sample.startswith(b"%PDF-")
    if looks_binary and not _DOCUMENT_START.match(sample):
        raise InputError(
            "this is binary data, not HTML or XML; unpack it if it is compressed, "
            "or give --encoding if it is UTF-16 without a byte-order mark"
        )
