"""Turns the bytes of a page into canonical XML, which the catalog stores and the engines read.

Canonical XML is namespace-well-formed UTF-8 with no prolog, doctype or CDATA section, and no
whitespace outside the root element. Tags are exactly `<name a="v">`, `<name a="v"/>` and
`</name>`. `<`, `>`, `&` and CR are escaped in text and attribute values, and `"`, tab and LF in
attribute values; there are no other references. Comments and processing instructions hold raw text.
"""

import codecs
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pagebase.errors import InputError
from pagebase.ingest.cleaning.decoding import decode_page, refuse_binary
from pagebase.ingest.cleaning.html_input import clean_html
from pagebase.ingest.cleaning.sniffing import Reading, choose_reading, data_reading, root_name
from pagebase.ingest.cleaning.xml_input import IllFormedError, clean_xml

MAX_PAGE_BYTES = 100 * 2**20


@dataclass(frozen=True)
class Cleaned:
    """`guessed_encoding` is set if nothing declared the encoding and it is not UTF-8."""

    xml: bytes
    kind: Literal["html", "xml", "json", "csv", "pdf"]
    guessed_encoding: str | None = None


def clean(
    content: bytes, *, content_type: str | None = None, encoding: str | None = None, name: str = ""
) -> Cleaned:
    """Cleans one page, or raises InputError.

    `content_type` is the HTTP header and `encoding` the user's choice, which outranks it. `name`,
    a file name or URL path, is only a hint at the format.
    """
    if len(content) > MAX_PAGE_BYTES:
        raise InputError(
            f"the page is larger than the limit of {MAX_PAGE_BYTES >> 20} MiB; "
            "split it into smaller documents"
        )
    reading = data_reading(content, content_type, name)
    if reading is Reading.PDF:
        from pagebase.ingest.cleaning.pdf_input import clean_pdf

        return Cleaned(clean_pdf(content), "pdf")
    if reading:
        text, guess = _decoded(content, encoding, content_type, name, is_data=True)
        # In UTF-16, the start says nothing until it is decoded.
        if cleaned := _clean_data(text, data_reading(text, content_type, name), guess):
            return cleaned
    content, guess = _decoded(content, encoding, content_type, name, is_data=False)
    reading = choose_reading(content, content_type, name)
    if reading in (Reading.XML, Reading.XML_IF_WELL_FORMED):
        try:
            return Cleaned(clean_xml(content), "xml", guess)
        except IllFormedError:
            if reading is Reading.XML:
                raise
    return Cleaned(clean_html(content, is_xhtml=reading is Reading.XHTML), "html", guess)


def _decoded(
    content: bytes, encoding: str | None, content_type: str | None, name: str, *, is_data: bool
) -> tuple[bytes, str | None]:
    """UTF-8, and the encoding if it was a guess."""
    text, read_as, is_guessed = decode_page(content, encoding, content_type, name, is_data=is_data)
    refuse_binary(text)
    return text, read_as if is_guessed and read_as != "utf-8" else None


def _clean_data(content: bytes, reading: Reading | None, guess: str | None) -> Cleaned | None:
    """None if it only started like JSON or CSV."""
    from pagebase.ingest.cleaning.csv_input import clean_csv, is_table
    from pagebase.ingest.cleaning.json_input import clean_json
    from pagebase.json_trees.values import MalformedJsonError

    content = content.removeprefix(codecs.BOM_UTF8)
    if reading is Reading.CSV and root_name(content) == b"html":
        raise InputError("it is labelled as CSV but holds HTML, perhaps an error page")
    if reading is Reading.CSV or (reading is Reading.CSV_IF_TABLE and is_table(content)):
        return Cleaned(clean_csv(content), "csv", guess)
    if reading not in (None, Reading.CSV_IF_TABLE):
        with suppress(*[MalformedJsonError] if reading is Reading.JSON_IF_WELL_FORMED else []):
            xml = clean_json(content, is_lines=reading is Reading.JSON_LINES)
            return Cleaned(xml, "json", guess)
    return None
