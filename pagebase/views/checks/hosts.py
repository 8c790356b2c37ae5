"""Counts by host for rows that do not name their page: the rule runs on each host's pages alone."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.rows.spool import Items, batches_of
from pagebase.store.catalog import runs
from pagebase.store.snapshot import Snapshot
from pagebase.urls import web_host_in
from pagebase.views.checks.profiles import Counts, Profiler

# Within these, running the rule a second time costs little beside starting the command.
MOST_HOSTS = 10
MOST_PAGES = 2000
MOST_ROWS = 20_000


class TooLargeToCount(Exception):
    """There are several hosts, and it would take too long to count each."""


def counts_by_host(
    snapshot: Snapshot, key: Sequence[str], rows: int, run: Callable[[Snapshot], Items]
) -> dict[str, Counts] | None:
    """None if the hosts' rows do not add up to the whole, as with a total or a join."""
    hosts = runs.first_hosts(snapshot.select, MOST_HOSTS + 1)
    if len(hosts) < 2:
        return None
    versions = snapshot.current()
    if len(hosts) > MOST_HOSTS or len(versions) > MOST_PAGES or rows > MOST_ROWS:
        raise TooLargeToCount
    by_host = defaultdict(list)
    for version, url in zip(versions.tolist(), snapshot.urls(versions), strict=True):
        by_host[web_host_in(url)].append(version)
    counts: dict[str, Counts] = {}
    for host, own in by_host.items():
        try:
            items = run(snapshot.only(own))
        except QueryTimeoutError:
            raise
        except QueryError:
            return None
        if (rows := rows - len(items)) < 0:
            return None
        profiler = Profiler(snapshot.select, key)
        for batch in batches_of(items):
            profiler.add(batch)
        if host and items:
            counts[host] = profiler.finish().total
    return None if rows else counts
