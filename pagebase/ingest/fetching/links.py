"""Web addresses as a browser reads them. All but `resolve` take normalised URLs."""

import re
from collections.abc import Callable, Sequence
from fnmatch import translate
from urllib.parse import quote, unquote_plus

import ada_url

from pagebase.urls import is_web_url, normalise

_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_UNRESERVED = re.compile(r"[\w.~|'-]", re.ASCII)
_QUERY = re.compile(r"([^?#]*\?)([^#]*)(.*)", re.DOTALL)
_LOGS_OUT = re.compile(r"[/?&=_.-](log|sign)[_-]?(out|off)(\.\w+)?/?([?&=;]|\Z)", re.IGNORECASE)
_ASCII = "".join(map(chr, range(32, 127)))
_IN_QUERY = _ASCII.replace("#", "") + "\t\n\r"

# What a refresh says, as HTML reads it, in the syntax that Python and XQuery share. The address
# is in one of the groups 3 to 5.
REFRESH = (
    r"^\s*([0-9.]+\s*[\s;,]\s*(?:url\s*=\s*)?|;?\s*url\s*=\s*)"
    r"""('([^']*).*|"([^"]*).*|(.*))$"""
)


def resolve(reference: str, base: str) -> str | None:
    """The normalised URL that a link leads to, if that is http or https."""
    try:
        url = ada_url.join_url(base, reference).partition("#")[0]
    except ValueError:
        return None
    if not is_web_url(url):
        return None
    return normalise(url) if "@" in url else url


def with_encoded_query(reference: str, codec: Callable[[], str]) -> str:
    """A browser writes a link's query in the page's encoding, and the rest in UTF-8.

    `codec` names Python's encoder for that, and is called only where it matters.
    """
    parts = None if reference.isascii() else _QUERY.match(reference)
    if parts is None or parts[2].isascii():
        return reference
    query = encode_text(parts[2], codec(), "%26%23{}%3B")
    return parts[1] + quote(query, _IN_QUERY) + parts[3]


def encode_text(text: str, codec: str, reference: str) -> bytes:
    """A character that browsers do not write in this encoding has its number in `reference`."""

    def written(found: re.Match[str]) -> str:
        code = found[0].encode(codec, "ignore")
        # Browsers only read these extensions: Hong Kong's to Big5, and JIS X 0212.
        is_extension = code < b"\xa1" if codec == "big5hkscs" else codec == "euc_jp" and code[2:]
        return found[0] if code and not is_extension else reference.format(ord(found[0]))

    return re.sub(r"[^\0-\x7f]", written, text).encode(codec)


def refresh_target(header: str, page: str) -> str | None:
    """Where a `Refresh` header leads, if that is another page."""
    found = re.match(REFRESH, header, re.IGNORECASE | re.DOTALL)
    url = found and resolve_header(found[3] or found[4] or found[5] or "", page)
    return url if url and url != page else None


def resolve_header(reference: str, base: str) -> str | None:
    """Headers are read as Latin-1, so this keeps the bytes that the server sent."""
    return resolve(quote(reference, _ASCII, encoding="latin-1"), base)


def logs_out(url: str) -> bool:
    return bool(_LOGS_OUT.search(url))


def folder_of(url: str) -> str:
    return url.partition("?")[0].rpartition("/")[0] + "/"


def key_of(url: str) -> str:
    """The same for spellings that a server cannot tell apart, such as `%7e` and `~`."""
    return _ESCAPE.sub(_plainest, url).removesuffix("?")


def _plainest(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if _UNRESERVED.match(character) else escape[0].upper()


class ParameterFilter:
    """Takes parameters out of URLs by name. A name may have `*`, and its case does not matter."""

    def __init__(self, names: Sequence[str]) -> None:
        self._dropped = re.compile("|".join(map(translate, names)), re.IGNORECASE).match

    def __call__(self, url: str) -> str:
        address, _, query = url.partition("?")
        if ";" in address:
            # Java servers put the session there.
            address = ";".join([*address.split(";")[:1], *self._kept(address.split(";")[1:])])
        query = "&".join(self._kept(query.split("&"))) if query else ""
        return f"{address}?{query}" if query else address

    def _kept(self, parameters: list[str]) -> list[str]:
        return [it for it in parameters if not self._dropped(unquote_plus(it.partition("=")[0]))]
