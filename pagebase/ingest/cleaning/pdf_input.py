"""A PDF's text to canonical XML: `html` with a `section` for each page."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import pairwise
from statistics import median_low
from threading import Lock
from typing import Any

from pagebase.errors import InputError, UsageError
from pagebase.extras import needs_extra
from pagebase.json_trees.to_tree import MAX_TREE_CHARACTERS, attribute_xml, text_xml, too_large

# PDFium's marks for a hyphen that breaks a word. It puts no line break after them.
_HYPHENS = "\x02\ufffe"
_LINE = re.compile(f"[^\r\n{_HYPHENS}]+[{_HYPHENS}]?")
_LIST_ITEM = re.compile(r"[•◦▪‣]|\d{1,2}[.)]\s")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_PDFIUM = Lock()  # It may be used by one thread at a time.


@dataclass
class _Line:
    """`baseline` counts upwards. `links` has the start, end and address of each."""

    text: str
    left: float
    right: float
    baseline: float
    height: float
    links: list[tuple[int, int, str]] = field(default_factory=list)


def reads_pdf() -> bool:
    return find_spec("pypdfium2") is not None


def clean_pdf(content: bytes) -> bytes:
    try:
        with needs_extra("pdf", "reading a PDF"):
            import pypdfium2
    except UsageError as error:
        raise InputError(str(error)) from None
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            title = text_xml(document.get_metadata_value("Title").strip())
            sections, size = [], 0
            for number in range(len(document)):
                with closing(document[number]) as page:
                    sections.append(f'<section id="page-{number + 1}">{_page_xml(page)}</section>')
                if (size := size + len(sections[-1])) > MAX_TREE_CHARACTERS:
                    raise too_large()
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        if "password" in str(error).lower():
            raise InputError("the PDF needs a password: save a copy without one") from None
        raise InputError("the PDF is damaged or cut off") from None
    head = f"<head><title>{title}</title></head>" if title else "<head/>"
    return f"<html>{head}<body>{''.join(sections)}</body></html>".encode()


def _page_xml(page: Any) -> str:
    text = page.get_textpage()
    lines = list(_lines(text))
    unplaced = [
        f'<a href="{attribute_xml(address)}"/>'
        for address, box in _links(page)
        if not _place_link(lines, address, box, text.get_text_bounded(*box))
    ]
    paragraphs = ("".join(map(_line_xml, it)).rstrip() for it in _paragraphs(lines))
    return "".join([*(f"<p>{it}</p>" for it in paragraphs), *unplaced])


def _lines(page_text: Any) -> Iterator[_Line]:
    from pypdfium2 import raw

    text = page_text.get_text_range(errors="replace")
    place = units = 0

    def box_at(position: int) -> tuple[float, ...]:
        nonlocal place, units
        units += len(text[place:position].encode("utf-16-le")) // 2
        place = position
        index = raw.FPDFText_GetCharIndexFromTextIndex(page_text, units)
        return tuple(page_text.get_charbox(max(index, 0), loose=True))

    for found in _LINE.finditer(text):
        if words := found[0].strip():
            start = found.start() + found[0].index(words)
            left, bottom, _, top = box_at(start)
            yield _Line(words, left, box_at(start + len(words) - 1)[2], bottom, top - bottom)


def _paragraphs(lines: list[_Line]) -> Iterator[list[_Line]]:
    steps = [a.baseline - b.baseline for a, b in pairwise(lines)]
    usual = median_low(
        [step for step, it in zip(steps, lines, strict=False) if 0.8 < step / (it.height or 1) < 2]
        or [0]
    )
    paragraph: list[_Line] = []
    for line in lines:
        if paragraph and _starts_paragraph(paragraph[-1], line, usual):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def _starts_paragraph(before: _Line, line: _Line, usual_step: float) -> bool:
    step, height = before.baseline - line.baseline, min(before.height, line.height)
    if before.text[-1] in _HYPHENS or abs(step) < height / 2:
        return False
    if step < 0 or step > max(1.2 * usual_step, 1.3 * height) or _LIST_ITEM.match(line.text):
        return True
    first_word = (line.right - line.left) * len(line.text.partition(" ")[0]) / len(line.text)
    ends_early = before.right + first_word + height < line.right
    is_indented = line.left > before.left + height / 2
    ends_sentence = before.text[-1] in ".!?:。"
    is_other_size = max(before.height, line.height) > 1.3 * height
    return ends_early or (ends_sentence and is_indented) or is_other_size


def _links(page: Any) -> Iterator[tuple[str, tuple[float, float, float, float]]]:
    """Those that lead out of the document, each with its left, bottom, right and top."""
    from pypdfium2 import raw

    position, link, box = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        action = raw.FPDFLink_GetAction(link)
        if (size := raw.FPDFAction_GetURIPath(page.pdf, action, None, 0)) > 1:
            address = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(page.pdf, action, address, size)
            raw.FPDFLink_GetAnnotRect(link, box)
            bottom, top = sorted((box.bottom, box.top))
            yield address.value.decode(errors="replace"), (box.left, bottom, box.right, top)


def _place_link(lines: list[_Line], address: str, box: tuple[float, ...], covered: str) -> bool:
    """Marks the covered words in their line, if they are found."""
    left, bottom, _, top = box
    words = next(iter(_LINE.findall(covered)), "").strip().rstrip(_HYPHENS)
    for line in lines if words else ():
        if not bottom <= line.baseline + line.height / 2 <= top:
            continue
        free = [
            it.span()
            for it in re.finditer(re.escape(words), line.text)
            if all(it.end() <= start or end <= it.start() for start, end, _ in line.links)
        ]
        if free:
            expected = len(line.text) * (left - line.left) / (line.right - line.left or 1)
            line.links.append((*min((abs(it[0] - expected), it) for it in free)[1], address))
            return True
    return False


def _line_xml(line: _Line) -> str:
    def words(start: int, end: int | None) -> str:
        return text_xml(line.text[start:end].rstrip(_HYPHENS).translate(_LIGATURES))

    parts: list[str] = []
    done = 0
    for start, end, address in sorted(line.links):
        parts += words(done, start), f'<a href="{attribute_xml(address)}">{words(start, end)}</a>'
        done = end
    return "".join([*parts, words(done, None), "" if line.text[-1] in _HYPHENS else " "])
