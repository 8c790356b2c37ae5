"""Text sitemaps: one URL a line, plain or gzipped."""

import gzip
import io
import re
import zlib
from html import escape
from typing import IO, cast

from pagebase.errors import InputError
from pagebase.ingest.inputs import GZIP_START, START_BYTES, read_page

_LIST_START = re.compile(
    rb"(\xef\xbb\xbf)?(\s|#[^\r\n]*+)*+https?://[^\r\n<>]*+([\r\n]|\Z)", re.IGNORECASE
)
_URL_LINE = re.compile(r"https?://[^\x00-\x1f\ufffe\uffff]+", re.IGNORECASE)


def starts_like_text_sitemap(start: bytes) -> bool:
    return bool(_LIST_START.match(start[:START_BYTES]))


def text_sitemap(body: bytes) -> bytes | None:
    """The body, unzipped if need be, if it is a text sitemap."""
    if not body.startswith(GZIP_START):
        return body if starts_like_text_sitemap(body) else None
    try:
        with gzip.open(io.BytesIO(body)) as file:
            if not starts_like_text_sitemap(file.read(START_BYTES)):
                return None
            file.seek(0)
            return read_page(cast(IO[bytes], file))
    except (OSError, EOFError, zlib.error):
        raise InputError("it is a damaged gzip file") from None


def as_urlset(sitemap: bytes) -> bytes:
    """The XML sitemap with the same entries, so that rules pick among them in the same way."""
    # The protocol prescribes UTF-8. A stray byte is sent as it is.
    text = sitemap.decode("utf-8-sig", "surrogateescape")
    text = re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", text)
    urls = filter(_URL_LINE.fullmatch, map(str.strip, text.splitlines()))
    entries = "".join(f"<url><loc>{escape(url)}</loc></url>" for url in urls)
    return f"<urlset>{entries}</urlset>".encode()
