"""Headers, passwords and cookies, and which server gets which.

They live in memory only, and no message here quotes a value.
"""

import base64
import os
import re
from collections.abc import Iterable
from http.cookiejar import CookieJar, DefaultCookiePolicy
from netrc import NetrcParseError, netrc
from pathlib import Path
from threading import Lock
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

import ada_url
import requests

from pagebase.confinement import Confinement
from pagebase.errors import UsageError
from pagebase.text_files import read_text
from pagebase.urls import (
    host_of,
    hostname_of,
    normalise,
    origin_of,
    without_port,
)

_HEADER = re.compile(r"\s*([\w!#$%&'*+.^`|~-]+)\s*:[ \t]*([^\r\n\0]*?)\s*", re.ASCII)
_HEADERS_FOR_ALL = ("user-agent", "accept", "accept-language")
_COOKIE_FIELDS = 7


class Cookie(NamedTuple):
    name: str
    value: str
    path: str
    is_secure: bool


class Credentials:
    """`headers` are lines such as "Name: value", for the origins of `urls` alone."""

    def __init__(
        self,
        confinement: Confinement,
        urls: Iterable[str] = (),
        headers: Iterable[str] = (),
        cookies: Path | None = None,
    ) -> None:
        # Without this, a cookie for one host would go to its subdomains too.
        policy = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        self._jar = CookieJar(policy)
        self._lock = Lock()
        given = dict(map(_parse_header, headers))
        self.for_all = {name: given[name] for name in _HEADERS_FOR_ALL if name in given}
        self._by_origin: dict[str, dict[str, str]] = {}
        self._by_host = _read_netrc() if confinement.allows_private_network else {}
        self._named_origins: dict[str, set[str]] = {}
        for url in urls:
            self.take_from_url(url)
            self._grant(url, given)
        if cookies is not None:
            _load_cookies(cookies, self._jar)

    def take_from_url(self, url: str) -> None:
        """Notes a URL that the user gave, and the name and password in it."""
        origin = origin_of(normalise(url))
        self._named_origins.setdefault(hostname_of(origin), set()).update(_trusted(origin))
        if "@" in url:
            parts = ada_url.URL(url.encode(errors="replace").decode().strip())
            if parts.username or parts.password:
                self._grant(url, _basic(unquote_to_bytes(f"{parts.username}:{parts.password}")))

    def admit(self, url: str) -> None:
        """Notes a URL on a host that the user allowed. Only the host's first one counts."""
        origin = origin_of(url)
        self._named_origins.setdefault(hostname_of(origin), _trusted(origin))

    def apply(self, request: requests.PreparedRequest) -> None:
        origin = origin_of(str(request.url))
        own = self._by_origin.get(origin, {})
        lines = [own.get("cookie"), request.headers.pop("Cookie", None)]
        with self._lock:
            lines.append(requests.cookies.get_cookie_header(self._jar, request))
        request.headers.update(self._login(origin) | self.for_all | own)
        # A cookie that the server has set since replaces the one that the user gave. But one
        # source may hold several of a name, for several paths.
        cookies: list[str] = []
        for line in filter(None, lines):
            pairs = list(filter(None, map(str.strip, str(line).split(";"))))
            names = {pair.partition("=")[0] for pair in pairs}
            cookies = [it for it in cookies if it.partition("=")[0] not in names] + pairs
        if cookies:
            request.headers["Cookie"] = "; ".join(cookies)

    def _login(self, origin: str) -> dict[str, str]:
        """.netrc names no port: it is the one that the user gave, or else the usual one."""
        host = host_of(origin)
        named = self._named_origins.get(without_port(host))
        is_meant = origin in named if named else host.strip("[]") == without_port(host)
        return self._by_host.get(without_port(host), {}) if is_meant else {}

    def receive(self, request: requests.PreparedRequest, response: object) -> None:
        """Takes the cookies from urllib3's response."""
        with self._lock:
            requests.cookies.extract_cookies_to_jar(self._jar, request, response)

    def readable_cookies(self, url: str) -> list[Cookie]:
        """Those that a script at this URL may see."""
        request = requests.PreparedRequest()
        request.url, request.headers = url, requests.structures.CaseInsensitiveDict()
        with self._lock:
            sent = (requests.cookies.get_cookie_header(self._jar, request) or "").split("; ")
            return [
                Cookie(it.name, it.value or "", it.path, it.secure)
                for it in self._jar
                if f"{it.name}={it.value}" in sent
                and "httponly" not in map(str.lower, vars(it)["_rest"])
            ]

    def _grant(self, url: str, headers: dict[str, str]) -> None:
        for trusted in _trusted(origin_of(normalise(url))):
            self._by_origin.setdefault(trusted, {}).update(headers)


def _trusted(origin: str) -> set[str]:
    """The origin, and the same host over https; never the other way round."""
    return {origin, origin.replace("http://", "https://", 1)}


def _basic(login: bytes) -> dict[str, str]:
    return {"authorization": f"Basic {base64.b64encode(login).decode()}"}


def _read_netrc() -> dict[str, dict[str, str]]:
    """Without its `default` entry, which would go to every host that a site leads to."""
    try:
        hosts = netrc(str(Path(os.environ.get("NETRC", "~/.netrc")).expanduser())).hosts
    except (OSError, RuntimeError, ValueError, NetrcParseError):
        return {}
    return {
        host.lower(): _basic(f"{login or account}:{password}".encode())
        for host, (login, account, password) in hosts.items()
        if host != "default"
    }


def _parse_header(line: str) -> tuple[str, str]:
    found = _HEADER.fullmatch(line)
    if found is None:
        raise UsageError("--header takes a name, a colon and a value on one line: 'X-Key: 123'")
    return found[1].lower(), found[2].encode(errors="surrogateescape").decode("latin-1")


def _load_cookies(file: Path, jar: CookieJar) -> None:
    """MozillaCookieJar wants a first line that many tools omit, and quotes lines in its errors."""
    # Headers are sent as Latin-1, so this keeps the bytes of UTF-8.
    text = read_text(file, "the cookies in").encode().decode("latin-1")
    for number, line in enumerate(text.split("\n"), start=1):
        is_hidden, line = line.startswith("#HttpOnly_"), line.removeprefix("#HttpOnly_")
        if not line.strip() or line.startswith("#"):
            continue
        fields = [field.strip(" ") for field in line.split("\t")]
        if len(fields) != _COOKIE_FIELDS or not re.fullmatch(
            r"(-?[0-9]{1,20}(\.[0-9]+)?)?", fields[4]
        ):
            raise UsageError(
                f"line {number} of {file} is not a cookie: --cookies takes the cookies.txt format, "
                "with seven fields between tabs, as curl -c writes it"
            )
        domain, subdomains, path, secure, expires, name, value = fields
        # curl adds a port to some hosts, and the jar's own name for a host without a dot differs.
        domain = re.sub(r":\d+\Z", "", domain.lower().lstrip("."))
        is_wide = subdomains.upper() == "TRUE" and bool(re.search(r"\.[a-z]", domain))
        expiry = int(float(expires or 0))
        cookie = requests.cookies.create_cookie(
            name,
            value,
            domain=f".{domain}" if is_wide else domain if "." in domain else f"{domain}.local",
            path=path,
            rest={"HttpOnly": None} if is_hidden else {},
            secure=secure.upper() == "TRUE",
            expires=expiry if expiry > 0 else None,
        )
        cookie.domain_specified = is_wide
        jar.set_cookie(cookie)
    if not len(jar):
        raise UsageError(f"{file} has no cookies: log in, and save them again")
