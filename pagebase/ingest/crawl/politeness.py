"""Asking politely: robots.txt, a pause between requests to a host, and retries."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from functools import partial
from itertools import count, takewhile
from threading import Event, Lock, Semaphore

from pagebase.errors import InputError
from pagebase.ingest.crawl.robots import Robots
from pagebase.ingest.crawl.settings import Manners
from pagebase.ingest.fetching.download import (
    AGENT,
    Downloader,
    HttpRequest,
    HttpResponse,
    Receive,
    TransientError,
    Wanted,
    follow_redirects,
)
from pagebase.ingest.fetching.guard import PrivateAddressError
from pagebase.urls import host_of, origin_of, without_www

_TOO_MANY_REQUESTS = 429
_WORTH_RETRYING = (408, _TOO_MANY_REQUESTS, 500, 502, 503, 504)
_FIRST_BACKOFF_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 300


class StoppedError(Exception):
    """The crawl cannot go on now. The URL stays in the frontier."""


class RobotsUnavailableError(StoppedError):
    """Nothing at `origin` may be asked for until its robots.txt answers."""

    def __init__(self, origin: str, cause: InputError) -> None:
        super().__init__(
            f"{origin}/robots.txt cannot be read, so nothing is allowed: {cause}; "
            "the same command goes on when it answers"
        )
        self.origin = origin


class ExcludedError(InputError):
    """A URL that the crawl must not ask for, which is a failure only at the start."""

    def __init__(self, reason: str, explanation: str) -> None:
        super().__init__(explanation)
        self.reason = reason


class _BusyError(InputError):
    """The server is there, and cannot answer now."""


@dataclass
class _Host:
    """Times are those of time.monotonic()."""

    delay: float
    last_turn: float = float("-inf")
    held_until: float = 0.0
    lock: Lock = field(default_factory=Lock)


class PoliteClient:
    """Threads may share one."""

    def __init__(self, downloader: Downloader, settings: Manners, agent: str | None) -> None:
        self._downloader = downloader
        self._settings = settings
        self._agent = agent or AGENT
        self._start_hosts = {without_www(host) for host in settings.start_hosts}
        self._lock = Lock()
        self._hosts = defaultdict[str, _Host](lambda: _Host(settings.delay))
        self._robots: dict[str, Robots | InputError] = {}
        self._robots_locks = defaultdict[str, Lock](Lock)
        self._slots = Semaphore(settings.concurrency)
        self._closed = Event()

    def close(self) -> None:
        """Ends all waiting."""
        self._closed.set()

    def send(
        self, request: HttpRequest, wanted: Wanted, receive: Receive | None = None
    ) -> HttpResponse:
        """One hop, if robots.txt allows it."""
        if not request.is_anonymous:
            self._downloader.credentials.admit(request.url)
        if not self._settings.ignore_robots:
            if not self._robots_of(request).allows(request.url):
                raise ExcludedError("robots.txt", "the site's robots.txt does not allow it")
        return self._with_retries(request, wanted, receive and partial(self._receive, receive))

    def _receive(self, receive: Receive, answer: HttpResponse, chunks: Iterator[bytes]) -> None:
        receive(answer, takewhile(lambda _: not self._closed.is_set(), chunks))
        if self._closed.is_set():
            raise StoppedError

    def _with_retries(
        self, request: HttpRequest, wanted: Wanted, receive: Receive | None = None
    ) -> HttpResponse:
        host = self._host(request.url)
        for attempt in count():
            is_last = attempt >= self._settings.retries
            pause = 0.0 if is_last else min(_FIRST_BACKOFF_SECONDS * 2**attempt, 60)
            try:
                with self._slots:
                    self._wait_for_turn(host)
                    answer = self._downloader.send(request, wanted, receive)
            except TransientError:
                if is_last:
                    raise
                _hold(host, pause)
                continue
            if answer.status not in _WORTH_RETRYING:
                break
            _hold(host, max(pause, _retry_after(answer)))
            if is_last:
                break
        return answer

    def _host(self, url: str) -> _Host:
        with self._lock:
            return self._hosts[host_of(url)]

    def _wait_for_turn(self, host: _Host) -> None:
        while True:
            with host.lock:
                now = time.monotonic()
                if (hold := host.held_until - now) > _LONGEST_WAIT_SECONDS:
                    raise StoppedError(
                        f"the server asks for a pause of {hold / 60:,.0f} minutes; "
                        "the same command then goes on"
                    )
                turn = host.last_turn = max(now, host.last_turn + host.delay, host.held_until)
            if self._closed.wait(turn - now):
                raise StoppedError
            if host.held_until <= turn:
                return

    def _robots_of(self, request: HttpRequest) -> Robots:
        url = request.url
        origin = origin_of(url)
        with self._lock:
            lock = self._robots_locks[origin]
        with lock:
            if origin not in self._robots:
                try:
                    self._robots[origin] = self._read_robots(origin, request.is_anonymous)
                except PrivateAddressError:
                    raise
                except InputError as error:
                    self._robots[origin] = error
        robots = self._robots[origin]
        if not isinstance(robots, InputError):
            return robots
        # A link to a host that no longer exists must not hold the crawl up for ever.
        is_start = without_www(host_of(url)) in self._start_hosts
        if is_start or isinstance(robots, _BusyError):
            raise RobotsUnavailableError(origin, robots)
        raise InputError(f"{origin}/robots.txt cannot be read, so nothing is allowed: {robots}")

    def _read_robots(self, origin: str, is_anonymous: bool) -> Robots:
        answer = follow_redirects(
            HttpRequest(f"{origin}/robots.txt"),
            lambda hop: self._with_retries(
                hop._replace(is_anonymous=is_anonymous), lambda head, _: head.is_whole
            ),
        )
        if answer.status >= 500 or answer.status == _TOO_MANY_REQUESTS:
            raise _BusyError(str(answer.refusal()))
        robots = Robots(answer.body or b"", self._agent)
        host = self._host(f"{origin}/")
        host.delay = max(host.delay, min(robots.delay, _LONGEST_WAIT_SECONDS))
        return robots


def _hold(host: _Host, seconds: float) -> None:
    with host.lock:
        host.held_until = max(host.held_until, time.monotonic() + seconds)


def _retry_after(answer: HttpResponse) -> float:
    text = answer.headers.get("Retry-After", "").strip()
    if text.isdecimal():
        return float(text)
    try:
        date = parsedate_tz(text)
        return mktime_tz(date) - time.time() if date else 0
    except (ValueError, OverflowError):
        return 0
