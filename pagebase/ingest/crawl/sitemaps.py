"""Text sitemaps: one URL a line, plain or gzipped."""

import re
from html import escape

from pagebase.ingest.inputs import START_BYTES

_LIST_START = re.compile(
    rb"(\xef\xbb\xbf)?(\s|#[^\r\n]*+)*+https?://[^\r\n<>]*+([\r\n]|\Z)", re.IGNORECASE
)
_URL_LINE = re.compile(r"https?://[^\x00-\x1f\ufffe\uffff]+", re.IGNORECASE)


def starts_like_text_sitemap(start: bytes) -> bool:
    return bool(_LIST_START.match(start[:START_BYTES]))


def as_urlset(sitemap: bytes) -> bytes:
    """The XML sitemap with the same entries, so that rules pick among them in the same way."""
    # The protocol prescribes UTF-8. A stray byte is sent as it is.
    text = sitemap.decode("utf-8-sig", "surrogateescape")
    text = re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", text)
    urls = filter(_URL_LINE.fullmatch, map(str.strip, text.splitlines()))
    entries = "".join(f"<url><loc>{escape(url)}</loc></url>" for url in urls)
    return f"<urlset>{entries}</urlset>".encode()
