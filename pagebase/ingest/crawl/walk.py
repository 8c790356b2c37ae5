"""The order of a walk: breadth first, one form submission after another."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice

from pagebase.ingest.crawl.fetcher import Fetched, Visit
from pagebase.ingest.crawl.forms import Submission, combinations
from pagebase.ingest.crawl.pagination import is_other_page
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.fetching.links import key_of, logs_out
from pagebase.ingest.inputs import NOT_A_PAGE, is_named_as_data
from pagebase.store.catalog.frontier import Frontier, FrontierChanges, FrontierEntry, WalkPosition

_NAMED_AS_MEDIA = re.compile(
    r"""[^?]*/[^?:]*\.(jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|og[gv]|wav|webm|avi
      |mov|mkv|pdf|docx?|xlsx?|pptx?|od[tsp]|epub|zip|tgz|tar(\.\w+)?|7z|rar|iso|exe|dmg|msi|deb
      |rpm|apk|woff2?|ttf)\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_TOO_DEEP = "beyond --depth"


class Walk:
    """The frontier in memory. `changes` collects what the next commit has to write."""

    def __init__(self, frontier: Frontier, settings: CrawlSettings) -> None:
        self._settings = settings
        self._waiting: deque[Visit] = deque()
        self._met: set[str] = set()
        self._done: set[str] = set()
        self._excluded: dict[str, str] = {}
        self._downloads: set[str] = set()
        self._is_submitting = False

        earlier = None if settings.restart else frontier.unfinished()
        # A walk that has used up its cap is over, unless the cap was raised.
        self.is_resumed = earlier is not None and earlier.requested < settings.max_pages
        self.position = earlier if earlier and self.is_resumed else WalkPosition()
        self.changes = FrontierChanges(is_first=not self.is_resumed)
        for host, name in frontier.session_parameters():
            settings.identity_of.add_session_parameter(host, name)
        met = frontier.met() if self.is_resumed else []
        self._done.update(key_of(each.url) for each in met if each.is_done)
        starts = [Visit(settings.identity_of(url), 0, url) for url in settings.start_urls]
        self._submissions = islice(self._each_submission(starts), self.position.submitted, None)
        self._add([] if settings.form else starts)
        for each in met:
            if not (each.is_done or self.is_near(each.depth)):
                self._excluded[key_of(each.url)] = _TOO_DEEP
                continue
            self._met.add(key_of(each.url))
            if not each.is_done:
                self._waiting.append(Visit(each.url, each.depth))

    def __len__(self) -> int:
        return len(self._waiting)

    def excluded(self) -> Counter[str]:
        """Links that were not followed, by reason."""
        return Counter(
            why
            for key, why in self._excluded.items()
            if key not in self._met and key not in self._downloads
        )

    def pass_over(self, downloads: Iterable[str]) -> None:
        """A link that is not walked, but downloaded, does not count as skipped."""
        self._downloads.update(map(key_of, downloads))

    def is_cut_by_depth(self) -> bool:
        return _TOO_DEEP in self.excluded()

    def has_met(self, url: str) -> bool:
        key = key_of(url)
        return key in self._met or key in self._excluded

    def has_answers_only_outside(self, origins: Iterable[str]) -> bool:
        starts = tuple(f"{origin}/" for origin in origins)
        return bool(self._done) and not any(key.startswith(starts) for key in self._done)

    def take(self) -> Visit | None:
        while self._waiting:
            visit = self._waiting.popleft()
            if visit.chosen is not None or key_of(visit.url) not in self._done:
                return visit
        return None

    def has_more(self) -> bool:
        """Call it when no visit is under way: if none is waiting, it starts the next search."""
        if visit := self.take():
            self._waiting.appendleft(visit)
            return True
        # One at a time, because a server may keep the search in the session.
        self.position.submitted += self._is_submitting
        submission = next(self._submissions, None)
        self._is_submitting = submission is not None
        if submission:
            self._waiting.append(submission)
        return bool(self._waiting)

    def check(self, pages: Iterable[tuple[str, int]]) -> None:
        """Adds URLs that no link led to, each with its depth in an earlier walk."""
        visits = (Visit(url, max(depth, 1)) for url, depth in pages)
        self._add(visit for visit in visits if self.is_near(visit.depth))

    def again(self, visit: Visit) -> None:
        self._done.discard(key_of(visit.url))
        self.put_off(visit)
        self._waiting.append(visit)

    def put_off(self, visit: Visit) -> None:
        """A resumed walk repeats the visit, and so does this one after `take_up`."""
        self.changes.met.append(FrontierEntry(visit.url, visit.depth, False))

    def take_up(self, visits: list[Visit]) -> None:
        """They come first, and count only once towards the cap."""
        self._done.difference_update(key_of(visit.url) for visit in visits)
        self._waiting.extendleft(reversed(visits))
        self.position.requested -= len(visits)

    def finish(self, fetched: Fetched) -> bool:
        """False if another visit has ended at the same page."""
        visit = fetched.visit
        is_new = key_of(fetched.url) not in self._done
        if visit.chosen is not None and fetched.submission is None:
            return True
        # Pages of results are not written down: a resumed walk repeats their submission.
        urls = [fetched.url] if visit.chosen is not None else [visit.url, fetched.url]
        for url in dict.fromkeys(urls):
            self._met.add(key_of(url))
            self._done.add(key_of(url))
            if fetched.submission is None:
                self.changes.met.append(FrontierEntry(url, visit.depth, True))
        return is_new

    def follow(self, fetched: Fetched, links: list[str], pagination: list[str]) -> None:
        page = fetched.answer.url if fetched.answer else fetched.url
        depth = fetched.visit.depth + 1
        if submission := fetched.submission:
            chosen = (link for link in links if is_other_page(link, page))
            pagination = list(dict.fromkeys([*pagination, *chosen]))
            links = [link for link in links if link not in pagination]
            for visit in self._later_pages(fetched, submission, pagination, page):
                self._offer(visit, page)
        for link in links:
            # The site may insist on its session id, so the link is asked for as it stands.
            url = self._settings.identity_of.without_session(link)
            self._offer(Visit(url, depth, None if url == link else link), page)

    def read_on(self, fetched: Fetched, page: str, links: list[str]) -> None:
        """The later pages of an article are as deep as its first."""
        depth = fetched.visit.depth
        for link in links:
            url = self._settings.identity_of(link)
            is_new = key_of(url) not in self._met
            self._offer(Visit(url, depth, None if url == link else link), page)
            # A resumed walk knows its start pages, but not these.
            if is_new and not depth and key_of(url) in self._met:
                self.changes.met.append(FrontierEntry(url, depth, False))

    def _later_pages(
        self, fetched: Fetched, submission: Submission, pagination: list[str], page: str
    ) -> Iterator[Visit]:
        identity_of, depth = self._settings.identity_of, fetched.visit.depth + 1
        # A link that is switched off, as `#`, leads to the page itself.
        links = [link for link in pagination if link != identity_of(page)]
        for link in links:
            url = identity_of(submission.identity_of_next(link))
            yield Visit(url, depth, None if url == link else link, submission=submission)
        # Buttons count only where the results have no links, or each page would come twice.
        is_pressing = fetched.visit.press or (fetched.visit.chosen is not None and not links)
        if is_pressing and (press := fetched.press):
            url = identity_of(submission.identity_of_page(str(press.number)))
            yield Visit(url, depth, press.request.url, submission=submission, press=press)

    def _offer(self, visit: Visit, page: str) -> None:
        link = visit.address or visit.url
        if (key := key_of(visit.url)) in self._met:
            return
        if not self._settings.allows_link(link, page):
            self._excluded[key] = "on another host"
        elif _NAMED_AS_MEDIA.match(link) and not self._reads_as_pdf(link):
            self._excluded[key] = NOT_A_PAGE.reason
        elif self._settings.is_logged_in and logs_out(link):
            self._excluded[key] = "would log out"
        elif self.is_near(visit.depth):
            self._add([visit])
        elif key not in self._excluded:
            self._excluded[key] = _TOO_DEEP
            self.position.hides_results |= visit.submission is not None
            # The walk may be resumed with a greater depth.
            if visit.submission is None:
                self.changes.met.append(FrontierEntry(visit.url, visit.depth, False))

    def _reads_as_pdf(self, link: str) -> bool:
        """Only a rule leads to a PDF: a site's documents may outweigh all its pages."""
        return bool(self._settings.follow) and is_named_as_data(link)

    def is_near(self, depth: int) -> bool:
        return self._settings.depth is None or depth <= self._settings.depth

    def _add(self, visits: Iterable[Visit]) -> None:
        for visit in visits:
            if (key := key_of(visit.url)) not in self._met:
                self._met.add(key)
                self._waiting.append(visit)
                if visit.depth and visit.submission is None:
                    self.changes.met.append(FrontierEntry(visit.url, visit.depth, False))

    def _each_submission(self, starts: list[Visit]) -> Iterator[Visit]:
        for start in starts if self._settings.form else ():
            for chosen in combinations(self._settings.form):
                yield start._replace(chosen=chosen)
