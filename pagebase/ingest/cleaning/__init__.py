"""Turns the bytes of a page into canonical XML, which the catalog stores and the engines read.

Canonical XML is namespace-well-formed UTF-8 with no prolog, doctype or CDATA section, and no
whitespace outside the root element. Tags are exactly `<name a="v">`, `<name a="v"/>` and
`</name>`. `<`, `>`, `&` and CR are escaped in text and attribute values, and `"`, tab and LF in
attribute values; there are no other references. Comments and processing instructions hold raw text.
"""

from dataclasses import dataclass
from typing import Literal

from pagebase.errors import InputError
from pagebase.ingest.cleaning.decoding import decode_page, refuse_binary
from pagebase.ingest.cleaning.html_input import clean_html
from pagebase.ingest.cleaning.sniffing import Reading, choose_reading
from pagebase.ingest.cleaning.xml_input import IllFormedError, clean_xml

MAX_PAGE_BYTES = 100 * 2**20


@dataclass(frozen=True)
class Cleaned:
    """`guessed_encoding` is set if nothing declared the encoding and it is not UTF-8."""

    xml: bytes
    kind: Literal["html", "xml"]
    guessed_encoding: str | None = None


def clean(
    content: bytes, *, content_type: str | None = None, encoding: str | None = None, name: str = ""
) -> Cleaned:
    """Cleans one page, or raises InputError.

    `content_type` is the HTTP header and `encoding` the user's choice, which outranks it. `name`,
    a file name or URL path, is only a hint for HTML or XML.
    """
    if len(content) > MAX_PAGE_BYTES:
        raise InputError(
            f"the page is larger than the limit of {MAX_PAGE_BYTES >> 20} MiB; "
            "split it into smaller documents"
        )
    content, read_as, is_guessed = decode_page(content, encoding, content_type, name)
    guess = read_as if is_guessed and read_as != "utf-8" else None
    refuse_binary(content)
    reading = choose_reading(content, content_type, name)
    if reading in (Reading.XML, Reading.XML_IF_WELL_FORMED):
        try:
            return Cleaned(clean_xml(content), "xml", guess)
        except IllFormedError:
            if reading is Reading.XML:
                raise
    return Cleaned(clean_html(content, is_xhtml=reading is Reading.XHTML), "html", guess)
