"""URLs and their hosts.

Each page's URL has one spelling, a browser's, so that `pb:link` of a link to it equals it.
"""

import os
import re
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from pagebase.errors import UsageError

# What a browser leaves alone in a path.
_PATH_MARKS = "/!$&'()*+,;=:@[]|"
_SCHEME = re.compile(r"\s*[A-Za-z][A-Za-z0-9+.-]+:")
_CREDENTIALS = re.compile(r"(?<=//)[^/]*@")
# Where the scheme is missing, or a password has a slash and so spoils the port.
_STRAY_CREDENTIALS = re.compile(r"^(\s*(?:[\w+.-]+://)?)[^/:@\[]+:(?!/|\d+(?:[/?#]|\Z)).*@")
# Matches any text, and is empty unless that starts as a web address does.
WEB_ORIGIN = re.compile(r"(?:https?://[^/?#]*)?", re.IGNORECASE)
_SITE = re.compile(r"\s*(?:https?:)?//(?:www\.)?([^/?#:]+)", re.IGNORECASE)
_HOST_FIRST = re.compile(r"\s*//[^/\\?#]")
_UNDECODED_BYTES = re.compile("[\udc80-\udcff]+")


def normalise(url: str) -> str:
    """The URL as the URL Standard writes it, without credentials and without its fragment."""
    import ada_url

    if not _SCHEME.match(url):
        raise UsageError(
            f"{without_credentials(url)!r} is not an absolute URL: "
            "start it with a scheme such as https://"
        )
    text = _UNDECODED_BYTES.sub(lambda found: quote(os.fsencode(found[0])), url.strip())
    try:
        parsed = ada_url.URL(text)
    except ValueError:
        raise UsageError(
            f"{without_credentials(url)!r} is not a valid URL: check its host and its port"
        ) from None
    if parsed.username or parsed.password:
        parsed.username = parsed.password = ""
    if parsed.protocol == "file:":
        # A file has one name, however that is escaped.
        parsed.pathname = quote(unquote_to_bytes(parsed.pathname), safe=_PATH_MARKS)
    return parsed.href.partition("#")[0]


def joined(base: str, reference: str) -> str:
    """As a browser resolves it, but `//host` on a saved page is on the web. Raises ValueError."""
    import ada_url

    is_saved = base.startswith(("file:", "upload:")) and _HOST_FIRST.match(reference)
    return ada_url.join_url("https://host/" if is_saved else base, reference)


def absolute_url(reference: str, base: str) -> str | None:
    """Where a page's reference to a file leads. None if it holds its data or names a fragment."""
    if not (text := reference.strip()) or text.startswith("#") or text[:5].lower() == "data:":
        return None
    try:
        url = normalise(joined(base, text))
    except (ValueError, UsageError):
        return None
    return None if url.startswith(("data:", "blob:", "about:", "javascript:")) else url


def is_web_url(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def origin_of(url: str) -> str:
    """The scheme and the host of a normalised URL."""
    return "/".join(url.split("/", 3)[:3])


def host_of(url: str) -> str:
    """Of a normalised URL, with its port unless that is the default. Empty if it has none."""
    return url.partition("://")[2].partition("/")[0]


def without_port(host: str) -> str:
    """Also without the brackets of an IPv6 address."""
    return re.sub(r":\d+\Z", "", host).strip("[]")


def hostname_of(url: str) -> str:
    return without_port(host_of(url))


def port_of(url: str) -> int:
    """Of a normalised web address."""
    given = re.search(r":(\d+)\Z", host_of(url))
    return int(given[1]) if given else 443 if url.startswith("https:") else 80


def without_www(host: str) -> str:
    return host.removeprefix("www.")


def web_origin_in(text: str) -> str:
    """As it is written. Empty for anything but a web address."""
    return WEB_ORIGIN.match(text)[0]  # type: ignore[index]


@lru_cache(maxsize=4096)
def web_host_in(text: str) -> str:
    """As `host_of` gives it. Empty for anything but a valid web address."""
    try:
        return host_of(normalise(origin)) if (origin := web_origin_in(text)) else ""
    except UsageError:
        return ""


def site_in(link: str) -> str | None:
    """The host's name without `www.`, in a link that may lack its scheme."""
    found = _SITE.match(link)
    return found[1].lower() if found else None


def without_credentials(url: str) -> str:
    """For messages, which may have to show a URL that cannot be parsed."""
    return _STRAY_CREDENTIALS.sub(r"\1", _CREDENTIALS.sub("", url, count=1))


def with_query(url: str, parameters: str) -> str:
    """The URL with more parameters, which are escaped already."""
    return f"{url}{'&' if '?' in url else '?'}{parameters}"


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
