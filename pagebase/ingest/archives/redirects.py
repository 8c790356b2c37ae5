"""An archive's redirects, so that a file is also kept under the URL by which pages name it."""

from bisect import bisect_left
from collections.abc import Iterator

from pagebase.ingest.inputs import Revisit
from pagebase.urls import absolute_url

_STATUSES = (301, 302, 303, 307, 308)
_MOST_HOPS = 20


class Redirects:
    """For one load. A target may come before or after its redirect, or in another archive."""

    def __init__(self) -> None:
        self._hops: dict[str, list[tuple[int, str]]] = {}
        self._files: dict[str, list[int]] = {}

    def note_answer(self, url: str, status: int, location: str, fetched: int) -> None:
        if status in _STATUSES and (target := absolute_url(location, url)):
            self._hops.setdefault(url, []).append((fetched, target))

    def note_file(self, url: str, fetched: int) -> None:
        self._files.setdefault(url, []).append(fetched)

    def to_files(self) -> Iterator[Revisit]:
        self._hops = {url: sorted(hops) for url, hops in self._hops.items()}
        self._files = {url: sorted(times) for url, times in self._files.items()}
        for url, hops in self._hops.items():
            for fetched, target in hops:
                end = self._end_of(target, fetched)
                if end != url and (times := self._files.get(end)):
                    # The first capture from then on, or else the last before.
                    time = times[min(bisect_left(times, fetched), len(times) - 1)]
                    yield Revisit(url, fetched, end, time, is_redirect=True)

    def _end_of(self, url: str, fetched: int) -> str:
        for _ in range(_MOST_HOPS):
            if url in self._files or not (hops := self._hops.get(url)):
                break
            url = hops[min(bisect_left(hops, (fetched, "")), len(hops) - 1)][1]
        return url
