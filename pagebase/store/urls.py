"""One spelling for each page's URL."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes, urlsplit

from pagebase.errors import UsageError

_DEFAULT_PORTS = {"http": 80, "https": 443}
# What a browser leaves alone in a path, so that a link and the page it leads to compare equal.
_PATH_MARKS = "/!$&'()*+,;=:@[]"
_ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})?")
_SCHEME = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]+:")
_CREDENTIALS = re.compile(r"(?<=//)[^/]*@")


def normalise(url: str) -> str:
    """The URL as RFC 3986 normalises it, without credentials and without its fragment."""
    if not _SCHEME.match(url):
        raise UsageError(f"{url!r} is not an absolute URL: start it with a scheme such as https://")
    try:
        parts = urlsplit(url.strip())
        host = _host(parts.hostname or "")
        if parts.port not in (None, _DEFAULT_PORTS.get(parts.scheme)):
            host += f":{parts.port}"
        if parts.scheme in _DEFAULT_PORTS and not parts.hostname:
            raise ValueError("it has no host")
        path, query = _escape(parts.path, _PATH_MARKS), _escape(parts.query, _PATH_MARKS + "?")
    except ValueError as error:
        raise UsageError(f"{without_credentials(url)!r} is not a valid URL: {error}") from None
    if parts.scheme == "file":
        host = "" if host == "localhost" else host
        path = quote(unquote_to_bytes(path), safe=_PATH_MARKS)
    if host or parts.scheme == "file":
        path = f"//{host}{_without_dot_segments(path)}"
    return f"{parts.scheme}:{path}?{query}" if query else f"{parts.scheme}:{path}"


def without_credentials(url: str) -> str:
    """For messages, which may have to show a URL that cannot be parsed."""
    return _CREDENTIALS.sub("", url, count=1)


def path_to_url(path: str) -> str:
    """A file's path as the path of a URL. Names that are not UTF-8 keep their bytes."""
    return quote(os.fsencode(path), safe=_PATH_MARKS)


def file_url(path: Path) -> str:
    """The same URL however the file's folder is reached."""
    return "file://" + path_to_url(str(path.parent.resolve() / path.name))


def page_url(page: str | os.PathLike[str]) -> str:
    """The URL of a page that the user names by its URL or by its file."""
    if isinstance(page, str) and _SCHEME.match(page):
        return normalise(page)
    return file_url(Path(page))


class UrlFilter:
    """A regular expression that is searched for in URLs, as stored and as people read them."""

    def __init__(self, pattern: str | None) -> None:
        try:
            self._pattern = re.compile(pattern or "")
        except re.error as error:
            raise UsageError(
                f"--match takes a regular expression, such as '\\.html$'; in {pattern!r}: {error}"
            ) from None

    def accepts(self, url: str) -> bool:
        search = self._pattern.search
        return bool(search(url) or search(unquote_to_bytes(url).decode(errors="replace")))


def _host(name: str) -> str:
    if ":" in name:
        return f"[{name}]"
    if name.isascii():
        return name
    import idna

    return idna.encode(name, uts46=True).decode()


def _escape(text: str, marks: str) -> str:
    escaped = quote(text, safe=marks + "%", errors="surrogateescape")
    return _ESCAPE.sub(lambda found: quote(unquote_to_bytes(found[0]), safe=""), escaped)


def _without_dot_segments(path: str) -> str:
    segments = path.removeprefix("/").split("/")
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)
