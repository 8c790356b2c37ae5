"""Encoding labels and their precedence, and telling text from binary data."""

import codecs
import re
from typing import NamedTuple

from pagebase.errors import InputError
from pagebase.ingest.cleaning.feeds import feed_start
from pagebase.ingest.cleaning.sniffing import XML_DECLARATION, Reading, choose_reading
from pagebase.text_files import detect_encoding, marked_encoding

_CHARSET = re.compile(r""";\s*charset\s*=\s*["']?([^\s;,"']+)""", re.IGNORECASE)
_META_CHARSET = re.compile(rb"<(?i:meta[\s/][^<]*?charset)")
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

_PARSER_DEFAULTS = ("utf-8", "windows-1252")
_ASCII = bytes(range(128))
# A word or two in another encoding can be valid UTF-8 by chance.
_BYTES_TO_OVERRULE_A_LABEL = 24
_SAMPLE_BYTES = 4096
_TEXT_BYTES = b"\t\n\x0b\x0c\r\x1b" + bytes(range(32, 256))
_DOCUMENT_START = re.compile(rb"\s*<(?:\?xml|!doctype|html)", re.IGNORECASE)


class Decoded(NamedTuple):
    """`utf8` may hold invalid bytes. `encoding` is a label that `any_codec` knows."""

    utf8: bytes
    encoding: str
    is_guessed: bool


def decode_page(
    content: bytes,
    chosen: str | None,
    content_type: str | None,
    name: str = "",
    *,
    is_data: bool = False,
) -> Decoded:
    """A page's bytes in UTF-8. The arguments are those of `clean`."""
    encoding, is_guessed = page_encoding(content, chosen, content_type, name, is_data=is_data)
    if encoding == "utf-8":
        return Decoded(content, encoding, is_guessed)
    codec = any_codec(encoding)
    if codec is None:
        raise InputError(
            "the page declares an encoding that browsers refuse; name it with --encoding"
        )
    return Decoded(content.decode(codec, "replace").encode(errors="replace"), encoding, is_guessed)


def form_encoding(page: bytes, chosen: str | None, content_type: str | None) -> str:
    """Python's encoder for what this page's forms and links send: its own encoding, as a rule."""
    usable = chosen if chosen and web_codec(chosen) else None
    encoding, is_guessed = page_encoding(page, usable, content_type, "")
    if is_guessed and encoding == "utf-8" and page.isascii():
        return "cp1252"  # The default of browsers.
    if not encoding.startswith("utf-") and web_codec(encoding):
        import turbohtml

        encoding = (turbohtml.parse(b"", encoding=encoding).encoding or "").lower()
    try:
        encoder = codecs.lookup(_FORM_ENCODERS.get(encoding, encoding)).name
    except LookupError:
        return "utf-8"
    return "utf-8" if encoder.startswith("utf-") else encoder


def page_encoding(
    content: bytes,
    chosen: str | None,
    content_type: str | None,
    name: str,
    *,
    is_data: bool = False,
) -> tuple[str, bool]:
    """The encoding's label, and whether it is a guess. `is_data` is for JSON and CSV."""
    if chosen is not None and any_codec(chosen) is None:
        raise InputError(
            f"unknown encoding {chosen!r}; use a label such as utf-8, windows-1252 or gbk"
        )
    if given := marked_encoding(content) or chosen or _http_charset(content_type):
        return given.strip().lower(), False
    if is_data:
        return detect_encoding(content, is_data=True) or "utf-8", True
    declared = _declared_encoding(content, choose_reading(content, content_type, name))
    if declared is None:
        return detect_encoding(content) or "utf-8", True
    # A page that was saved again in UTF-8 keeps its old label.
    if declared != "utf-8" and len(content.translate(None, _ASCII)) >= _BYTES_TO_OVERRULE_A_LABEL:
        if detect_encoding(content) == "utf-8":
            return "utf-8", True
    return declared, False


def _http_charset(content_type: str | None) -> str | None:
    charset = _CHARSET.search(content_type or "")
    return charset[1] if charset and web_codec(charset[1]) else None


def _declared_encoding(content: bytes, reading: Reading) -> str | None:
    if reading is Reading.HTML:
        return _meta_charset(content) or _xml_encoding(content)
    in_declaration = _xml_encoding(content)
    return in_declaration if reading is Reading.XML else in_declaration or _meta_charset(content)


def _meta_charset(content: bytes) -> str | None:
    """Only the parser knows which `meta` counts. As a rule it is the first."""
    import turbohtml

    if not (first := _META_CHARSET.search(content)):
        return None
    document = turbohtml.parse(content[: content.find(b">", first.end()) + 1], positions=False)
    if document.encoding_confidence != "certain":
        document = turbohtml.parse(content, positions=False)
    label = (document.encoding or "").lower()
    # A `meta` in a script counts too, though never as certain.
    is_declared = document.encoding_confidence == "certain" or label not in _PARSER_DEFAULTS
    return label if is_declared else None


def _xml_encoding(content: bytes) -> str | None:
    after_stray_output = max(0, content.find(b"<?xml", 0, feed_start(content) or 0))
    declaration = XML_DECLARATION.match(content, after_stray_output)
    if not declaration or not (found := _DECLARED_ENCODING.search(declaration[0])):
        return None
    label = found[1].decode().lower()
    codec = any_codec(label)
    # A file that says UTF-16 in single bytes was saved again in another encoding.
    return label if codec and b"<?xml ".decode(codec, "replace") == "<?xml " else None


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
    looks_binary = controls >= max(4, len(sample) // 32)
    if looks_binary and not _DOCUMENT_START.match(sample):
        raise InputError(
            "this is binary data, not a page; unpack it if it is compressed, "
            "or give --encoding if it is UTF-16 without a byte-order mark"
        )
