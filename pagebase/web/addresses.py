"""Web addresses as people type them."""

import re

from pagebase.errors import PagebaseError
from pagebase.urls import is_web_url, normalise, without_credentials
from pagebase.web.wording import FieldError

_WITHOUT_SCHEME = re.compile(
    r"(?://)?(?P<rest>(?:[^/@\s]+@)?"
    r"(?:(?P<local>localhost|\d+(?:\.\d+){3}|\[[\da-f:]+\])|[\w-]+(?:\.[\w-]+)+\.?|[\w-]+(?=:\d))"
    r"(?::(?P<port>\d+))?(?:[/?#].*)?)",
    re.IGNORECASE,
)


def with_scheme(typed: str) -> str:
    """https, unless it names a machine by number or gives a port: such servers seldom have TLS."""
    parts = _WITHOUT_SCHEME.fullmatch(typed)
    if not parts:
        return typed
    is_plain = (parts["local"] or parts["port"]) and parts["port"] not in ("443", "8443")
    return f"{'http' if is_plain else 'https'}://{parts['rest']}"


def web_addresses(typed: list[str]) -> list[str]:
    """`add` would take anything else for a path on the server."""
    urls = [with_scheme(it.strip()) for it in typed]
    if not urls:
        raise FieldError("urls", "give an address, such as example.org/news")
    for url in urls:
        shown = repr(without_credentials(url))
        if not is_web_url(url):
            raise FieldError("urls", f"{shown} is not a web address; for a file, use Upload")
        if re.search(r"[\t\r\n]|\shttps?://", url, re.IGNORECASE):
            raise FieldError("urls", f"{shown} holds several addresses; give one on each line")
        _require_valid("urls", url)
    return urls


def base_address(typed: str) -> str:
    url = with_scheme(typed.strip())
    if not url.endswith("://"):  # A scheme alone is for an archive whose folders are hosts.
        _require_valid("base_url", url)
    return url


def _require_valid(field: str, url: str) -> None:
    try:
        normalise(url)
    except PagebaseError as error:
        raise FieldError(field, str(error)) from None
