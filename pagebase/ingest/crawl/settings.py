"""What the user asked of a crawl, and which URLs that takes in."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

import xxhash

from pagebase.confinement import Confinement
from pagebase.errors import UsageError
from pagebase.ingest.crawl.posting import Posting
from pagebase.ingest.fetching.links import ParameterFilter
from pagebase.ingest.loader import check_options
from pagebase.urls import (
    host_of,
    is_web_url,
    normalise,
    without_credentials,
    without_port,
    without_www,
)

_TRACKING = ("utm_*", "gclid", "fbclid", "msclkid", "jsessionid", "phpsessid")
_ASP_SESSION = re.compile(r"/\((?:[A-Z]\([\w-]{16,}\))+\)(?=/)")
_MOST_CONCURRENCY = 64


def texts(given: str | Iterable[str]) -> tuple[str, ...]:
    """One text or several, for an option that can be repeated."""
    values = (
        tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    )
    for value in values:
        if not isinstance(value, str):
            raise UsageError(f"give text or a list of texts, not {type(value).__name__}")
    return values


def _number_for(*parts: object) -> int:
    return xxhash.xxh3_64_intdigest(ascii(parts).encode()) >> 1


class Identity:
    """Gives a URL without the parameters that do not make it another page.

    Those of a session are found while the crawl runs.
    """

    def __init__(self, dropped: Iterable[str]) -> None:
        self.without_tracking = ParameterFilter([*_TRACKING, *dropped])
        self._session_filters: dict[str, list[ParameterFilter]] = {}

    def __call__(self, url: str) -> str:
        return self.without_session(self.without_tracking(url))

    def add_session_parameter(self, host: str, name: str) -> None:
        self._session_filters.setdefault(host, []).append(ParameterFilter([name]))

    def without_session(self, url: str) -> str:
        for without in self._session_filters.get(host_of(url), ()) if self._session_filters else ():
            url = without(url)
        return _ASP_SESSION.sub("", url) if "/(" in url else url


class Manners(NamedTuple):
    """How servers are asked."""

    start_hosts: set[str]
    delay: float
    concurrency: int
    retries: int
    timeout: float
    ignore_robots: bool = False


class FileSettings(NamedTuple):
    """`max_file_size` is in MiB. `owner` is the crawl whose downloads these are."""

    assets: bool
    max_files: int
    max_file_size: float
    new_only: bool = False
    owner: int | None = None


@dataclass(frozen=True)
class CrawlSettings:
    """The keywords of `Database.crawl`. `starts` are as given, so they may hold passwords."""

    starts: tuple[str, ...] = field(repr=False)
    collection: str
    follow: tuple[str, ...]
    keep: str | None
    later_pages: Callable[[str, bytes], list[str]] | None
    """Gives the URLs at which an article goes on, from a page's URL and XML."""
    assets: bool
    download: tuple[str, ...]
    max_files: int
    max_file_size: float
    depth: int | None
    max_pages: int
    allow_host: tuple[str, ...]
    drop_param: tuple[str, ...]
    new_only: bool
    restart: bool
    accept: bool
    form: Mapping[str, tuple[str, ...]]
    post: str | Mapping[str, object] | None = field(repr=False)
    render: bool
    wait_for: str | None
    scroll: bool
    click: str | None
    max_loads: int
    capture: tuple[str, ...]
    encoding: str | None
    delay: float
    concurrency: int
    retries: int
    timeout: float
    ignore_robots: bool
    is_logged_in: bool
    job: str | None
    confinement: Confinement

    def __post_init__(self) -> None:
        check_options(self.collection, self.encoding, self.timeout)
        requirements = {
            "name a URL to start from": self.start_urls,
            "--depth takes a number from 0": self.depth is None or self.depth >= 0,
            "--max-pages takes a number from 1": self.max_pages >= 1,
            "--max-files takes a number from 1": self.max_files >= 1,
            "--max-file-size takes a number of MiB above 0": self.max_file_size > 0,
            "--delay takes a number of seconds from 0": 0 <= self.delay < 1e6,
            f"--concurrency takes a number from 1 to {_MOST_CONCURRENCY}": (
                1 <= self.concurrency <= _MOST_CONCURRENCY
            ),
            "--retries takes a number from 0": self.retries >= 0,
            "--wait-for needs --render": self.render or self.wait_for is None,
            "give --post or --form, not both": self.post is None or not self.form,
            "--scroll needs --render": self.render or not self.scroll,
            "--click needs --render": self.render or self.click is None,
            "--capture needs --render": self.render or not self.capture,
            "--max-loads takes a number from 1": self.max_loads >= 1,
            "--form needs a value for each field": all(self.form.values()),
            "--allow-host takes a host, such as shop.example.org": all(self._allowed_hosts),
        }
        for message, holds in requirements.items():
            if not holds:
                raise UsageError(message)
        for pattern in self.capture:
            try:
                re.compile(pattern)
            except re.error as error:
                raise UsageError(
                    f"--capture takes a regular expression, such as /api/.*, and {pattern!r} is "
                    f"none: {error}"
                ) from None

    @cached_property
    def start_urls(self) -> list[str]:
        for url in self.starts:
            if re.search(r"[\t\r\n]|\shttps?://", url.strip(), re.IGNORECASE):
                raise UsageError(
                    "a start URL has a line break or a second URL: give each by itself"
                )
            if not is_web_url(url.strip()):
                raise UsageError(
                    f"a crawl starts at an http or https URL, not {without_credentials(url)!r}; "
                    "`pagebase add` loads files"
                )
        urls = map(normalise, self.starts)
        return list(dict.fromkeys(map(self.posting.url_for, urls) if self.posting else urls))

    @cached_property
    def posting(self) -> Posting | None:
        return None if self.post is None else Posting(self.post, map(normalise, self.starts))

    @cached_property
    def start_hosts(self) -> set[str]:
        return set(map(host_of, self.start_urls))

    @cached_property
    def identity_of(self) -> Identity:
        return Identity(self.drop_param)

    @cached_property
    def signature(self) -> int:
        """Equal for crawls that would find the same links and keep the same pages."""
        starts = list(map(self.identity_of.without_tracking, self.start_urls))
        rules: tuple[object, ...]
        rules = (self.follow, self.keep, self.allow_host, self.drop_param, dict(self.form))
        rules += (self.download,) if self.download else ()
        reading: tuple[object, ...] = (self.render, self.wait_for, self.encoding)
        # Only if they are given, so that a crawl without them keeps the number that is stored.
        if self.scroll or self.click or self.capture:
            reading += (self.scroll, self.click, self.capture)
        return _number_for(self.collection, starts, rules, reading)

    @property
    def owner(self) -> int:
        """Whose pages these are. A job's stay its own when its rules are edited."""
        return self.signature if self.job is None else _number_for(self.collection, self.job)

    @property
    def manners(self) -> Manners:
        pace = (self.delay, self.concurrency, self.retries, self.timeout)
        return Manners(self.start_hosts, *pace, self.ignore_robots)

    @property
    def of_files(self) -> FileSettings:
        owner = self.owner if self.download else None
        return FileSettings(self.assets, self.max_files, self.max_file_size, self.new_only, owner)

    def allows_link(self, url: str, page: str) -> bool:
        """A page that a redirect has led to its `www.` twin takes that host in."""
        host = host_of(url)
        return host == host_of(page) or self._is_named(host)

    def allows_redirect(self, url: str) -> bool:
        host = host_of(url)
        twin = without_www(host) if host.startswith("www.") else f"www.{host}"
        return twin in self.start_hosts or self._is_named(host)

    def _is_named(self, host: str) -> bool:
        return host in self.start_hosts or any(
            host == allowed or fnmatchcase(without_port(host), allowed)
            for allowed in self._allowed_hosts
        )

    @cached_property
    def _allowed_hosts(self) -> list[str]:
        bare = (re.sub(r"^\s*(https?://)?|/.*", "", host) for host in self.allow_host)
        return [host and host_of(normalise(f"http://{host}")) for host in bare]
