"""Finds the URL parameters that carry a session, which would make every page a new one.

A name such as `sid` proves nothing, as it may number a site's stories. So a parameter counts only
if the site varies it by itself, or puts one random value on its links to different pages, and if a
page is the same without that value.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress

from pagebase.errors import InputError
from pagebase.ingest.crawl.fetcher import Fetched
from pagebase.ingest.crawl.forms import FormPage
from pagebase.ingest.crawl.politeness import StoppedError
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.fetching.download import HttpRequest, HttpResponse
from pagebase.ingest.fetching.links import ParameterFilter, resolve
from pagebase.urls import host_of

_SUSPECT = re.compile(
    r"[?&;](s|[\w-]*sid|[\w-]*sess[\w-]*|zenid|cfid|cftoken)=([^&;?\n]+)", re.IGNORECASE
)
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w%,.-]{16,}")
_PROBES_PER_PARAMETER = 3
_LINKS_PER_PROBE = 3
# A shorter value may be the very number that tells two pages apart.
_SHORTEST_MASKED_VALUE = 8


class SessionFinder:
    def __init__(
        self, read: Callable[[HttpRequest], HttpResponse], settings: CrawlSettings
    ) -> None:
        self._read = read
        self._settings = settings
        self._tried = defaultdict[tuple[str, str], set[str]](set)

    def find(self, fetched: Fetched, links: list[str]) -> list[tuple[str, str]]:
        """The hosts and names of the session parameters that this page reveals."""
        assert fetched.answer
        page, asked = fetched.answer.url, fetched.visit.address or fetched.visit.url
        urls = links if page == asked or fetched.submission else [page, *links]
        if not _SUSPECT.search("\n".join(urls)):
            return []
        urls = [url for url in urls if self._settings.allows_link(url, page)]
        suspects = defaultdict[tuple[str, str], dict[str, str]](dict)
        for url in urls:
            for name, value in _SUSPECT.findall(self._settings.identity_of(url)):
                suspects[host_of(url), name.lower()][url] = value
        found = []
        for (host, name), values in suspects.items():
            tried, first = self._tried[host, name], next(iter(values.values()))
            if first in tried or len(tried) >= _PROBES_PER_PARAMETER:
                continue
            tried.add(first)
            with suppress(InputError, StoppedError):
                if self._is_session(name, values, urls, None if fetched.submission else asked):
                    found.append((host, name))
        return found

    def _is_session(
        self, name: str, values: dict[str, str], urls: list[str], source: str | None
    ) -> bool:
        """`values` has the parameter's value by link. `source` brings the linking page again."""
        for link, other in self._alternatives(name, values, urls, source):
            with suppress(InputError):
                if self._are_alike(link, other):
                    return True
        return False

    def _alternatives(
        self, name: str, values: dict[str, str], urls: list[str], source: str | None
    ) -> Iterator[tuple[str, str]]:
        """Links, each with what another visitor would get in its place."""
        without, links = ParameterFilter([name]), list(values)[:_LINKS_PER_PROBE]
        if len(set(values.values())) == 1 and _RANDOM.fullmatch(values[links[0]]):
            carriers = dict(values)
            with suppress(InputError):
                onward = self._links_on(links[0])
                carriers |= {url: it[name] for url in onward if name in (it := _values(url))}
            if len(set(carriers.values())) == 1 < len(set(map(_bare, carriers))):
                yield from ((link, without(link)) for link in links)
        if source is None:
            return
        again = self._links_on(source)
        for link in links:
            others = [url for url in again if _bare(url) == _bare(link)]
            earlier = {_values(url).get(name) for url in urls if _bare(url) == _bare(link)}
            changed = [url for url in others if _values(url).get(name) != values[link]]
            if changed and earlier.isdisjoint({_values(url).get(name) for url in others} - {None}):
                yield link, changed[0]

    def _are_alike(self, link: str, other: str) -> bool:
        """What differs between two answers for `link`, such as a clock, is left out."""
        values = (*_values(link).values(), *_values(other).values())
        masked = [value for value in values if len(value) >= _SHORTEST_MASKED_VALUE]
        first, second, third = (self._parts(url, masked) for url in (link, other, link))
        if not len(first) == len(second) == len(third):
            return False
        steady = [(a, b) for a, b, c in zip(first, second, third, strict=True) if a == c]
        return len(steady) * 2 >= max(len(first), 1) and all(a == b for a, b in steady)

    def _parts(self, url: str, masked: list[str]) -> list[str]:
        root = self._page(url).root
        texts = root.xpath("//text()[not(parent::script)][normalize-space()]", smart_strings=False)
        for value in masked:
            texts = [text.replace(value, "") for text in texts]
        return [*texts, *map(_bare, root.xpath("//a/@href | //img/@src", smart_strings=False))]

    def _links_on(self, url: str) -> list[str]:
        """With the address that the page came from."""
        page = self._page(url)
        references = (page.url, *page.root.xpath("//@href | //@src", smart_strings=False))
        return [link for it in references if (link := resolve(it, page.base))]

    def _page(self, url: str) -> FormPage:
        return FormPage(self._read(HttpRequest(url)), url, self._settings.encoding)


def _values(url: str) -> dict[str, str]:
    return {name.lower(): value for name, value in _SUSPECT.findall(url)}


def _bare(url: str) -> str:
    """Without any suspect parameter, since some sites keep the session in two."""
    return ParameterFilter([*names])(url) if (names := _values(url)) else url
