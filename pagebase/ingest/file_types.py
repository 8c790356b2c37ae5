"""What type a file is, and how large a picture."""

import io
import re
import warnings
from contextlib import suppress
from functools import cache

from pagebase.ingest.cleaning.sniffing import media_type, root_name

CSS, PDF, SVG = "text/css", "application/pdf", "image/svg+xml"

_UNKNOWN = "application/octet-stream"
_VAGUE = re.compile(r"|text/plain|.*/(octet-stream|(x-|force-)?download|unknown)")
_ASSET = re.compile(r"text/css|image/.*|.*font.*")
_SIGNATURES = {
    PDF: rb"\s*%PDF-",
    "font/woff": rb"wOFF",
    "font/woff2": rb"wOF2",
    "font/otf": rb"OTTO",
    "font/ttf": rb"\0\x01\0\0\0[\x01-\x40]",
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
    "image/bmp": rb"BM....\0\0\0\0",
    "image/tiff": rb"II\*\0|MM\0\*",
    "image/x-icon": rb"\0\0\x01\0[\x01-\x40]\0",
}
_READERS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF", "ICO")
_OFFICE = "application/vnd.openxmlformats-officedocument"
# Python's own table lacks these. The system's would make types differ from machine to machine.
_BY_EXTENSION = {
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    "pptx": f"{_OFFICE}.presentationml.presentation",
    "odt": "application/vnd.oasis.opendocument.text",
    "ods": "application/vnd.oasis.opendocument.spreadsheet",
    "epub": "application/epub+zip",
    "eot": "application/vnd.ms-fontobject",
    "gz": "application/gzip",
    "tgz": "application/gzip",
    **{name: f"font/{name}" for name in ("woff", "woff2", "ttf", "otf")},
    "webp": "image/webp",
}
_STYLE_START = re.compile(
    rb"""(?>\s|/\*.*?\*/)*+
    (?: @(font-face|import|charset|media|layer|keyframes)\b
      | [.#:*a-z][^{}();=]*+\{\s*+[\w-]++\s*+:[^{}]+[;}] )""",
    re.DOTALL | re.VERBOSE,
)
_PROGRAM = re.compile(r"\.(pl|py|sh|tcl|dll|exe)\?")
_PIXELS = re.compile(r"\s*(\d{1,9}(?:\.\d+)?)\s*(px|pt|pc|in|cm|mm|)\s*")
_PIXELS_PER = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_ORIENTATION, _TURNED = 0x0112, (5, 6, 7, 8)


def is_asset_type(content_type: str | None) -> bool:
    """Whether it is a style sheet, a picture or a font."""
    return bool(_ASSET.fullmatch(media_type(content_type)))


def is_script_type(content_type: str | None) -> bool:
    return media_type(content_type).endswith(("javascript", "ecmascript"))


def is_html(content_type: str | None, start: bytes) -> bool:
    return media_type(content_type).endswith(("html", "xhtml+xml")) or root_name(start) == b"html"


def type_by_signature(start: bytes) -> str | None:
    return next((it for it, mark in _SIGNATURES.items() if re.match(mark, start, re.DOTALL)), None)


def type_by_name(url: str) -> str | None:
    # A mirror keeps the query in the name, and Chrome adds a word, `.download`, to a script's.
    name = re.split(r"\?|%3F", url)[0].rpartition("/")[2].lower()
    name = re.sub(r"(?<=\.js)(\(\d+\))?\.[^.]{4,}\Z|(?<=\.js)\.[^\0-\x7f]+\Z", "", name)
    extension = name.rpartition(".")[2] if "." in name else ""
    return _BY_EXTENSION.get(extension) or _python_types().get(f".{extension}")


def is_named_as_file(url: str) -> bool:
    """Whether its extension is that of a type other than HTML."""
    named = type_by_name(url.split("/", 3)[-1]) if not _PROGRAM.search(url) else None
    return named is not None and not is_html(named, b"")


def type_of(start: bytes, declared: str | None, url: str, *, is_style: bool = False) -> str:
    """The declared type, unless that says nothing or a file's signature says otherwise."""
    declared = " ".join((declared or "").split())
    is_vague = _VAGUE.fullmatch(media_type(declared))
    if signed := type_by_signature(start):
        if is_vague or declared.lower().startswith(("text/html", "image/")):
            return signed
    if not is_vague:
        return declared
    if is_style:
        return CSS
    if root_name(start) == b"svg":
        return SVG
    named = type_by_name(url)
    if named and named != media_type(declared):
        return named
    return CSS if not named and _STYLE_START.match(start) else declared or _UNKNOWN


def dimensions(start: bytes, content_type: str) -> tuple[int, int] | tuple[None, None]:
    """A picture's width and height in pixels, as a browser shows it."""
    if media_type(content_type) == SVG:
        return _svg_dimensions(start)
    from PIL import Image

    Image.init()
    for factory, accepts in (Image.OPEN[name] for name in _READERS if name in Image.OPEN):
        # Not Image.open, which refuses to describe a very large picture.
        if accepts and accepts(start[:16]) is True:
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                picture = factory(io.BytesIO(start), "")
                width, height = picture.size
                is_turned = (
                    "exif" in picture.info and picture.getexif().get(_ORIENTATION) in _TURNED
                )
                return (height, width) if is_turned else (width, height)
    return None, None


def _svg_dimensions(start: bytes) -> tuple[int, int] | tuple[None, None]:
    from lxml import etree

    with suppress(etree.XMLSyntaxError, StopIteration, ValueError, ArithmeticError):
        _, root = next(etree.iterparse(io.BytesIO(start), ("start",), resolve_entities=False))
        sizes = (_PIXELS.fullmatch(root.get(name, "")) for name in ("width", "height"))
        width, height = (it and float(it[1]) * _PIXELS_PER[it[2]] for it in sizes)
        if not (width and height):
            _, _, across, down = map(float, root.get("viewBox", "").replace(",", " ").split())
            scale = width / across if width else height / down if height else 1
            width, height = across * scale, down * scale
        if 0 < width < 1e9 and 0 < height < 1e9:
            return round(width), round(height)
    return None, None


@cache
def _python_types() -> dict[str, str]:
    import mimetypes

    return mimetypes.MimeTypes().types_map[True]
